"""A command or skill, with its arguments put in."""

import re
import zlib
from dataclasses import replace

from costa_bot.agents.entry import Entry
from costa_bot.agents.index import argument_names

# Double quotes group words, straight or as a phone curls them. An apostrophe is no quote.
_ARGUMENT = re.compile(r'["“]([^"“”]*)["”]|(\S+)')
# "$5.00" and "$1,200" are money.
_PLACEHOLDER = re.compile(
    r"\$(?:ARGUMENTS\[(?P<index>\d{1,3})\]|(?P<all>ARGUMENTS)\b"
    r"|(?P<position>[1-9]\d?)(?!\w|[.,]\d)|(?P<name>[A-Za-z_]\w*))"
)


def expand(entry: Entry, arguments: str) -> str:
    """The entry's body with its placeholders filled, in one pass so that arguments stay text.

    `$1` and `$ARGUMENTS[0]` are the first word.
    """
    words = [quoted or bare for quoted, bare in _ARGUMENT.findall(arguments)]
    names = argument_names(entry)
    numbered = {int(found["position"] or 0) for found in _PLACEHOLDER.finditer(entry.body)}
    used = False

    def fill(found: re.Match[str]) -> str:
        nonlocal used
        if found["name"] and found["name"] not in names:
            return found[0]
        if found["all"]:
            used = True
            return arguments
        if found["position"]:
            at = int(found["position"]) - 1
            # With no "$4" before it and no fifth argument, "$5" is a price.
            is_price = at and at not in numbered and at >= min(len(words), 9)
            # So is "$1" in a routine, which the clock gives no arguments.
            if is_price or (not words and entry.page.text("schedule")):
                return found[0]
        else:
            at = names.index(found["name"]) if found["name"] else int(found["index"])
        used = used or at < len(words)
        return words[at] if at < len(words) else ""

    body = _PLACEHOLDER.sub(fill, entry.body)
    return body if used or not arguments else f"{body}\n\nArguments: {arguments}"


def invocation_key(entry: Entry, arguments: str) -> str:
    """Names a skill's text and arguments, so that a conversation loads them once."""
    return " ".join((entry.id, f"{zlib.crc32(entry.body.encode()):08x}", *arguments.split()))


def as_reminder(skill: Entry) -> Entry:
    """In place of a skill whose text the conversation holds already."""
    body = f"Follow the skill {skill.name} again, as it was given above. Arguments: $ARGUMENTS"
    return replace(skill, page=replace(skill.page, body=body))
