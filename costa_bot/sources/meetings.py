"""Matching a meeting's title to the notes of it."""

from collections.abc import Iterator
from pathlib import PurePosixPath

from costa_bot.root.text import folded_words
from costa_bot.root.view import View
from costa_bot.sources.notes import Note, newest_first

# Words that a title has and a file's name often lacks, or the other way round.
_FILLER = frozenset(
    {"a", "and", "call", "fw", "fwd", "meeting", "minutes", "notes", "of", "on", "the", "with"}
    | {"daily", "weekly", "biweekly", "fortnightly", "monthly", "transcript"}
)


def title_words(title: str) -> frozenset[str]:
    words = frozenset(folded_words(title))
    return words - _FILLER or words


def names_meeting(text: str, title: str) -> bool:
    """Whether `text` has every telling word of the title."""
    wanted = title_words(title)
    return bool(wanted) and wanted <= title_words(text)


def notes_of(view: View, title: str) -> Iterator[Note]:
    """Newest first, by file and folder name, so that none is opened to find out."""
    folder = view.root.config.folders.meetings
    wanted = title_words(title)

    def matches(path: str) -> bool:
        name = title_words(str(PurePosixPath(path[len(folder) + 1 :]).with_suffix("")))
        said = {word for word in name if not word.isdigit()}
        # The name may also be a shortening of the title, if it is more than one word of it.
        return bool(wanted) and (wanted <= name or (len(said) > 1 and said <= wanted))

    return newest_first(view, filter(matches, view.root.walk(folder)))
