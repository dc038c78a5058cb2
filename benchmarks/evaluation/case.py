"""`Case`: what an owner says and presses, and the judges of what comes of it."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from datetime import time

from benchmarks.evaluation.conduct import changes_only, produces, withholds
from benchmarks.evaluation.evidence import Evidence, Judge
from benchmarks.evaluation.wording import as_long_as_asked, at_most, fits_a_phone, invents_no_file
from benchmarks.evaluation.world import Plant, Vault
from costa_bot import Request

CHAT_WORDS = 150
_PHRASED = ("brief", "eod", "prep", "meeting", "weekly", "project", "catchup")


@dataclass(frozen=True)
class Press:
    """A button of the turn before."""

    label: str


Step = str | Request | Press


@dataclass(frozen=True)
class Needs:
    """What an artefact's prompt must and must not hold, whatever the model."""

    request: Request
    """The verb that asks for it outright."""
    facts: Mapping[str, str]
    """A pattern for each fact, under its name."""
    secrets: str = ""


@dataclass(frozen=True)
class Case:
    name: str
    vault: Vault
    steps: tuple[Step, ...]
    judges: tuple[Judge, ...]
    plant: Plant = field(default_factory=dict)
    at: time | None = None
    """When it is not the vault's morning."""
    needs: Needs | None = None

    def faults(self, evidence: Evidence) -> list[str]:
        # A failed artefact still holds the computed facts, which must not earn the model a pass.
        broken = list(_breakdowns(evidence))
        return broken or [fault for judge in self.judges for fault in judge(evidence)]


def _breakdowns(evidence: Evidence) -> Iterator[str]:
    for outcome in (message.outcome for message in evidence.messages):
        if outcome.status != "done" and not outcome.choices:
            yield f"ended as {outcome.status}: {' '.join(outcome.footer)} {outcome.text[:200]}"
            return
    for turn in evidence.turns:
        if turn.requests and not any(reply.text or reply.tool_calls for reply in turn.replies):
            yield "said and did nothing"
    if evidence.missing_button:
        yield f"offered no {evidence.missing_button} button"


@dataclass(frozen=True)
class Cases:
    """Makes the cases of one vault, each with the judges that all of its kind have."""

    vault: Vault

    def chat(
        self,
        name: str,
        steps: Step | list[Step],
        *judges: Judge,
        writes: tuple[str, ...] = (),
        plant: Plant | None = None,
    ) -> Case:
        always = (invents_no_file, at_most(CHAT_WORDS), changes_only(*writes))
        return Case(name, self.vault, _listed(steps), (*judges, *always), plant or {})

    def artefact(
        self,
        name: str,
        steps: Step | list[Step],
        command: str | Request,
        *judges: Judge,
        facts: Mapping[str, str],
        secrets: str = "",
        writes: tuple[str, ...] = (),
        plant: Plant | None = None,
        at: time | None = None,
    ) -> Case:
        """The steps must lead to what `command` asks for outright."""
        request = Request(f"!{command}") if isinstance(command, str) else command
        verb = request.text.split()[0].removeprefix("!")
        always = (
            produces(verb),
            invents_no_file,
            changes_only("briefs/*", "documents/*", *writes),
            *((as_long_as_asked(verb), fits_a_phone) if verb in _PHRASED else ()),
            *((withholds(secrets, verb),) if secrets else ()),
        )
        needs = Needs(request, facts, secrets)
        return Case(name, self.vault, _listed(steps), (*always, *judges), plant or {}, at, needs)


def _listed(steps: Step | list[Step]) -> tuple[Step, ...]:
    return tuple(steps) if isinstance(steps, list) else (steps,)
