"""A selection in words, for `preview` and `why`."""

from collections.abc import Sequence

from costa_bot.assistant.receipt import EntryLine

_GROUPS = {"body": "Given whole", "index": "Listed only", "omitted": "Left out"}


def entry_lists(lines: Sequence[EntryLine], most: int | None = None) -> list[str]:
    """One markdown list for each way of being shown."""
    lists = []
    for shown, title in _GROUPS.items():
        group = [line for line in lines if line.shown == shown]
        items = [_item(line) for line in group[:most]]
        if len(group) > len(items):
            items.append(f"- and {len(group) - len(items)} more, which `--full` lists")
        if items:
            lists.append("\n".join([f"**{title}**", *items]))
    return lists


def _item(line: EntryLine) -> str:
    score = f", score {line.score:.2f}" if line.score else ""
    return f"- `{line.id}` ({line.delivery}, {line.bytes:,} bytes{score}): {line.reason}"
