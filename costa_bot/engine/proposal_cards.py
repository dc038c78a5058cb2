"""A proposal as the owner is shown it: a diff with Approve and Reject, and a file if it is long."""

import re
from collections.abc import Sequence

from costa_bot.engine.outcome import Attachment, Button, Card, Outcome
from costa_bot.git_sync.proposals import Proposal
from costa_bot.root.changes import Change
from costa_bot.root.config import CONFIG_FILE
from costa_bot.root.config_edits import describe
from costa_bot.root.text import count, fenced, literal, one_line, slug

CARD_LINES = 60
CARD_CHARS = 3000
CARD_FILES = 8

_HUNK_HEADER = re.compile(r"^@@.*", re.MULTILINE)


def proposal_card(proposal: Proposal) -> Card:
    changes, whole = proposal.changes.changes, _whole_diff(proposal)
    if _is_long(whole):
        start = "\n".join(whole[: CARD_CHARS // 2].split("\n")[: CARD_LINES // 2])
        size = f"{count(len(whole.splitlines()), 'line')} in {count(len(changes), 'file')}"
        parts = [
            "\n".join(f"- {_caption(change)}" for change in changes[:CARD_FILES]),
            fenced(f"{start}\n…", "diff"),
            f"Shortened. Approving applies all {size}: read them in {_file_name(proposal)}.",
        ]
    else:
        parts = list(map(_shown, changes))
    return Card(
        "\n\n".join((f"**Proposal {proposal.id}**", *parts)),
        (
            Button("Approve", "approve", proposal.id, {"expect": proposal.commit[:12]}),
            Button("Reject", "reject", proposal.id),
        ),
        tuple(change.path for change in changes),
    )


def offers_its_proposal(outcome: Outcome) -> bool:
    """As opposed to naming one that it approved or rejected."""
    actions = (action for card in outcome.cards for action in card.actions)
    return any((each.verb, each.text) == ("approve", outcome.proposal) for each in actions)


def long_diffs(shown: Sequence[Proposal]) -> tuple[Attachment, ...]:
    """The whole of each diff that its card shortens."""
    wholes = ((each, _whole_diff(each)) for each in shown)
    return tuple(
        Attachment(_file_name(each), f"{whole}\n") for each, whole in wholes if _is_long(whole)
    )


def _shown(change: Change) -> str:
    if change.path == CONFIG_FILE and (sentences := describe(change)):
        return "\n\n".join(sentences)
    return f"{_caption(change)}\n{fenced(_hunks(change), 'diff')}"


def _caption(change: Change) -> str:
    """It counts the lines, since a bullet that stays looks much like a line that goes."""
    marks = [line[:1] for line in change.diff().split("\n")]
    counts = [
        f"{count(marks.count(mark), 'line')} {fate}"
        for mark, fate in (("+", "added"), ("-", "removed"))
        if mark in marks
    ]
    verb = "Create" if change.before is None else "Delete" if change.after is None else "Edit"
    what = f"{verb} {literal(one_line(change.path, 1_000))}"
    return f"{what}: {', '.join(counts)}" if counts else what


def _hunks(change: Change) -> str:
    return _HUNK_HEADER.sub("…", change.diff()).removeprefix("…\n")


def _whole_diff(proposal: Proposal) -> str:
    changes = proposal.changes.changes
    return "\n".join(f"{each.action} {each.path}\n{each.diff()}" for each in changes)


def _is_long(diff: str) -> bool:
    return len(diff) > CARD_CHARS or diff.count("\n") >= CARD_LINES


def _file_name(proposal: Proposal) -> str:
    return f"proposal-{slug(proposal.id)}.diff"
