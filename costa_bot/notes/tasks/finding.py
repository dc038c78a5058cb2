"""Which task the owner's words, or a button, mean."""

import re
from collections.abc import Callable, Mapping, Sequence
from difflib import get_close_matches
from hashlib import sha256

from costa_bot.errors import CostaError, UsageError
from costa_bot.notes.checkboxes import Task, parse_tasks
from costa_bot.root.text import fold, folded_words, one_line

_REFERENCE = re.compile(r"(?P<path>.+):(?P<line>\d{1,9}):(?P<words>\w{8})(?P<dates>\w{4})")
_FILLERS = frozenset({"the", "a", "an", "to", "for", "with", "my", "of"})


def reference(task: Task) -> str:
    """Names a task by its words, so that it outlives edits around it, and a new date."""
    return f"{task.path}:{task.line}:{task.fingerprint}{_dates_hash(task)}"


def referred_to(read: Callable[[str], str | None], at: str) -> Task:
    """The task that a `reference` names. Lines with equal words go by due date, then by place."""
    found = _REFERENCE.fullmatch(at)
    if not found:
        raise UsageError("--at is filled in by a button. Give some of the task's words instead.")
    tasks = parse_tasks(read(found["path"]) or "", found["path"])
    same = [task for task in tasks if task.fingerprint == found["words"]]
    if not same:
        raise CostaError(
            f"That task was reworded or removed in {found['path']}. `tasks` lists the open ones."
        )
    return min(
        same,
        key=lambda task: (
            _dates_hash(task) != found["dates"],
            not task.is_open,
            abs(task.line - int(found["line"])),
        ),
    )


def matching(
    tasks: Sequence[Task], text: str, aliases: Mapping[str, Sequence[str]] | None = None
) -> list[Task]:
    """The tasks that the text means: with exactly its words, else all of them, else their starts.

    `aliases` gives a person's other names.
    """
    wanted = folded_words(text)
    if not wanted:
        return [task for task in tasks if task.text == text.strip()]
    needed = set(wanted) - _FILLERS or set(wanted)

    def words_of(task: Task) -> list[str]:
        names = (task.person, *(aliases or {}).get(task.person, ())) if task.person else ()
        return folded_words(" ".join((task.text, *names, *task.links, *task.tags)))

    known = [(task, words_of(task)) for task in tasks]
    return (
        [task for task in tasks if folded_words(task.text) == wanted]
        or [task for task, words in known if needed <= set(words)]
        or [task for task, words in known if all(_starts_one(each, words) for each in needed)]
        # The line pasted whole, with its "me:" and its "by Friday".
        or [task for task in tasks if folded_words(task.written) == wanted]
    )


def no_match(tasks: Sequence[Task], text: str) -> tuple[str, list[Task]]:
    """What to say when no open task fits, and the task that this quotes, if any."""
    if closed := matching([task for task in tasks if not task.is_open], text):
        return f"“{one_line(closed[-1].text)}” is already closed.", closed[-1:]
    texts = {fold(one_line(task.text)): task for task in tasks if task.is_open}
    near = [texts[each] for each in get_close_matches(fold(one_line(text)), texts, 1, 0.5)]
    hint = f"Did you mean “{one_line(near[0].text)}”?" if near else "`tasks` lists them."
    return f"No open task matches “{one_line(text, 80)}”. {hint}", near


def _starts_one(start: str, words: list[str]) -> bool:
    if start.isdigit():
        return start in words
    # Chinese and Japanese put no spaces between words.
    return any(word.startswith(start) if start.isascii() else start in word for word in words)


def _dates_hash(task: Task) -> str:
    return sha256(str(task.due or task.day or task.starts).encode()).hexdigest()[:4]
