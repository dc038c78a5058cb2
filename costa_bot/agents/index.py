"""How an entry appears when only its existence is shown."""

from costa_bot.agents.entry import Entry
from costa_bot.dates.spelling import date_in
from costa_bot.root.text import one_line


def index_line(entry: Entry) -> str:
    match entry.role:
        case _ if entry.is_unfilled:
            said = "(empty so far: do not read it)"
        case "skill":
            when = one_line(entry.page.text("when_to_use"), 300)
            said = f"{entry.description} When: {when}" if when else entry.description
            return f"- {f'{entry.name} {argument_hint(entry)}'.strip()}: {said}"
        case "rule" | "instructions":
            said = entry.description
        case "history":
            said = f"({time_frame(entry)}; no longer current) {_title_and_summary(entry)}"
        case "reference":
            said = f"({entry.kind}) {_title_and_summary(entry)}"
        case _:
            said = entry.summary
    return f"- {entry.id}: {said}".removesuffix(": ")


def argument_hint(entry: Entry) -> str:
    named = " ".join(f"<{name}>" for name in argument_names(entry))
    return one_line(entry.page.text("argument-hint") or named, 80)


def argument_names(entry: Entry) -> list[str]:
    return " ".join(entry.page.items("arguments")).split()


def time_frame(entry: Entry) -> str:
    page = entry.page
    span = " to ".join(filter(None, (page.text("from"), page.text("until") or page.text("to"))))
    said = page.text("time_frame") or page.text("period") or span or page.text("date")
    return one_line(said, 60) or str(date_in(entry.id) or "undated")


def _title_and_summary(entry: Entry) -> str:
    return " — ".join(dict.fromkeys(filter(None, (entry.title, entry.summary))))
