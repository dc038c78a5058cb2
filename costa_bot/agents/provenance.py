"""Knowledge that the model writes names the run that it came from."""

from dataclasses import replace

from costa_bot.errors import CostaError
from costa_bot.root import front_matter, layout
from costa_bot.root.changes import Change, ChangeSet
from costa_bot.root.text import decode, encode

SOURCE_RUN = "source_run"


def with_source_run(changes: ChangeSet, run: str) -> ChangeSet:
    """The changes, with `source_run` in the front matter of the entries that the model wrote."""
    return replace(
        changes, changes=tuple(_add_source_run(change, run) for change in changes.changes)
    )


def _add_source_run(change: Change, run: str) -> Change:
    if change.after is None or not _takes_source_run(change):
        return change
    try:
        text = front_matter.patch(decode(change.after, change.path), SOURCE_RUN, run)
    except CostaError:
        return change  # Its front matter is broken, which the owner will see in the diff.
    return replace(change, after=encode(text, like=change.after))


def _takes_source_run(change: Change) -> bool:
    place = layout.place_of(change.path)
    # Other tools read instruction files too, and would take front matter for text.
    if place is None or place.role in ("instructions", "map"):
        return False
    # One line added to the owner's rule or agent does not make it the model's.
    return change.before is None or place.role in ("note", "reference", "history")
