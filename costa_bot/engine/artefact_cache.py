"""Artefacts as files in briefs/. Each says what it was made from, so it need not be made twice.

Anybody can write such a file, so each bears a seal, made with a key that is kept outside the root.
"""

import hashlib
import hmac
import os
import secrets
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import pairwise

from costa_bot.assembly.prompt import Prompt
from costa_bot.engine.action import Result
from costa_bot.engine.receipt import agents_line, why_button
from costa_bot.engine.transaction import Transaction
from costa_bot.errors import CostaError
from costa_bot.root import front_matter, layout
from costa_bot.root.overlay import numbered_names
from costa_bot.root.text import with_line_ends

_SEAL_KEY_MARK = "artefact key"
_FIELDS = {"digest", "run", "agents", "read", "inputs", "archive", "seal"}


@dataclass(frozen=True)
class ArtefactCache:
    """The place of one artefact: `stem.md`, and `stem-2.md` once the owner has edited that."""

    work: Transaction
    stem: str

    def current(self, prompt: Prompt) -> front_matter.Page | None:
        """The saved artefact, if it was made from just what the model would be given now."""
        path, text = self._newest()
        if not (text and self._is_sealed(path, text)):
            return None
        page = front_matter.parse(text)
        if page.text("inputs") != self._inputs_digest(prompt, page.items("read")):
            return None
        if page.text("archive") and page.text("archive") != self._archive_digest():
            return None
        self.work.log.add(*prompt.sources, *page.items("read"))
        return page

    def is_empty(self) -> bool:
        """Whether it holds nothing that the model or the owner wrote."""
        text = self._newest()[1]
        return text is None or (_is_untouched(text) and not front_matter.parse(text).text("run"))

    def put(self, text: str, prompt: Prompt | None = None, *, browsed: bool = False) -> None:
        """Saves the text, to be reused only if it has a `prompt`. Call it from a thread.

        If it cannot, the run goes on, and its reply says why.
        """
        if not self.work.trusted:
            return
        fields: dict[str, str | Sequence[str]] = {"digest": _digest(text.strip())}
        try:
            if receipt := self.work.run.receipt:
                fields |= {"run": self.work.run.id, "agents": receipt.agents, "read": receipt.read}
                fields["inputs"] = self._inputs_digest(prompt, receipt.read) if prompt else ""
                fields["archive"] = self._archive_digest() if browsed else ""
            path, saved = self._newest()
            if saved is not None and not _is_untouched(saved):
                path = self.work.overlay.free_name(self.stem)
            self.work.overlay.write(path, self._sealed(path, front_matter.compose(fields, text)))
            self.work.copies.add(path)
        except CostaError as error:
            self.work.unsaved = str(error)

    def _newest(self) -> tuple[str, str | None]:
        """Its path and text. The text is empty if it cannot be used, and None with no file."""
        root = self.work.root
        names = pairwise(numbered_names(self.stem))
        path = next(
            name for name, following in names if not os.path.lexists(root.locate(following))
        )
        try:
            text = root.read(path)
        except CostaError:
            return path, ""
        # A private one must not come back as part of the conversation.
        return path, text if text is None or self.work.view.shows(path) else ""

    def _sealed(self, path: str, text: str) -> str:
        """The file with a seal over its name, its front matter and its words."""
        marks = self.work.store.marks
        if marks.get(_SEAL_KEY_MARK) is None:
            marks.claim(_SEAL_KEY_MARK, secrets.token_hex(32))
        text = with_line_ends(text, "\n")  # Git may convert them.
        sealed = f"{path}\n{text}".encode(errors="replace")
        seal = hmac.new(str(marks.get(_SEAL_KEY_MARK)).encode(), sealed, "sha256").hexdigest()[:32]
        return front_matter.patch(text, "seal", seal)

    def _is_sealed(self, path: str, text: str) -> bool:
        text = with_line_ends(text, "\n")
        try:
            return text == self._sealed(path, front_matter.patch(text, "seal", None))
        except CostaError:  # Its front matter is broken.
            return False

    def _inputs_digest(self, prompt: Prompt, read: Sequence[str]) -> str:
        """A digest of the model's name, its prompt less the clock, and the files that it read."""
        root, model = self.work.root, self.work.services.settings.costa_model
        files = (root.read_bytes(path) if self.work.view.shows(path) else None for path in read)
        return _digest(repr([model, *prompt.system, prompt.ranked.text, prompt.asked.text, *files]))

    def _archive_digest(self) -> str:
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


def _is_untouched(text: str) -> bool:
    """Whether it may be written over. One from another clone has a seal that this cannot check."""
    page = front_matter.parse(text)
    return page.text("digest") == _digest(page.body) and _FIELDS.issuperset(page.fields)


def _digest(text: str) -> str:
    return hashlib.sha256(" ".join(text.split()).encode(errors="replace")).hexdigest()[:16]
