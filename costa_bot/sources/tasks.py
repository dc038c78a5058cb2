"""Checkbox lines, in the forms that people and the Obsidian Tasks plug-in write."""

import re
from dataclasses import dataclass
from datetime import date

from costa_bot.root import front_matter
from costa_bot.root.text import lines_of
from costa_bot.sources.dates import date_in

_TASK = re.compile(r"[ \t>]*(?:[-*+]|\d+[.)])[ \t]+\[(?P<mark>.)\][ \t]+(?P<text>\S.*)")
_HEADING = re.compile(r"#{1,6}[ \t]+(.*)")
_DUE = re.compile(r"📅\ufe0f?\s*(\S+)|[\[(]due::\s*([^\])]*)[\])]")
_NOT_TASKS = re.compile(
    r"^[ \t>]*(?P<fence>`{3,}|~{3,})[^`\n]*\n.*?(?:^[ \t>]*(?P=fence)|\Z)|<!--.*?-->|%%.*?%%",
    re.MULTILINE | re.DOTALL,
)


@dataclass(frozen=True)
class Task:
    text: str
    path: str
    line: int
    section: str
    is_open: bool
    due: date | None


def parse_tasks(text: str, path: str) -> list[Task]:
    tasks, section = [], ""
    start = front_matter.body_offset(text)
    # Code and comments are blanked rather than removed, so that line numbers hold.
    body = _NOT_TASKS.sub(lambda found: re.sub(r"[^\r\n]", "", found[0]), text[start:])
    for number, line in enumerate(lines_of(body), len(lines_of(text[:start])) + 1):
        if heading := _HEADING.match(line):
            section = heading[1].strip()
        elif task := _TASK.match(line):
            due = _DUE.search(task["text"])
            tasks.append(
                Task(
                    text=" ".join(_DUE.sub("", task["text"]).split()),
                    path=path,
                    line=number,
                    section=section,
                    is_open=task["mark"] not in "xX-",
                    due=date_in(due[0]) if due else None,
                )
            )
    return tasks
