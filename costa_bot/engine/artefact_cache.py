"""Artefacts as files in briefs/. Each says what it was made from, so it need not be made twice."""

import hashlib
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import pairwise

from costa_bot.assembly.prompt import Prompt
from costa_bot.engine.action import Result
from costa_bot.engine.receipt import agents_line, why_button
from costa_bot.engine.transaction import Transaction
from costa_bot.root import front_matter, layout
from costa_bot.root.overlay import numbered_names


@dataclass(frozen=True)
class ArtefactCache:
    """The place of one artefact: `stem.md`, and `stem-2.md` once the owner has edited that."""

    work: Transaction
    stem: str

    def current(self, prompt: Prompt) -> front_matter.Page | None:
        """The saved artefact, if it was made from just what the model would be given now."""
        page = self._newest()[1]
        if page is None or page.text("inputs") != self._inputs(prompt, page.items("read")):
            return None
        if page.text("archive") and page.text("archive") != self._archive():
            return None
        self.work.log.add(*prompt.sources, *page.items("read"))
        return page

    def is_empty(self) -> bool:
        """Whether it holds nothing that the model or the owner wrote."""
        page = self._newest()[1]
        return page is None or (_is_untouched(page) and not page.text("run"))

    def put(self, text: str, prompt: Prompt | None = None, *, browsed: bool = False) -> None:
        """Saves the text, to be reused only if it has a `prompt`. Call it from a thread."""
        run, overlay = self.work.run, self.work.overlay
        if not self.work.trusted:
            return
        path, page = self._newest()
        if page and not _is_untouched(page):
            path = overlay.free_name(self.stem)
        fields: dict[str, str | Sequence[str]] = {"digest": _digest(text.strip())}
        if receipt := run.receipt:
            fields |= {"run": run.id, "agents": receipt.agents, "read": receipt.read}
            fields["inputs"] = self._inputs(prompt, receipt.read) if prompt else ""
            fields["archive"] = self._archive() if browsed else ""
        overlay.write(path, front_matter.compose(fields, text))

    def _newest(self) -> tuple[str, front_matter.Page | None]:
        root = self.work.root
        names = pairwise(numbered_names(self.stem))
        path = next(name for name, following in names if not root.locate(following).exists())
        text = root.read(path)
        if text is None:
            return path, None
        # A private one must not come back as part of the conversation.
        return path, front_matter.parse(text if self.work.view.shows(path) else "")

    def _inputs(self, prompt: Prompt, read: Sequence[str]) -> str:
        """A digest of the model's name, its prompt less the clock, and the files that it read."""
        root, model = self.work.root, self.work.services.settings.costa_model
        files = (root.read_bytes(path) if self.work.view.shows(path) else None for path in read)
        return _digest(repr([model, *prompt.system, prompt.ranked.text, prompt.asked.text, *files]))

    def _archive(self) -> str:
        """A digest that changes with any file but an artefact, as a search's result may."""
        root, stamps = self.work.root, []
        for path in sorted(root.walk()):
            if not layout.is_under(path, layout.BRIEFS):
                with suppress(OSError):
                    stamps.append((path, root.locate(path).stat().st_ctime_ns))
        return _digest(repr(stamps))


def given_again(page: front_matter.Page, text: str, note: str) -> Result:
    """A saved page as a result, with the agents and the Why button of the run that wrote it."""
    agents = page.items("agents")
    return Result(
        text,
        agents_used=agents,
        footer=(note, agents_line(agents)),
        buttons=(why_button(page.text("run")),),
    )


def _is_untouched(page: front_matter.Page) -> bool:
    return page.text("digest") == _digest(page.body)


def _digest(text: str) -> str:
    return hashlib.sha256(" ".join(text.split()).encode()).hexdigest()[:16]
