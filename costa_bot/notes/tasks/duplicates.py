"""Tasks in different words that may be one. They are pointed out, and never merged."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from functools import cache

from costa_bot.notes.checkboxes import Task
from costa_bot.notes.people import People
from costa_bot.notes.tasks.gathering import is_kept
from costa_bot.root.text import folded_words

SHARE_IN_COMMON = 0.75
"""How much of the shorter task's words and people the other must have too."""
COMMON_WORD = 30
"""A word that is in more tasks than this pairs none of them, which keeps the search linear."""
LARGEST_SET = 4

_SMALL_WORDS = (
    "a an the to for with of on in at re about and or my our her him his them their me s "
    "send get give do make back up out"
)
_FILLERS = frozenset(_SMALL_WORDS.split())


@dataclass(frozen=True)
class _Gist:
    words: frozenset[str]
    people: frozenset[str]
    numbers: frozenset[str]
    note_words: frozenset[str]
    """The words of its note's name, which a box need not repeat."""
    person: str | None
    is_awaited: bool


def likely_duplicates(tasks: Sequence[Task], people: People, today: date) -> list[list[Task]]:
    """Sets of tasks that are each like the set's first. A task that the owner kept is in none."""

    @cache
    def person_called(word: str) -> str:
        found = people.matching(word)
        return found[0].name if len(found) == 1 else ""

    def gist_of(task: Task) -> _Gist:
        words = frozenset(folded_words(task.text)) - _FILLERS
        names = {word: name for word in words if (name := person_called(word))}
        return _Gist(
            words.difference(names),
            frozenset(filter(None, (task.person, *names.values()))),
            frozenset(word for word in words if any(map(str.isdigit, word))),
            frozenset(folded_words(task.path.rpartition("/")[2])),
            task.person,
            task.promise == "waiting",
        )

    tasks = [task for task in tasks if not is_kept(task, today)]
    gists, having = list(map(gist_of, tasks)), defaultdict(list)
    for index, gist in enumerate(gists):
        for word in gist.words:
            having[word].append(index)
    sets, taken = [], set[int]()
    for index, gist in enumerate(gists):
        if index in taken:
            continue
        near = {n for word in gist.words if len(having[word]) <= COMMON_WORD for n in having[word]}
        others = (n for n in sorted(near) if n > index and n not in taken)
        if alike := [n for n in others if _are_alike(gist, gists[n])][: LARGEST_SET - 1]:
            taken.update(alike)
            sets.append([tasks[n] for n in (index, *alike)])
    return sets


def _are_alike(one: _Gist, other: _Gist) -> bool:
    if one.is_awaited != other.is_awaited or len({one.person, other.person} - {None}) > 1:
        return False
    # "Ada's review" is not "Bo's review", nor "the Q1 plan" "the Q2 plan".
    for mine, theirs in ((one.people, other.people), (one.numbers, other.numbers)):
        if mine - theirs and theirs - mine:
            return False
    shared = len(one.words & other.words) + len(one.people & other.people)
    implied = ((one.words - other.words) & other.note_words) | (
        (other.words - one.words) & one.note_words
    )
    shorter = min(len(each.words) + len(each.people) for each in (one, other))
    return one == other or (shared >= 2 and shared + len(implied) >= SHARE_IN_COMMON * shorter)
