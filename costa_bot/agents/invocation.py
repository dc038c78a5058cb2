"""A command or skill, with its arguments put in."""

import re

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
    """`$1` and `$ARGUMENTS[0]` are the first word. One pass, so arguments stay text."""
    words = [quoted or bare for quoted, bare in _ARGUMENT.findall(arguments)]
    names = argument_names(entry)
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
            # Past the last argument, "$50" is far likelier a price than a placeholder.
            if at >= max(len(words), 9):
                return found[0]
        else:
            at = names.index(found["name"]) if found["name"] else int(found["index"])
        used = True
        return words[at] if at < len(words) else ""

    body = _PLACEHOLDER.sub(fill, entry.body)
    return body if used or not arguments else f"{body}\n\nArguments: {arguments}"


def invocation_key(entry: Entry, arguments: str) -> str:
    """The same key loads once in a conversation."""
    return " ".join((entry.id, *arguments.split()))
