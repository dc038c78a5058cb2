"""Actions as the model calls them: through its own view, and as far as each one's effect allows."""

import asyncio
from collections.abc import Mapping, Sequence

from costa_bot.agents.selection import Access
from costa_bot.assembly.parts import capped, fence, inert
from costa_bot.engine.action import Action, Effect, Result
from costa_bot.engine.arguments import MisuseError
from costa_bot.engine.model_help import full_help, summary_line
from costa_bot.engine.outcome import Button, Card
from costa_bot.engine.request import Request
from costa_bot.engine.transaction import Transaction
from costa_bot.errors import CostaError, UsageError, WhichError
from costa_bot.root.config import CONFIG_FILE
from costa_bot.root.text import decode, fold, one_line
from costa_bot.tools.workspace import Workspace

RESULT_CHARS = 24_000
MAX_CHOICES = 8

_EFFECTS: dict[Access, tuple[Effect, ...]] = {
    "none": (),
    "read": ("read",),
    "draft": ("read",),
    "all": ("read", "write", "steer", "produce"),
}
_HEADINGS: dict[Effect, str] = {
    "read": "To look:",
    "write": "To record:",
    "steer": "To propose:",
    "produce": "Sent to the owner as it is. Call it last; it ends your turn:",
}


class ModelActions:
    """The actions that one job's model may call. It is the workspace's `Actions`."""

    def __init__(self, work: Transaction, access: Access) -> None:
        self._work = work
        self._effects = _EFFECTS[access]
        self._is_chat = access == "all"
        self._allowed = {
            each.name: each
            for each in work.registry.actions.values()
            if each.effect in self._effects and (each.group or (each.for_chat and self._is_chat))
        }
        self.cards: list[Card] = []
        """Offers for the owner, worded and labelled by code."""
        self.choices: tuple[Button, ...] = ()
        """The answers to the question that the model was last told to ask."""

    def listing(self) -> str:
        lines = []
        for effect in self._effects:
            actions = [each for each in self._allowed.values() if each.effect == effect]
            lines += [_HEADINGS[effect], *(summary_line(each) for each in actions if not each.tool)]
            for tool in dict.fromkeys(each.tool for each in actions if each.tool):
                named = ", ".join(each.name for each in actions if each.tool == tool)
                lines.append(f"{named}: Use the {tool} tool.")
        offers = [each for each in self._work.registry.listed if each.offer is not Action.offer]
        if self._is_chat:
            lines += ["To show the owner its button:", *map(summary_line, offers)]
        return "\n".join(lines)

    async def call_or_explain(
        self, workspace: Workspace, verb: str, text: str, options: Mapping[str, object]
    ) -> str:
        """For the `run` tool, whose schema cannot say what each verb takes."""
        try:
            return await self.call(workspace, verb, text, options)
        except UsageError as error:
            fault = error.fault if isinstance(error, MisuseError) else str(error)
            raise CostaError(f"{fault}\n{full_help(self._find(verb))}") from None

    async def call(
        self, workspace: Workspace, verb: str, text: str, options: Mapping[str, object]
    ) -> str:
        work = self._work.for_model(workspace.view, workspace.overlay)
        work.request = self._work.request
        kind = self._find(verb)
        given, more = _as_flags(kind, options)
        text = " ".join((text, *more)).strip()
        action = kind.bind(text, given, lambda: work.asked_at.date())
        if kind.name not in self._allowed:
            return await asyncio.to_thread(self._offer, action, work)
        if kind.effect == "produce":
            self._work.start_after(Request(text, verb=kind.name, options=given, builtin=True))
            workspace.runs_started += 1
            return fence("record", "The owner gets it after your reply. Do not write or sum it up.")
        workspace.browsed = workspace.browsed or kind.effect == "read"
        try:
            result = await action.perform(work)
        except WhichError as error:
            raise self._ask_which(str(error), error.choices) from None
        finally:
            workspace.view.log.add(*work.log.paths)
        if result.choices:
            raise self._ask_which(_for_model(result), [each.label for each in result.choices])
        if result.status == "failed":
            raise CostaError(_for_model(result))
        for path in work.log.paths:
            workspace.guidance.touch(path)
        told = await asyncio.to_thread(_add_edits_to_turn, workspace, action, work, result)
        for request in work.children:
            self._work.start_after(request)
        return told

    def _find(self, verb: str) -> type[Action]:
        name = fold(verb).strip().lstrip("!/")
        kind = self._work.registry.actions.get(name)
        if kind and (name in self._allowed or (self._is_chat and kind.offer is not Action.offer)):
            return kind
        if kind and kind.effect == "owner" and kind.group:
            raise CostaError(f"Only the owner can run `{name}`. They can type: !{name}")
        raise CostaError(f"There is no verb {inert(name)} for you in this run. Use a listed one.")

    def _offer(self, action: Action, work: Transaction) -> str:
        if (card := action.offer(work)) and card not in self.cards:
            self.cards.append(card)
        told = "Nothing has changed yet. A button under your reply does it, if they press it."
        return fence("record", told)

    def _ask_which(self, question: str, choices: Sequence[str]) -> CostaError:
        """A button only sends its own label to chat, so it can do nothing that it does not say."""
        labels = dict.fromkeys(one_line(each, 70) for each in choices[:MAX_CHOICES])
        if not (labels and self._is_chat):
            return CostaError(question)
        self.choices = tuple(Button(label, "answer", label) for label in labels)
        told = "Unless you can tell, ask the owner in one line. These get buttons: "
        return CostaError(f"{question}\n{told}{inert(' | '.join(labels))}")


def _as_flags(
    kind: type[Action], options: Mapping[str, object]
) -> tuple[dict[str, str], list[str]]:
    """JSON's values as typed flags, and the words given to a switch, which are text when typed."""
    known = {each.name: each for each in kind.signature().flags}
    flags, more = {}, []
    for key, value in options.items():
        found = known.get(key.lstrip("-").lower().replace("_", "-"))
        if found is None:
            raise kind.signature().misuse(f"`{kind.name}` has no option {inert(key)}.")
        is_off = str(value).lower() in ("false", "no", "0") and not found.takes
        if value is None or is_off or (value == "" and found.takes):
            continue
        if found.owners:
            raise CostaError(f"Only the owner can pass `{found.name}`. Leave it out.")
        said = ", ".join(map(str, value)) if isinstance(value, list) else str(value)
        flags[found.name] = said if found.takes else ""
        if not found.takes and said.lower() not in ("", "true", "yes", "1"):
            more.append(said)
    return flags, more


def _for_model(result: Result) -> str:
    if result.for_model:
        return result.for_model
    cards = (card.text for card in result.cards if card.text not in result.text)
    shown = "\n".join([result.text, *cards, *result.footer])
    return fence("data", capped(shown.split("\n"), RESULT_CHARS, "ask for less at once"))


def _add_edits_to_turn(
    workspace: Workspace, action: Action, work: Transaction, result: Result
) -> str:
    """Takes all of the action's edits, or raises if one is not allowed. Returns the tool result."""
    steers, changes = action.effect == "steer", work.overlay.changes().changes
    paths = [
        each.path if steers and each.path == CONFIG_FILE else workspace.writable(each.path)
        for each in changes
    ]
    if any(each.is_private for each in changes):
        raise CostaError(f"Only the owner can write a private file. They can type: !{action.name}")
    for path, change in zip(paths, changes, strict=True):
        if change.after is None:
            workspace.delete(path)
        else:
            workspace.write(path, decode(change.after, path))
    workspace.subjects += [result.subject] if changes and result.subject else []
    if steers:
        workspace.steered.update(paths)
    if notice := workspace.review_notice(paths):
        # An action words its result as done, which it is when the owner runs it.
        return f"If the owner approves, the result will be:\n{_for_model(result)}\n{notice}"
    return _for_model(result)
