"""When a note is from. A clone or a sync resets the times of files, so only its words can say."""

import re
from collections.abc import Iterable
from contextlib import suppress
from datetime import UTC, date, datetime, time
from functools import lru_cache

from costa_bot.dates.spelling import DAY_OF_MONTH, MONTH, MONTHS, date_in
from costa_bot.notes.copies import as_named
from costa_bot.root.front_matter import Page
from costa_bot.root.text import fold

TOP_LINES = 12

# Without accents: German, French, Spanish, Portuguese, Italian, Dutch, Scandinavian and Polish.
_FOREIGN_MONTHS = (
    "januar janner janvier enero janeiro gennaio januari stycznia",
    "februar fevrier febrero fevereiro febbraio februari lutego",
    "marz maerz mars marzo marco maart marts marca",
    "avril abril aprile kwietnia",
    "mai mayo maio maggio mei maj maja",
    "juni juin junio junho giugno czerwca",
    "juli juillet julio julho luglio lipca",
    "aout agosto augustus augusti sierpnia",
    "septembre septiembre setembro settembre wrzesnia",
    "oktober okt octobre octubre outubro ottobre pazdziernika",
    "novembre noviembre novembro listopada",
    "dezember dez decembre diciembre dezembro dicembre desember grudnia",
)
_IN_ENGLISH = {
    name: month
    for month, names in zip(MONTHS, _FOREIGN_MONTHS, strict=True)
    for name in names.split()
}
_DAY_MONTH_YEAR = re.compile(r"\b(\d\d?)(?:\.|er)? ?(?:de )?([a-z]+)\.? (?:de )?(\d{4})\b")
_YEAR_FIRST = re.compile(r"(\d{4}) ?[年년] ?(\d\d?) ?[月월] ?(\d\d?)")
_YEAR = re.compile(r"(?<![^\W_])20\d\d(?![^\W_])")
_NO_YEAR = re.compile(rf"(?i)[\W_]*+({DAY_OF_MONTH} {MONTH}|{MONTH} {DAY_OF_MONTH})[\W_]*")
_DATE_LINE = re.compile(r"(?i)[\W_]*+(?:(?:meeting )?date|when|datum|fecha|created)[*_ ]*+[:|](.*)")
_BESIDE_A_DATE_CHARS = 32
_ZOOM_STAMP = re.compile(r"GMT(\d{8}-\d{6})")
_DAY_AND_TIME = re.compile(
    r"\d{4}[-_./]\d\d[-_./]\d\d[T _-](\d\d)[:_.h-]?(\d\d)(?:[:_.]\d\d(?:\.\d+)?)?"
    r"(?!\d) ?(Z\b|UTC|GMT(?![+-])|[+-]\d\d:\d\d)?"
)


@lru_cache(maxsize=65_536)
def date_of_name(path: str) -> date | None:
    path = as_named(path) if "onflict" in path else path
    return date_in(path.rpartition("/")[2]) or date_in(path)


def date_of_heading(title: str, path: str = "") -> date | None:
    """As `date_in`, in other languages too. "October 14" has the year that `path` names."""
    if day := date_in(title):
        return day
    if found := _DAY_MONTH_YEAR.search(fold(title)):
        return date_in(f"{found[1]} {_IN_ENGLISH.get(found[2], found[2])} {found[3]}")
    if found := _YEAR_FIRST.search(title):
        return date_in("-".join(found.groups()))
    if (found := _NO_YEAR.fullmatch(title)) and len(years := set(_YEAR.findall(path))) == 1:
        return date_in(f"{found[1]} {years.pop()}")
    return None


def day_of(path: str, page: Page, meetings: Iterable[date]) -> date | None:
    """A note's date, from the first place that gives one. A running file takes its newest."""
    return (
        date_of_name(path)
        or date_of_heading(page.text("date"))
        or max(meetings, default=None)
        or _day_at_the_top(page.body)
        or next(filter(None, map(date_in, map(page.text, ("created", "created_at")))), None)
        or date_of_heading(as_named(path).rpartition("/")[2].rpartition(".")[0], path)
    )


def start_of(path: str, page: Page) -> datetime | None:
    """When a recorded meeting began. With no zone, it is in the owner's."""
    with suppress(ValueError):
        if stamp := _ZOOM_STAMP.search(f"{path} {page.text('source')}"):
            return datetime.strptime(stamp[1], "%Y%m%d-%H%M%S").replace(tzinfo=UTC)
        stated = f"{page.text('date')} {page.text('time')}"
        for text in (path, page.text("source"), stated, page.text("created")):
            if (found := _DAY_AND_TIME.search(text)) and (day := date_in(found[0])):
                offset = re.sub("UTC|GMT", "Z", found[3] or "")
                return datetime.combine(day, time.fromisoformat(f"{found[1]}:{found[2]}{offset}"))
    return None


def _day_at_the_top(body: str) -> date | None:
    """From a `Date:` line, or from a first line that is little but a date."""
    lines = [line for line in body[:2_000].splitlines() if line.strip()][:TOP_LINES]
    stated = [found[1] for line in lines if (found := _DATE_LINE.match(line))]
    opening = [
        line
        for line in lines[:2]
        if len(line) <= _BESIDE_A_DATE_CHARS and len(re.findall(r"[^\W\d_]+", line)) <= 2
        if not line.lstrip().startswith(("- ", "* ", "+ "))
    ]
    return next(filter(None, map(date_of_heading, (*stated, *opening))), None)
