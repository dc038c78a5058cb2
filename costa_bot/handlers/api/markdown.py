"""Markdown made safe for Slack, and cut to its limits."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

from markdown_it import MarkdownIt
from markdown_it.token import Token

from costa_bot.root.text import lines_of

_PARSER = MarkdownIt("commonmark").enable("table").disable("inline")
_INLINE = MarkdownIt("commonmark", {"html": False})
_MRKDWN = {"strong_open": "*", "strong_close": "*", "em_open": "_", "em_close": "_"}
_MRKDWN |= {"link_close": ">", "softbreak": "\n", "hardbreak": "\n"}
# A mention, a channel ping or a labelled link, in Slack's own syntax.
_SLACK_TOKEN = re.compile(r"<(?=[!@#]|[A-Za-z][A-Za-z0-9+.-]{0,30}:|[^\s<>|]{1,500}\|)")
_BULLET = re.compile("^- ", re.MULTILINE)
_HEADING = re.compile("^#{1,6} ", re.MULTILINE)
_WOULD_STYLE = re.compile(
    r"""
      (?<!\w) \\([*_~]) \S.* \1 (?!\w)  # starts a word, and the same mark ends one
    | (?<!\S) \*\* [^*]* \\\*           # an asterisk inside bold
    | \\`.*` | `.*\\`                   # code starts and ends anywhere
    """,
    re.VERBOSE,
)
_FENCE_ROOM = 200


@dataclass(frozen=True)
class Piece:
    text: str
    blocks: int
    """Slack may make a block of each heading, rule, table or paragraph."""


def escape(text: str) -> str:
    """For `text` and mrkdwn fields."""
    return text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")


def disarm(markdown: str) -> str:
    """For `markdown` blocks, where `<!here>` is live too, and `>` and `&` must stay as they are."""
    return _SLACK_TOKEN.sub("&lt;", markdown)


def mrkdwn(markdown: str) -> str:
    """For views, which take no `markdown` blocks. Lines stay as they are."""

    def spell(token: Token) -> str:
        match token.type:
            case "link_open":
                return f"<{escape(str(token.attrs['href'])).replace('|', '%7C')}|"
            case "code_inline":
                return f"`{escape(token.content)}`"
        return _MRKDWN.get(token.type) or escape(token.content)

    return "".join(map(spell, _INLINE.parseInline(_BULLET.sub("• ", markdown))[0].children or ()))


def survives_as_mrkdwn(markdown: str) -> bool:
    """mrkdwn has no backslash escape, so an escaped mark could start or end a style there."""
    return not _WOULD_STYLE.search(markdown)


def unstyled(markdown: str) -> str:
    """The words alone, for a notification."""
    tokens = _INLINE.parseInline(_HEADING.sub("", markdown))[0].children or ()
    return "".join(map(_words, tokens))


def plain_text(markdown: str) -> str:
    """For a view's text that would not survive as mrkdwn. A link's address follows its label."""
    pieces, address = [], ""
    for token in _INLINE.parseInline(_BULLET.sub("• ", markdown))[0].children or ():
        address = str(token.attrs["href"]) if token.type == "link_open" else address
        pieces.append(f" ({address})" if token.type == "link_close" else _words(token))
    return escape("".join(pieces))


def split(markdown: str, chars: int, blocks: int) -> list[Piece]:
    """Cuts between blocks. A code block that is too long is closed and opened again."""
    pieces: list[Piece] = []
    for block in _blocks(markdown, chars):
        last = pieces[-1] if pieces else None
        if last and len(last.text) + len(block) <= chars and last.blocks < blocks:
            pieces[-1] = Piece(last.text + block, last.blocks + 1)
        else:
            pieces.append(Piece(block, 1))
    return [Piece(each.text.strip("\n"), each.blocks) for each in pieces if each.text.strip()]


def cut(text: str, chars: int) -> Iterator[str]:
    """Plain text in parts that join up to it, cut at a line end or a space where there is one."""
    start = 0
    while len(text) - start > chars:
        window = text[start : start + chars]
        ends = (window.rfind(mark, chars // 2) + 1 for mark in ("\n", " "))
        length = next(filter(None, ends), chars)
        yield window[:length]
        start += length
    yield text[start:]


def _words(token: Token) -> str:
    return "\n" if token.type.endswith("break") else token.content


def _blocks(markdown: str, chars: int) -> Iterator[str]:
    lines = lines_of(markdown)
    top = {
        token.map[0]: token for token in _PARSER.parse(markdown) if token.map and not token.level
    }
    for start, end in pairwise(sorted({0, *top, len(lines)})):
        block = "".join(lines[start:end])
        token = top.get(start)
        if len(block) <= chars:
            yield block
        elif token and token.map and token.type == "fence" and len(lines[start]) * 2 < _FENCE_ROOM:
            for part in cut(token.content, chars - _FENCE_ROOM):
                code = part.removesuffix("\n")
                yield f"{token.markup}{token.info}\n{code}\n{token.markup}\n"
            yield from cut("".join(lines[token.map[1] : end]), chars)
        else:
            yield from cut(block, chars)
