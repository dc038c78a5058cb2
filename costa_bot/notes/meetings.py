"""Matching a meeting's title to the notes of it."""

from collections import defaultdict
from collections.abc import Iterator
from functools import lru_cache

from costa_bot.formats import is_readable
from costa_bot.notes.archive import Listed, newest_first
from costa_bot.root.text import folded_words
from costa_bot.root.view import View

# Words that a title has and a file's name often lacks, or the other way round.
_FILLER = frozenset(
    {"a", "and", "fw", "fwd", "minutes", "notes", "of", "on", "the", "transcript", "with"}
)
_KINDS = frozenset({"call", "meeting", "daily", "weekly", "biweekly", "fortnightly", "monthly"})
_GOING_OVER = frozenset({"approval", "decision", "discussion", "review"})


@lru_cache(maxsize=64)
def title_words(title: str) -> frozenset[str]:
    """The words that tell this meeting from others, or all of them if none does."""
    words = frozenset(folded_words(title))
    return words - _FILLER - _KINDS or words


def subject_words(title: str) -> frozenset[str]:
    """What a title such as "Headcount review" goes over. None for "Team sync", which is who."""
    words = _words(title)
    return words - _KINDS - _GOING_OVER if words & _GOING_OVER else frozenset()


def names_meeting(text: str, title: str) -> bool:
    """Whether `text` has every telling word of the title."""
    wanted = title_words(title)
    return bool(wanted) and wanted <= title_words(text)


def is_about(text: str, title: str) -> bool:
    """Stricter, for a title with one telling word: "Team retro" is not about the "Team meeting"."""
    return names_meeting(text, title) and (
        len(title_words(title)) > 1 or _words(title) <= _words(text)
    )


def notes_of(view: View, title: str) -> Iterator[Listed]:
    """The meeting's notes, newest first. They are known by name, so that none is opened."""
    folder = view.root.config.folders.meetings
    telling, every = title_words(title), _words(title) | {"meeting"}

    def matches(path: str) -> bool:
        name = path[len(folder) + 1 :].rpartition(".")[0]
        said = {word for word in _words(name) if not word.isdigit()}
        kept = said - _KINDS
        # The name may also be a shortening of the title, but one word must be all that tells.
        is_short_form = kept <= telling if len(kept) > 1 else kept == telling and said <= every
        return bool(telling) and (is_short_form or is_about(name, title))

    # Every match has a telling word, so most of an archive need not be looked at.
    near = (
        path
        for by_word in view.root.digest_names(folder, _by_word)
        for path in {path for word in telling for path in by_word.get(word, ())}
    )
    return newest_first(view, near, matches)


def _by_word(paths: list[str]) -> dict[str, list[str]]:
    found = defaultdict(list)
    for path in filter(is_readable, paths):
        for word in set(folded_words(path)):
            found[word].append(path)
    return dict(found)


def _words(text: str) -> frozenset[str]:
    return frozenset(folded_words(text)) - _FILLER
