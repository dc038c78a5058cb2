"""Front matter as people really write it, which is often not valid YAML.

Each key keeps its raw text and is interpreted only when asked for. So one odd value, such as
`globs: **/*`, cannot spoil the others, `1:1` stays text, and an alias is never expanded.
"""

import re
import sys
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import cast

import frontmatter
import yaml
from frontmatter.default_handlers import YAMLHandler

from costa_bot.errors import CostaError
from costa_bot.root.private_mark import bytes_mark_private as bytes_mark_private
from costa_bot.root.private_mark import marks_private as marks_private
from costa_bot.root.text import lines_of, with_line_ends

MAX_CHARS = 64 * 1024

# The lines of dashes around the block. YAML also lets three dots close it.
_OPENING = re.compile(r"\A[\s\ufeff]*-{3,}[ \t]*(?:\r\n|\r|\n)")
_CLOSING = re.compile(r"(?<![^\r\n])(?:-{3,}|\.{3})[ \t]*(?:\r\n|\r|\n|\Z)")
# Up to three words, perhaps quoted, and a colon that does not start an address.
_KEY = re.compile(r"""["']?([$@]?\w[\w./-]*(?: [\w-]+){0,2})["']?[ \t]*:(?!//)""")
# Too loose to tell front matter from prose, but it ends the value above it.
_ODD_KEY = re.compile(r"(?!-\s)([^\s:][^:]*):(?=\s|$)")
_COMMENT = re.compile(r"(?:^|\s)#\s.*")
# One item of a list with commas. A comma in `{a,b}` or `[[a, b]]` is the item's own.
_ITEM = re.compile(r"(?:\{[^{}]*\}|\[\[[^\[\]]*\]\]|[^,\n])+")
_YES = {"true", "yes", "y", "on", "1"}
_NO = {"false", "no", "n", "off", "0"}


@dataclass(frozen=True)
class Page:
    """A markdown file. Keys are looked up whatever their case, hyphens or underscores."""

    fields: Mapping[str, str]
    body: str

    def text(self, key: str) -> str:
        if not (raw := self.fields.get(_bare_key(key), "").strip()):
            return ""
        if raw.startswith(('"', "'", "|", ">")) and isinstance(value := _yaml(raw), str):
            return value.strip()
        return "" if raw in ("null", "~", "[]") else " ".join(_COMMENT.sub("", raw).split())

    def items(self, key: str) -> tuple[str, ...]:
        """A YAML list, or values separated by commas."""
        if not (raw := self.fields.get(_bare_key(key), "").strip()):
            return ()
        if raw.startswith("- "):
            found = [_COMMENT.sub("", line).strip().removeprefix("- ") for line in raw.split("\n")]
        elif raw.startswith(('["', "['")) and isinstance(listed := _yaml(raw), list):
            return tuple(each.strip() for each in listed if isinstance(each, str) and each.strip())
        else:
            text = self.text(key)
            bracketed = re.fullmatch(r"\[(?!\[)(.*)\]", text)
            found = _ITEM.findall(bracketed[1] if bracketed else text)
        return tuple(item for each in found if (item := each.strip().strip("\"'")))

    def flag(self, key: str) -> bool | None:
        """None when the key is absent or says neither yes nor no."""
        word = self.text(key).casefold().partition(" ")[0]
        return True if word in _YES else False if word in _NO else None


class _LenientHandler(YAMLHandler):
    def split(self, text: str) -> tuple[str, str]:
        block = _block(text)
        if block is None:
            raise ValueError("no front matter")
        return text[block.start : block.end], text[block.body :]

    def load(self, fm: str, **kwargs: object) -> dict[str, str]:
        lines = lines_of(fm)
        return {
            key: "\n".join(line.rstrip() for line in lines[span]).partition(":")[2]
            for key, span in _spans(lines)
        }


def parse(text: str) -> Page:
    fields, body = frontmatter.parse(text, handler=_LenientHandler())
    return Page(cast(dict[str, str], fields), body)


def body_offset(text: str) -> int:
    """Where the body starts: 0 with no front matter."""
    block = _block(text)
    return block.body if block else 0


def is_unclosed(text: str) -> bool:
    """Whether the text starts like front matter, which never ends or is over the size limit."""
    opening = _OPENING.match(text)
    return bool(opening and _KEY.match(text, opening.end()) and not _block(text))


def compose(fields: Mapping[str, str | Sequence[str] | None], body: str) -> str:
    """A new file. Empty fields are left out."""
    lines = "".join(f"{key}: {_as_yaml(value)}\n" for key, value in fields.items() if value)
    return (f"---\n{lines}---\n\n" if lines else "") + body.strip("\n") + "\n"


def patch(text: str, key: str, value: str | Sequence[str] | None) -> str:
    """Sets one key, or removes it for None, and keeps every other byte."""
    line = "" if value is None else with_line_ends(f"{key}: {_as_yaml(value)}\n", text)
    block = _block(text)
    if block is None:
        if not line:
            return text
        # A new block above would hide the broken one, and its `private` with it.
        if is_unclosed(text) or (
            marks_private(text) and re.match(r"[\s\ufeff]*(---|\+\+\+|<{7})", text)
        ):
            raise CostaError(
                f"`{key}` cannot be set, because the file's front matter is broken or over "
                f"{MAX_CHARS >> 10} KB. Put it between two lines of `---`."
            )
        rule = with_line_ends("---\n", text)
        return f"{rule}{line}{rule}{text}"
    lines = lines_of(text[block.start : block.end])
    if line:
        line = _margin(lines) + line
    spans = [span for name, span in _spans(lines) if name == _bare_key(key)]
    for span in reversed(spans or [slice(len(lines), None)]):
        lines[span], line = [line], ""
    return text[: block.start] + "".join(lines) + text[block.end :]


@dataclass(frozen=True)
class _Block:
    start: int
    end: int
    body: int


def _block(text: str) -> _Block | None:
    opening = _OPENING.match(text)
    closing = opening and _CLOSING.search(text, opening.end(), MAX_CHARS)
    if not opening or not closing:
        return None
    lines = [line for line in lines_of(text[opening.end() : closing.start()]) if line.strip()]
    first = next((line for line in lines if not line.startswith("#")), "")
    # Otherwise the dashes are horizontal rules, and what is between them is the owner's text.
    if lines and not _KEY.match(first.lstrip()):
        return None
    return _Block(opening.end(), closing.start(), closing.end())


def _spans(lines: Sequence[str]) -> list[tuple[str, slice]]:
    """Each key, and the lines that hold its value."""
    spans: list[tuple[str, slice]] = []
    margin = _margin(lines)
    for number, indented in enumerate(lines):
        line = indented.removeprefix(margin)
        if not line.strip() or line.startswith("#"):
            continue
        if match := _KEY.match(line) or _ODD_KEY.match(line):
            spans.append((_bare_key(match[1]), slice(number, number + 1)))
        elif spans:
            key, span = spans[-1]
            spans[-1] = (key, slice(span.start, number + 1))
    return spans


def _margin(lines: Sequence[str]) -> str:
    first = next((line for line in lines if line.strip() and not line.startswith("#")), "")
    return first.removesuffix(first.lstrip())


@lru_cache(maxsize=1024)
def _bare_key(key: str) -> str:
    return re.sub(r"[-_ ]", "", key.casefold())


@lru_cache(maxsize=1024)
def _yaml(raw: str) -> object:
    try:
        return yaml.load(raw, Loader=yaml.BaseLoader)
    except (yaml.YAMLError, RecursionError, ValueError, OverflowError):
        return None


def _as_yaml(value: str | Sequence[str]) -> str:
    """YAML on one line, quoted unless it is a word or a date."""
    if not isinstance(value, str):
        return f"[{', '.join(map(_quoted, value))}]"
    if re.fullmatch(r"[a-z][a-z-]*|\d{4}-\d\d-\d\d", value) and value != "null":
        return value
    return _quoted(value)


def _quoted(value: str) -> str:
    return yaml.dump(value, default_style='"', allow_unicode=True, width=sys.maxsize).strip()
