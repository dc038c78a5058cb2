"""Keeping other people's words, file names and git's messages from being read as markdown.

`literal` is for a value in a sentence, `as_code` for one that may be copied, and `fenced` for a
block. `escape_outside_code` is for a finished message, such as an error's.
"""

import re

_MARK = re.compile(r"[\\`*~]|(?<![^\W_])_|_(?![^\W_])|\](?=[(\[:])")
_LINE_BREAK = re.compile(r"\s*[\r\n]\s*")
_ESCAPE = r"\\[\\`*~_\]]"
_CODE = r"(?<!`)(?P<ticks>`++)[^\r\n]+?(?<!`)(?P=ticks)(?!`)"
# Code as COSTA writes it. Any other backtick is somebody's own, and must not pair with ours.
_OUR_CODE = (
    r"(?<![^\s(])`(?!\s)"  # It starts a word,
    r"(?:(?!\]\()[^`\r\n])++"  # holds no link,
    r"(?<!\s)`(?![\w`])"  # ends a word,
    r"(?![^“”\r\n]*”)"  # and is not in a quotation.
)


def literal(text: str) -> str:
    """Somebody's words inside our markdown, where they must not become a link or emphasis."""
    return _MARK.sub(r"\\\g<0>", text)


def as_code(text: str) -> str:
    """A code span that nothing in the text can close. It adds no backslash to be copied."""
    text = _LINE_BREAK.sub(" ", text)
    ticks = "`" * (_most_backticks(text) + 1)
    pad = " " if text != text.strip("` ") else ""
    return f"{ticks}{pad}{text}{pad}{ticks}"


def fenced(text: str, language: str = "") -> str:
    """A code block that nothing in the text can close."""
    fence = "`" * max(3, _most_backticks(text) + 1)
    return f"{fence}{language}\n{text.rstrip()}\n{fence}"


def escape_outside_code(message: str) -> str:
    """An error or a finding as markdown, whatever names and values it quotes.

    Its commands, lines and `-` lists are kept, and what is already escaped is not escaped again.
    """
    kept_or_mark = f"(?P<kept>{_ESCAPE}|{_OUR_CODE})|{_MARK.pattern}"
    return re.sub(kept_or_mark, lambda found: found["kept"] or f"\\{found[0]}", message)


def unescaped(message: str) -> str:
    """Without the backslashes that escaping added, for where markdown is not rendered."""
    return re.sub(f"{_ESCAPE}|{_CODE}", lambda found: found[0].removeprefix("\\"), message)


def _most_backticks(text: str) -> int:
    return max(map(len, re.findall("`+", text)), default=0)
