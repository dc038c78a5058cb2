"""Any file that COSTA can read, as text. Search and `read_file` cite the same lines of it.

A format that is text on disk keeps its line numbers, so a citation also holds in an editor.
"""

from collections.abc import Callable
from pathlib import PurePosixPath

from costa_bot.errors import CostaError
from costa_bot.formats import ics, pdf, table, vtt, word
from costa_bot.root.text import decode

_CONVERTERS: dict[str, Callable[[bytes, str], str]] = {
    ".vtt": vtt.text_of,
    ".docx": word.text_of,
    ".pdf": pdf.text_of,
    ".csv": table.text_of,
    ".tsv": table.text_of,
    ".ics": ics.text_of,
}
SUFFIXES = (".md", ".markdown", ".txt", *_CONVERTERS)


def suffix_of(path: str) -> str:
    return PurePosixPath(path).suffix.casefold()


def is_readable(path: str) -> bool:
    return path.casefold().endswith(SUFFIXES)


def is_converted(path: str) -> bool:
    return suffix_of(path) in _CONVERTERS


def unknown_kind(path: str) -> CostaError:
    kinds = ", ".join(SUFFIXES)
    return CostaError(f"{path} is not a kind of file that COSTA reads. Save it as one of {kinds}.")


def text_of(data: bytes, path: str) -> str:
    """Plain text comes back unchanged. A `CostaError` names the file and what is wrong with it."""
    try:
        return _CONVERTERS.get(suffix_of(path), decode)(data, path)
    except CostaError:
        if is_readable(path):
            raise
        raise unknown_kind(path) from None
