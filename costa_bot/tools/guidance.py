"""Knowledge that arrives with a tool result: scoped rules, a skill's needs, the writing style."""

from collections.abc import Iterable, Sequence

from costa_bot.agents.entry import Entry
from costa_bot.agents.selection import BUDGET, PRELOAD_BUDGET, Selection
from costa_bot.assembly.knowledge import entries_part
from costa_bot.assembly.parts import fence
from costa_bot.errors import CostaError
from costa_bot.root.layout import is_under
from costa_bot.tools.nesting import Nesting

WRITING_STYLE = "writing-style"


class Guidance:
    """What a turn has yet to be shown. Tools add to it, and each result `take`s what is due."""

    def __init__(self, selection: Selection, style: Sequence[Entry], documents: str) -> None:
        self.delivered: list[Entry] = []
        self.refused_writes: list[str] = []
        self.nesting = Nesting()
        self._scoped = selection.waiting
        self._cautions = {
            choice.entry.id: "history, no longer current"
            for choice in selection.choices
            if choice.entry.role == "history"
        } | {id: f"not in force: {reason}" for id, reason in selection.inactive.items()}
        self._style = style
        self._documents = documents
        self._room = BUDGET - selection.used
        self._preload_room = PRELOAD_BUDGET - sum(e.size for e in selection.entries("preloaded"))
        # An entry is sent with a tool result, and seen only from the next step on.
        self._seen = {entry.id for entry in selection.entries("always", "preloaded", "ranked")}
        self._sent = set(self._seen)
        self._due: list[Entry] = []
        self._texts: list[str] = []

    def touch(self, path: str) -> None:
        """Makes due the rules that cover a path, and a caution if it is an entry out of force."""
        self._due += [entry for entry in self._scoped if entry.covers(path)]
        if caution := self._cautions.pop(path, ""):
            self._texts.append(fence("record", f"{path} is {caution}."))

    def preload(self, entries: Iterable[Entry]) -> None:
        for entry in entries:
            if entry.id in self._sent:
                continue
            if entry.size > self._preload_room:
                self._texts.append(f"{entry.id} is needed, and too long to pre-load. Read it.")
                continue
            self._preload_room -= entry.size
            self._sent.add(entry.id)
            self.delivered.append(entry)
            self._texts.append(entries_part([entry]).text)

    def check_write(self, path: str) -> None:
        """Refuses a write until the model has seen the rules for that path, which come next."""
        applying = [entry for entry in self._scoped if entry.covers(path)]
        if is_under(path, self._documents):
            applying += self._style
        if unseen := [entry for entry in applying if entry.id not in self._seen]:
            self._due += unseen
            self.refused_writes.append(path)
            names = ", ".join(entry.id for entry in unseen)
            raise CostaError(f"Not written yet. Follow {names}, then make this call again.")

    def take(self) -> str:
        """What the current tool result brings with it. Each entry comes once in a turn."""
        texts = [*self._texts, *(self._send(e) for e in self._due if e.id not in self._sent)]
        self._due, self._texts = [], []
        return "\n\n".join(texts)

    def end_step(self, read_whole: Iterable[str]) -> None:
        self._sent.update(read_whole)
        self._seen = set(self._sent)
        self.nesting.end_step()

    def _send(self, entry: Entry) -> str:
        self._sent.add(entry.id)
        if entry not in self._style:
            if entry.size > self._room:
                return f"{entry.id} applies here and is over the budget. Read it with read_file."
            self._room -= entry.size
        self.delivered.append(entry)
        return entries_part([entry]).text
