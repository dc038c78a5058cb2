"""Knowledge that arrives with a tool result: scoped rules, and the owner's writing style."""

from collections.abc import Iterable, Sequence

from costa_bot.agents.entry import Entry
from costa_bot.agents.selection import BUDGET, Selection
from costa_bot.assembly.knowledge import entries_part
from costa_bot.errors import CostaError
from costa_bot.root.layout import is_under

WRITING_STYLE = "writing-style"


class Guidance:
    def __init__(self, selection: Selection, style: Sequence[Entry], documents: str) -> None:
        self.delivered: list[Entry] = []
        self._scoped = selection.waiting
        self._style = style
        self._documents = documents
        self._room = BUDGET - selection.used
        self._seen = {entry.id for entry in selection.entries("always", "preloaded", "ranked")}
        self._sent = set(self._seen)
        self._due: list[Entry] = []

    def touch(self, path: str) -> None:
        self._due += [entry for entry in self._scoped if entry.covers(path)]

    def check_write(self, path: str) -> None:
        applying = [entry for entry in self._scoped if entry.covers(path)]
        if is_under(path, self._documents):
            applying += self._style
        if unseen := [entry for entry in applying if entry.id not in self._seen]:
            self._due += unseen
            names = ", ".join(entry.id for entry in unseen)
            raise CostaError(f"Not written yet. Follow {names}, then make this call again.")

    def take(self) -> str:
        """What the current tool result brings with it. Each entry comes once in a turn."""
        due, self._due = self._due, []
        return "\n\n".join(self._send(entry) for entry in due if entry.id not in self._sent)

    def end_step(self, read_whole: Iterable[str]) -> None:
        self._sent.update(read_whole)
        self._seen = set(self._sent)

    def _send(self, entry: Entry) -> str:
        self._sent.add(entry.id)
        if entry not in self._style:
            if entry.size > self._room:
                return f"{entry.id} applies here and is over the budget. Read it with read_file."
            self._room -= entry.size
        self.delivered.append(entry)
        return entries_part([entry]).text
