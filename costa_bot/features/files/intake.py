"""Filing what the owner hands over: what it is, where it goes, and whether it is here already."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from datetime import date
from functools import cached_property
from pathlib import PurePosixPath

from costa_bot import calendars, formats
from costa_bot.errors import CostaError
from costa_bot.formats import linkedin
from costa_bot.formats.limits import check_size
from costa_bot.formats.meeting_note import MeetingNote, meeting_in
from costa_bot.root import front_matter, layout
from costa_bot.root.overlay import Overlay, numbered_names
from costa_bot.root.text import slug

LINKEDIN = f"{layout.CONTEXT}/linkedin"
STEM_BYTES = 160

_WEB_PAGE = re.compile(rb"(\xef\xbb\xbf)?\s*+<(!doctype html|html)", re.IGNORECASE)
_FINGERPRINT = re.compile(rb"^fingerprint: \W?(\w+)", re.MULTILINE)


@dataclass(frozen=True)
class Filed:
    name: str
    path: str
    is_new: bool = True
    remark: str = ""


def is_web_page(data: bytes) -> bool:
    return _WEB_PAGE.match(data) is not None


def check_kind(name: str) -> None:
    """Refuses a kind of file that COSTA does not read. It needs only the name, not a download."""
    if not (formats.is_readable(name) or formats.suffix_of(name) == ".zip"):
        raise formats.unknown_kind(name)


class Intake:
    """Puts uploads into an overlay, each in its folder and never over another file."""

    def __init__(self, overlay: Overlay, today: date) -> None:
        self._overlay, self._root, self._today = overlay, overlay.root, today
        self._folders = overlay.root.config.folders
        self._by_size: dict[str, defaultdict[int, list[str]]] = {}

    def take(self, name: str, data: bytes) -> list[Filed]:
        """One file, or each table of a LinkedIn archive."""
        check_kind(name)
        check_size(len(data), name)
        suffix = formats.suffix_of(name)
        if is_web_page(data) and (formats.is_converted(name) or suffix == ".zip"):
            raise CostaError(
                f"{name} is a web page, probably a sign-in page. Sign in and download it again."
            )
        if suffix == ".zip":
            return [self._keep(LINKEDIN, *table) for table in linkedin.unpack(data, name)]
        text = _checked_text(name, data)
        if note := meeting_in(name, data, text):
            private = suffix != ".docx" and front_matter.bytes_mark_private(data)
            return [self._note(note, private)]
        if suffix == ".ics":
            calendars.check(data, name)
            return [self._keep(layout.CALENDARS, name, data)]
        from_linkedin = suffix == ".csv" and linkedin.is_export(name, text)
        return [self._keep(LINKEDIN if from_linkedin else self._folders.documents, name, data)]

    def _keep(self, folder: str, name: str, data: bytes) -> Filed:
        # A document may since have been moved anywhere. A calendar counts only in its own folder.
        searched = "" if folder == self._folders.documents else folder
        if twin := next(self._copies(searched, data), None):
            return Filed(name, twin, is_new=False)
        stem, suffix, remark = _safe_stem(name), formats.suffix_of(name), ""
        if layout.steers(stem + suffix):
            stem, remark = f"{stem}-uploaded", "It is renamed, so that it steers nothing."
        path = self._put(folder, stem, suffix, data)
        if suffix == ".ics" and path != (first := f"{folder}/{stem}{suffix}"):
            remark = f"{first} is still read too. Delete it if this one replaces it."
        return Filed(name, path, remark=remark)

    def _note(self, note: MeetingNote, private: bool) -> Filed:
        if twin := self._transcripts.get(note.fingerprint):
            return Filed(note.source, twin, is_new=False)
        known = note.day(self._root.config.zone)
        day = known or self._today
        stem = f"{day}-{slug(note.title) or 'meeting'}"
        data = note.text(day, private).encode(errors="replace")
        path = self._put(self._folders.meetings, stem, ".md", data)
        self._transcripts[note.fingerprint] = path
        remark = "" if known else "Its name has no date like 2027-01-05, so it has today's."
        return Filed(note.source, path, remark=remark)

    def _put(self, folder: str, stem: str, suffix: str, data: bytes) -> str:
        # Some file systems cannot tell Plan.md from plan.md.
        taken = {path.casefold() for path in (*self._overlay.pending, *self._root.walk(folder))}
        names = numbered_names(f"{folder}/{stem}", suffix)
        path = next(name for name in names if name.casefold() not in taken and self._is_free(name))
        real = self._root.resolve(path)
        if real is None or any(map(layout.steers, (path, real, *self._root.other_names(real)))):
            raise CostaError(
                f"{stem}{suffix} was not added: {folder}/ leads out of the root, or to files that "
                "steer the model. Make it an ordinary folder."
            )
        self._overlay.write_bytes(path, data)
        return path

    def _is_free(self, path: str) -> bool:
        file = self._root.locate(path)
        return not (file.is_symlink() or file.exists())

    def _copies(self, folder: str, data: bytes) -> Iterator[str]:
        """The files in the folder, or in the overlay, that hold exactly these bytes."""
        yield from (path for path, kept in self._overlay.pending.items() if kept == data)
        if folder not in self._by_size:
            self._by_size[folder] = defaultdict(list)
            for path in sorted(self._root.walk(folder)):
                with suppress(OSError):
                    self._by_size[folder][self._root.locate(path).stat().st_size].append(path)
        for path in self._by_size[folder][len(data)]:
            with suppress(OSError):
                if self._root.locate(path).read_bytes() == data:
                    yield path

    @cached_property
    def _transcripts(self) -> dict[str, str]:
        """Notes by fingerprint. The owner may have renamed one, or moved it to a 1-on-1."""
        found = {}
        for folder in (self._folders.one_on_ones, self._folders.meetings):
            for path in self._root.walk(folder):
                with suppress(OSError), self._root.locate(path).open("rb") as file:
                    if fingerprint := _FINGERPRINT.search(file.read(4096)):
                        found[fingerprint[1].decode()] = path
        return found


def _checked_text(name: str, data: bytes) -> str:
    if not data.strip():
        raise CostaError(f"{name} is empty.")
    text = formats.text_of(data, name)
    if "\0" in text:  # UTF-16 with no byte-order mark passes for UTF-8.
        raise CostaError(f"{name} holds NUL bytes, so it is not plain text. Save it as UTF-8.")
    return text


def _safe_stem(name: str) -> str:
    """The owner's own name for it, less what a path, Windows or a terminal would act on."""
    stem = unicodedata.normalize("NFC", PurePosixPath(name.replace("\\", "/")).stem)
    letters = (c if c.isprintable() and c not in '<>:"|?*`' else " " for c in stem)
    cut = " ".join("".join(letters).split()).encode()[:STEM_BYTES].decode(errors="ignore")
    return cut.strip(". ") or "file"
