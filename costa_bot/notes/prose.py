"""A markdown file's own lines, as opposed to its front matter, code and comments."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from costa_bot.root import front_matter
from costa_bot.root.text import lines_of

_HEADING = re.compile(r" {0,3}(#{1,6})[^\S\r\n]+(.*)")
_ANY_HEADING = re.compile(r"^#{1,6}[ \t]+(.+)", re.MULTILINE)
# A fenced block, which may run to the end of the text, or inline code.
_CODE = (
    r"(?<![^\r\n])[ \t>]*+(?P<fence>`{3,}+|~{3,}+)[^`\r\n]*+[\r\n]"
    r".*?(?:(?<![^\r\n])[ \t>]*+(?P=fence)|\Z)"
    r"|`[^`\r\n]++`"
)
_HIDDEN_OR_CODE = re.compile(rf"{_CODE}|(?P<comment><!--|%%)", re.DOTALL)
_CODE_OR_IN_COMMENT_MARK = re.compile(rf"{_CODE}|(?<=<)(?=!--)|(?<=%)(?=%)", re.DOTALL)
_BEFORE_FENCE = re.compile(r"(?<![^\r\n])([ \t>]*+)(?=```|~~~)")
_CLOSERS = {"<!--": "-->", "%%": "%%"}


@dataclass(frozen=True)
class Heading:
    index: int
    level: int
    title: str


def prose_lines(text: str) -> list[str]:
    """The text's lines, with front matter, code blocks and comments turned to spaces.

    Every line and column stays where it is in the file.
    """
    pieces, end = [], 0
    for start, stop in _hidden(text):
        pieces += [text[end:start], re.sub(r"[^\r\n]", " ", text[start:stop])]
        end = stop
    # Text pasted from a web page has spaces that do not break.
    return lines_of("".join([*pieces, text[end:]]).replace("\xa0", " "))


def heading_of(index: int, line: str) -> Heading | None:
    found = _HEADING.match(line)
    return Heading(index, len(found[1]), found[2].strip()) if found else None


def headings(text: str) -> list[Heading]:
    return [h for index, line in enumerate(prose_lines(text)) if (h := heading_of(index, line))]


def heading_titles(text: str) -> list[str]:
    """Every heading's title, in code and comments too. It is much quicker than `headings`."""
    return _ANY_HEADING.findall(text)


def hiding_nothing(words: str) -> str:
    """The words, with each mark escaped that would make a comment or code of the lines below."""
    escaped = _without_comments(words)
    # Slack closes a code block at the end of a line, where markdown does not.
    is_left_open = prose_lines(f"above\n{escaped}\nbelow")[-1].isspace()
    return _without_comments(_BEFORE_FENCE.sub(r"\1\\", words)) if is_left_open else escaped


def inserted(text: str, index: int, more: str) -> str:
    """Whole lines put before line `index`, which counts from 0, in the file's own line ends."""
    lines = lines_of(text)
    before, found = "".join(lines[:index]), re.search(r"\r\n|\r|\n", text)
    gap = "\n" if before and not before.endswith(("\r", "\n")) else ""
    new = re.sub(r"\r?\n", found[0] if found else "\n", f"{gap}{more}\n")
    return before + new + "".join(lines[index:])


def end_of_words(text: str, start: int, stop: int | None) -> int:
    """The index after the last line between the two that is not blank."""
    lines = lines_of(text)[:stop]
    return next((i + 1 for i in range(len(lines) - 1, start - 1, -1) if lines[i].strip()), start)


def _without_comments(words: str) -> str:
    return _CODE_OR_IN_COMMENT_MARK.sub(lambda found: found[0] or "\\", words)


def _hidden(text: str) -> Iterator[tuple[int, int]]:
    """The spans of the front matter, code blocks and comments."""
    position = front_matter.body_offset(text)
    yield 0, position
    # An opener that is never closed is ordinary text. Knowing the last closer keeps this linear.
    last = {opener: text.rfind(closer) for opener, closer in _CLOSERS.items()}
    while found := _HIDDEN_OR_CODE.search(text, position):
        position = found.end()
        if (opener := found["comment"]) and last[opener] >= position:
            position = text.index(_CLOSERS[opener], position) + len(_CLOSERS[opener])
            yield found.start(), position
        elif found["fence"]:
            yield found.span()
