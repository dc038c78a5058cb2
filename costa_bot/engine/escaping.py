"""Keeping a file's name, a front matter value or git's words from being read as markdown.

`literal` escapes one value. These are for a value in a code span, and for a finished sentence.
"""

import re

from costa_bot.root.text import literal

_LINE_BREAK = re.compile(r"\s*[\r\n]\s*")
# What `literal` adds, and a code span. Markdown makes no link or emphasis inside either.
_ESCAPE_OR_CODE = re.compile(r"(\\[\\`*~_\]]|(?<!`)`[^`]+`(?!`))")


def as_code(text: str) -> str:
    """A code span that nothing in the text can close."""
    text = _LINE_BREAK.sub(" ", text)
    ticks = "`" * (1 + max(map(len, re.findall("`+", text)), default=0))
    pad = " " if text != text.strip("` ") else ""
    return f"{ticks}{pad}{text}{pad}{ticks}"


def escape_outside_code(sentence: str) -> str:
    """An error or a finding as one line of markdown, whatever names and values it quotes.

    Its commands stay code, and what is already escaped is not escaped again.
    """
    parts = _ESCAPE_OR_CODE.split(_LINE_BREAK.sub(" ", sentence))
    return "".join(part if n % 2 else literal(part) for n, part in enumerate(parts))


def unescaped(sentence: str) -> str:
    """Without the backslashes that `literal` added to it, for `--json`."""
    return _ESCAPE_OR_CODE.sub(lambda found: found[0].removeprefix("\\"), sentence)
