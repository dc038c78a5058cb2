"""A proposal as the owner is shown it: its sentences or its diff, with Approve and Reject."""

import re
from collections.abc import Sequence
from difflib import unified_diff

from costa_bot.engine.links import as_words, without_links
from costa_bot.engine.outcome import Attachment, Button, Card, Outcome
from costa_bot.git_sync.proposals import Proposal
from costa_bot.root import front_matter
from costa_bot.root.changes import Change
from costa_bot.root.config import CONFIG_FILE
from costa_bot.root.config_edits import describe
from costa_bot.root.markdown import as_code, fenced, literal
from costa_bot.root.text import count, legible, slug

CARD_LINES = 60
CARD_CHARS = 3000
CARD_FILES = 8
# Up to so many changed lines and characters are shown as sentences.
FEW_LINES = 8
FEW_CHARS = 800

_HUNK_HEADER = re.compile(r"^@@.*", re.MULTILINE)
# What COSTA adds to front matter for the record. It steers nothing.
_PROVENANCE = re.compile(r'created: "?\d{4}-\d\d-\d\d( \d\d:\d\d)?"?|source_run: "?\w{8}"?')
# Markdown or Slack may show these as something else, or not at all.
_MARKUP = re.compile(r"<|&#?\w+;")


def proposal_card(proposal: Proposal) -> Card:
    changes, whole = proposal.changes.changes, _whole_diff(proposal)
    buttons: tuple[Button, ...] = (
        Button("Approve", "approve", proposal.id, {"expect": proposal.commit[:12]}),
        Button("Reject", "reject", proposal.id),
    )
    if _is_long(whole):
        start = "\n".join(whole[: CARD_CHARS // 2].split("\n")[: CARD_LINES // 2])
        size = f"{count(len(whole.splitlines()), 'line')} in {count(len(changes), 'file')}"
        parts = [
            "\n".join(f"- {_caption(change)}" for change in changes[:CARD_FILES]),
            fenced(f"{start}\n…", "diff"),
            f"Shortened. Approving applies all {size}: read them in {_file_name(proposal)}.",
        ]
    elif sentences := _in_sentences(changes):
        parts = sentences
        buttons += (Button("Diff", "proposals", proposal.id, {"diff": ""}, once=False, popup=True),)
    else:
        parts = [f"{_caption(change)}\n{fenced(_hunks(change), 'diff')}" for change in changes]
    text = "\n\n".join((f"**Proposal {as_words(proposal.id)}**", *parts))
    return Card(text, buttons, tuple(change.path for change in changes))


def diff_by_line(proposal: Proposal) -> str:
    """Its diff for a popup, which takes no code block. Each line is code of its own."""
    return "\n\n".join(
        "  \n".join((_caption(each), *map(as_code, filter(str.strip, _hunks(each).split("\n")))))
        for each in proposal.changes.changes
    )


def offers_its_proposal(outcome: Outcome) -> bool:
    """Whether it has an Approve button for its proposal, and is not the news of a decision."""
    actions = (action for card in outcome.cards for action in card.actions)
    return any((each.verb, each.text) == ("approve", outcome.proposal) for each in actions)


def long_diffs(shown: Sequence[Proposal]) -> tuple[Attachment, ...]:
    """The whole of each diff that its card shortens."""
    wholes = ((each, _whole_diff(each)) for each in shown)
    return tuple(
        Attachment(_file_name(each), f"{whole}\n") for each, whole in wholes if _is_long(whole)
    )


def _in_sentences(changes: Sequence[Change]) -> list[str]:
    """A paragraph or two for each file. Empty unless they say all that would change."""
    told = [_change_in_sentences(each) for each in changes]
    quoted = [
        line for each in told for part in each for line in part.split("\n")[1:] if line != ">"
    ]
    is_short = len(quoted) <= FEW_LINES and sum(map(len, quoted)) <= FEW_CHARS
    return [part for each in told for part in each] if all(told) and is_short else []


def _change_in_sentences(change: Change) -> list[str]:
    if change.path == CONFIG_FILE:
        return list(map(without_links, describe(change)))
    diff = list(unified_diff(_lines(change.before), _lines(change.after), n=0, lineterm=""))[2:]
    gone, new = ([line[1:] for line in diff if line[0] == mark] for mark in "-+")
    if not all(map(_reads_as_written, (*gone, *new))):
        return []
    name = as_words(change.path, 1_000)
    if change.before is None or change.after is None:
        parts = [(f"Create {name}", new), (f"Delete {name}", gone)]
    elif gone and new:
        parts = [(f"In {name}, replace", gone), ("with", new)]
    else:
        parts = [(f"Add to {name}", new), (f"Remove from {name}", gone)]
    return [
        f"{heading}:\n" + "\n>\n".join(f"> {literal(line.strip())}" for line in lines)
        for heading, lines in parts
        if lines
    ]


def _lines(data: bytes | None) -> list[str]:
    """A file's lines without blanks and provenance. A line of front matter is in brackets."""
    text = legible(data or b"")
    body = front_matter.body_offset(text)
    fields = [line for line in text[:body].strip().splitlines()[1:-1] if line.strip()]
    lines = [f"({line})" for line in fields if not _PROVENANCE.fullmatch(line)]
    return lines + [line for line in text[body:].splitlines() if line.strip()]


def _reads_as_written(line: str) -> bool:
    return line.isprintable() and not _MARKUP.search(line) and without_links(line) == line


def _caption(change: Change) -> str:
    """Names a change and counts its lines, since in a diff a bullet looks like a removed line."""
    marks = [line[:1] for line in change.diff().split("\n")]
    counts = [
        f"{count(marks.count(mark), 'line')} {fate}"
        for mark, fate in (("+", "added"), ("-", "removed"))
        if mark in marks
    ]
    verb = "Create" if change.before is None else "Delete" if change.after is None else "Edit"
    what = f"{verb} {as_words(change.path, 1_000)}"
    return f"{what}: {', '.join(counts)}" if counts else what


def _hunks(change: Change) -> str:
    return _HUNK_HEADER.sub("…", change.diff()).removeprefix("…\n")


def _whole_diff(proposal: Proposal) -> str:
    changes = proposal.changes.changes
    return "\n".join(f"{each.action} {without_links(each.path)}\n{each.diff()}" for each in changes)


def _is_long(diff: str) -> bool:
    return len(diff) > CARD_CHARS or diff.count("\n") >= CARD_LINES


def _file_name(proposal: Proposal) -> str:
    return f"proposal-{slug(proposal.id)}.diff"
