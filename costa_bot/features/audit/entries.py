"""A selection in words, for `preview` and `why`."""

from collections.abc import Sequence

from costa_bot.agents.loader import PACKAGED
from costa_bot.engine.links import as_words
from costa_bot.engine.receipt import EntryLine
from costa_bot.root.markdown import as_code
from costa_bot.root.text import count

_COMMANDS = f"{PACKAGED}/commands/"
_GROUPS = {"body": "Given whole", "index": "Listed only", "omitted": "Left out"}


def entry_lists(lines: Sequence[EntryLine], most: int | None = None) -> list[str]:
    """One markdown list for each way of being shown."""
    lists = []
    for shown, title in _GROUPS.items():
        group = [line for line in lines if line.shown == shown]
        commands = [line for line in group if shown == "omitted" and line.id.startswith(_COMMANDS)]
        group = [line for line in group if line not in commands]
        items = [_item(line) for line in group[:most]]
        if len(group) > len(items):
            items.append(f"- and {len(group) - len(items)} more")
        if commands:
            items.append(f"- {count(len(commands), 'built-in command')}, which run only by name")
        if items:
            lists.append("\n".join([f"**{title}**", *items]))
    return lists


def _item(line: EntryLine) -> str:
    score = f", score {line.score:.2f}" if line.score else ""
    facts = f"{line.delivery}, {line.bytes:,} bytes{score}"
    return f"- {as_code(line.id)} ({facts}): {as_words(line.reason, 1_000)}"
