"""Making an address inert unless it was in what the model was given.

A model that obeys injected text can put notes into a URL, and then one click sends them.
"""

import html
import re
from collections.abc import Callable, Iterable, Iterator
from functools import cache

from costa_bot.assembly.prompt import Prompt
from costa_bot.errors import CostaError
from costa_bot.formats import text_of
from costa_bot.root.markdown import literal
from costa_bot.root.text import one_line
from costa_bot.tools.workspace import Workspace

_TAIL = r"[^\s<>\"`]*"
_HOST = rf"[^\W_][\w-]{{0,62}}+(?:\.[\w-]{{1,63}}+)++(?:[:/?#]{_TAIL})?"
# An address with a scheme, or a bare host.
_ADDRESS = re.compile(
    rf"(?<![a-z0-9+.-])(?:[a-z][a-z0-9+.-]{{0,30}}://|mailto:){_TAIL}"
    # Slack also links a bare host. One plain name such as tasks.md can carry nothing.
    # An underscore may open italics, so a host can follow one that starts a word.
    rf"|(?<![^\W_]|[@.-])(?<![^\W_]_)(?<!\w/){_HOST}",
    re.IGNORECASE,
)
_IN_A_FOLDER = re.compile(rf"(?<=\w/){_HOST}")
# The `](` or `]:` before a markdown link's destination, which is captured and not consumed.
_DESTINATION = re.compile(r"\](?:\(|:(?!\s*$))(?=(\s*<?[^\s>]*))")
# What could be a top-level domain, and is not the ending of a common kind of file.
_HOST_ENDING = re.compile(r"\.(?!(?:js|ts|txt|json|toml|csv|pdf|docx|ics|vtt)$)[^\W\d]{2,}$", re.I)
_WORD = re.compile(r"\S+")
# The start of a markdown escape or an HTML entity.
_ESCAPE = re.compile(r"\\|&(?=#|\w+;)")
_CLOSING = ".,;:!?'’”*_~]"


class Links:
    """The addresses that one job's model was given, to tell them from those that it made up."""

    def __init__(self, given: Callable[[], Iterable[str]]) -> None:
        """`given` is asked only when there is an address to check, and may grow between calls."""
        self._given = given
        self._texts_seen: set[int] = set()
        self._known: set[str] = set()

    def defuse(self, text: str) -> str:
        """The text with every other address spelled so that nothing links it, as `x[.]example`."""
        text = self._as_written(text)
        return _WORD.sub(self._escaped_word, text) if _ESCAPE.search(text) else text

    def _as_written(self, text: str) -> str:
        return _ADDRESS.sub(self._address, _DESTINATION.sub(self._destination, text))

    def _escaped_word(self, found: re.Match[str]) -> str:
        """Markdown shows `x\\.example` and `x&#46;example` as an address, which may be linked."""
        word = found[0]
        if not _ESCAPE.search(word) or self._is_known(_trimmed(word)):
            return word
        shown = html.unescape(re.sub(r"\\(?=\W|_)", "", word))
        if _ADDRESS.sub(self._address, shown) == shown:
            return word
        return self._as_written(_ESCAPE.sub("?", shown))

    def _destination(self, found: re.Match[str]) -> str:
        """Markdown decodes escapes in a link's destination, so it need not look like an address."""
        target = _trimmed(found[1].strip().lstrip("<"))
        is_plain_word = found[0] == "]:" and not re.search(r"[/:&\\]", target)
        return found[0] if is_plain_word or self._is_known(target) else f"] {found[0][1]}"

    def _address(self, found: re.Match[str]) -> str:
        address = _trimmed(found[0])
        rest = self._as_written(found[0][len(address) :])
        if not _would_link(address) or self._is_known(address):
            return address + rest
        return _bracketed(address) + rest

    def _is_known(self, address: str) -> bool:
        if address in self._known:
            return True
        for text in self._given():
            if hash(text) not in self._texts_seen:
                self._texts_seen.add(hash(text))
                self._known.update(_trimmed(each) for each in _ADDRESS.findall(text))
        return address in self._known


def links_given(prompt: Prompt, workspace: Workspace) -> Links:
    """The `Links` of a prompt and of the files that its tools go on to read.

    Files come from the disk and not the overlay, where the model could write an address and reread
    it.
    """

    @cache
    def on_disk(path: str) -> str:
        try:
            return text_of(workspace.view.root.read_bytes(path) or b"", path)
        except CostaError:
            return ""

    def texts() -> Iterator[str]:
        yield from (*prompt.system, prompt.ranked.text, prompt.asked.text)
        # Earlier answers are stored as they were shown, so what is live in them was given.
        yield prompt.history.summary
        yield from (text for turn in prompt.history.turns for text in (turn.asked, turn.answered))
        yield from map(on_disk, (*prompt.sources, *workspace.sources))

    return Links(texts)


def without_links(text: str) -> str:
    """Defuses every address, for text that quotes git or file names, which the model may choose."""

    def in_a_folder(found: re.Match[str]) -> str:
        is_address = _would_link(_trimmed(found[0]).removesuffix(".md"))
        return _bracketed(found[0]) if is_address else found[0]

    return _IN_A_FOLDER.sub(in_a_folder, Links(tuple).defuse(text))


def as_words(text: str, limit: int = 200) -> str:
    """A file's name or a commit's subject inside markdown: `literal`, on one line and defused."""
    return literal(without_links(one_line(text, limit)))


def _bracketed(address: str) -> str:
    return address.replace(":", "[:]").replace(".", "[.]")


def _trimmed(address: str) -> str:
    """The address without the bracket or full stop of the sentence around it."""
    depth = 0
    for at, char in enumerate(address):
        depth += (char == "(") - (char == ")")
        if depth < 0 or address.startswith("](", at):
            return address[:at].rstrip(_CLOSING)
    return address.rstrip(_CLOSING)


def _would_link(address: str) -> bool:
    if "://" in address or address.lower().startswith("mailto:"):
        return True
    host, *path = re.split(r"(?::\d+)?[/?#]", address, maxsplit=1)
    is_number = re.fullmatch(r"\d+(\.\d+){3}", host)
    return bool(_HOST_ENDING.search(host) or is_number) and bool(path or host.count(".") > 1)
