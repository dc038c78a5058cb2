"""CSV, whatever its separator, as rows of cells between bars."""

import csv
import re
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from itertools import islice
from typing import TYPE_CHECKING

from costa_bot.root.text import decode, lines_of

if TYPE_CHECKING:
    from _csv import Reader

SEPARATORS = (",", ";", "\t", "|")
SAMPLE_ROWS = 100

_EXCEL_HINT = re.compile(r"sep=([,;|\t])\s*")


def text_of(data: bytes, name: str) -> str:
    lines = lines_of(decode(data, name))
    if lines and (declared := _EXCEL_HINT.fullmatch(lines[0])):
        separator, lines[0] = declared[1], "\n"
    else:
        separator = max(SEPARATORS, key=lambda each: _evenness(lines, each))
    shown: list[str] = []
    with suppress(csv.Error):
        reader = _reader(lines, separator)
        for row in reader:
            shown.append(_with_bars(row))
            shown += [""] * (reader.line_num - len(shown))
    # A stray quotation mark would swallow the rows after it, so from there each line is a row.
    shown += [_row_of_one_line(line, separator) for line in lines[len(shown) :]]
    return "".join(f"{line}\n" for line in shown)


def header(lines: Sequence[str]) -> int | None:
    """The index of the line that names the columns: titles and notes above it fill fewer."""
    filled = [
        sum(bool(cell.strip(" |\n")) for cell in line.split(" | ")) for line in lines[:SAMPLE_ROWS]
    ]
    widest = max(filled, default=0)
    return next((n for n, cells in enumerate(filled) if cells > 1 and 2 * cells > widest), None)


def _reader(lines: Sequence[str], separator: str) -> "Reader":
    return csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True)


def _row_of_one_line(line: str, separator: str) -> str:
    try:
        return _with_bars(next(_reader([line], separator)))
    except csv.Error:
        return line.rstrip()


def _with_bars(row: list[str]) -> str:
    cells = [" ".join(cell.split()).replace("|", "\\|") for cell in row]
    while cells and not cells[-1]:
        cells.pop()
    return " | ".join(cells).strip()


def _evenness(lines: list[str], separator: str) -> tuple[int, int]:
    """How many rows agree on a width, and that width. `csv.Sniffer` fails on a title row."""
    widths: Counter[int] = Counter()
    with suppress(csv.Error):
        rows = csv.reader(lines, delimiter=separator, skipinitialspace=True)
        widths.update(len(row) for row in islice(rows, SAMPLE_ROWS) if len(row) > 1)
    return max(((rows, width) for width, rows in widths.items()), default=(0, 0))
