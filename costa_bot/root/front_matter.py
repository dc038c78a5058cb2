"""Front matter as people really write it, which is often not valid YAML.

Each key keeps its raw text and is interpreted only when asked for. So one odd value, such as
`globs: **/*`, cannot spoil the others, `1:1` stays text, and an alias is never expanded.
"""

import json
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import cast

import frontmatter
import yaml
from frontmatter.default_handlers import YAMLHandler

from costa_bot.root.text import lines_of, with_line_ends

MAX_CHARS = 64 * 1024

_OPENING = re.compile(r"\A\s*-{3,}[ \t]*(?:\r\n|\r|\n)")
_CLOSING = re.compile(r"(?<![^\r\n])(?:-{3,}|\.{3})[ \t]*(?:\r\n|\r|\n|\Z)")
_KEY = re.compile(r"""["']?(\w[\w-]*(?: [\w-]+){0,2})["']?[ \t]*:(?!//)""")
_PRIVATE = re.compile(r"""(?im)(?:^|[\r{,])[ \t]*["']?private["']?[ \t]*[:=]+\s*["']?(\w+)""")
_COMMENT = re.compile(r"(?:^|\s)#\s.*")
_ITEM = re.compile(r"(?:\{[^{}]*\}|\[\[[^\[\]]*\]\]|[^,\n])+")
_YES = {"true", "yes", "y", "on", "1"}
_NO = {"false", "no", "n", "off", "0"}


@dataclass(frozen=True)
class Page:
    """A markdown file. Keys are looked up whatever their case, hyphens or underscores."""

    fields: Mapping[str, str]
    body: str

    def text(self, key: str) -> str:
        raw = self.fields.get(_plain(key), "").strip()
        if raw.startswith(('"', "'", "|", ">")) and isinstance(value := _yaml(raw), str):
            return value.strip()
        return "" if raw in ("null", "~") else " ".join(_COMMENT.sub("", raw).split())

    def items(self, key: str) -> tuple[str, ...]:
        """A YAML list, or values separated by commas."""
        raw = self.fields.get(_plain(key), "").strip()
        if raw.startswith("- "):
            found = [_COMMENT.sub("", line).strip().removeprefix("- ") for line in raw.split("\n")]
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
            for key, span in _spans(lines).items()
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


def marks_private(text: str) -> bool:
    """Errs towards private: the block need not be closed or valid, and only a "no" is a no."""
    opening = _OPENING.match(text)
    if not opening:
        return False
    closing = _CLOSING.search(text, opening.end())
    block = text[opening.end() : closing.start() if closing else None]
    return any(word.casefold() not in _NO | {"null"} for word in _PRIVATE.findall(block))


def compose(fields: Mapping[str, str | Sequence[str] | None], body: str) -> str:
    """A new file. Empty fields are left out."""
    lines = "".join(f"{key}: {_literal(value)}\n" for key, value in fields.items() if value)
    return (f"---\n{lines}---\n\n" if lines else "") + body.strip("\n") + "\n"


def patch(text: str, key: str, value: str | Sequence[str] | None) -> str:
    """Sets one key, or removes it for None, and keeps every other byte."""
    line = "" if value is None else with_line_ends(f"{key}: {_literal(value)}\n", text)
    block = _block(text)
    if block is None:
        rule = with_line_ends("---\n", text)
        return f"{rule}{line}{rule}{text}" if line else text
    lines = lines_of(text[block.start : block.end])
    lines[_spans(lines).get(_plain(key), slice(len(lines), None))] = [line]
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


def _spans(lines: Sequence[str]) -> dict[str, slice]:
    """The lines that hold each key's value."""
    spans: dict[str, slice] = {}
    key, start, margin = "", 0, 0
    for number, line in enumerate(lines):
        if not line.strip() or line.startswith("#"):
            continue
        if not key:
            margin = len(line) - len(line.lstrip())
        if match := _KEY.match(line.removeprefix(line[:margin] if line[:margin].isspace() else "")):
            key, start = _plain(match[1]), number
        spans[key] = slice(start, number + 1)
    return spans


def _plain(key: str) -> str:
    return re.sub(r"[-_ ]", "", key.casefold())


def _yaml(raw: str) -> object:
    try:
        return yaml.load(raw, Loader=yaml.BaseLoader)
    except yaml.YAMLError:
        return None


def _literal(value: str | Sequence[str]) -> str:
    """YAML on one line, quoted unless it is a word or a date."""
    if not isinstance(value, str):
        return json.dumps(list(value))
    if re.fullmatch(r"[a-z][a-z-]*|\d{4}-\d\d-\d\d", value) and value != "null":
        return value
    return yaml.dump(value, default_style='"', allow_unicode=True, width=MAX_CHARS).strip()
