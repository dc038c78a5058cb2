"""CSV, whatever its separator, as rows of cells between bars."""

import csv
from collections import Counter
from contextlib import suppress
from itertools import islice

from costa_bot.root.text import decode, lines_of

SEPARATORS = (",", ";", "\t", "|")
SAMPLE_ROWS = 100


def text_of(data: bytes, name: str) -> str:
    text = decode(data, name)
    lines = lines_of(text)
    separator = max(SEPARATORS, key=lambda each: _evenness(lines, each))
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True)
    shown: list[str] = []
    try:
        for row in reader:
            cells = [" ".join(cell.split()).replace("|", "\\|") for cell in row]
            shown.append(" | ".join(cells).strip() if any(cells) else "")
            shown += [""] * (reader.line_num - len(shown))
    except csv.Error:
        # A stray quotation mark would swallow the rows after it, so they stay as they are.
        shown += [line.rstrip("\r\n") for line in lines[len(shown) :]]
    return "".join(f"{line}\n" for line in shown)


def header(lines: list[str]) -> int | None:
    """The index of the line that names the columns: titles and notes above it fill fewer."""
    filled = [
        sum(bool(cell.strip(" |\n")) for cell in line.split(" | ")) for line in lines[:SAMPLE_ROWS]
    ]
    widest = max(filled, default=0)
    return next((n for n, cells in enumerate(filled) if cells > 1 and 2 * cells > widest), None)


def _evenness(lines: list[str], separator: str) -> tuple[int, int]:
    """How many rows agree on a width, and that width. `csv.Sniffer` fails on a title row."""
    widths: Counter[int] = Counter()
    with suppress(csv.Error):
        rows = csv.reader(lines, delimiter=separator, skipinitialspace=True)
        widths.update(len(row) for row in islice(rows, SAMPLE_ROWS) if len(row) > 1)
    return max(((rows, width) for width, rows in widths.items()), default=(0, 0))
