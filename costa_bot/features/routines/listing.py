"""`routines`, and what `doctor` says of them."""

from collections.abc import Iterator

from costa_bot.cards.reading_order import as_bullet
from costa_bot.dates.clock import say_time, wall_time
from costa_bot.engine.action import Action, Result
from costa_bot.engine.findings import Finding
from costa_bot.engine.heartbeat import not_serving_warning
from costa_bot.engine.outcome import Card
from costa_bot.engine.snapshot import Snapshot
from costa_bot.engine.spending import Spend, total
from costa_bot.engine.transaction import Transaction
from costa_bot.features.routines.routine import MAX_FAILURES, LastRun, Routine, load_routines
from costa_bot.features.routines.running import run_now_button, switch_button
from costa_bot.root.markdown import escape_outside_code, literal
from costa_bot.root.text import one_line

_NONE = "There are no routines. Ask for one: “every Friday at 4, send me what slipped”."


class Routines(Action):
    """The routines, each with its next run, its last result and its cost."""

    effect = "read"
    group = "Time"
    hint = "List."

    def run(self, work: Transaction) -> Result:
        routines, problems = load_routines(work)
        work.view.judge(*(each.entry.id for each in routines))
        cards = tuple(_card(work, each) for each in routines)
        parts = (
            "\n".join(map(as_bullet, cards)) or _NONE,
            *(f"{literal(each.path)}: {escape_outside_code(each.message)}" for each in problems),
            not_serving_warning(work.settings, "nothing will run") if routines else "",
        )
        data = [_data(work, each) for each in routines]
        return Result("\n\n".join(filter(None, parts)), data=data, cards=cards)


def check_routines(snapshot: Snapshot) -> Iterator[Finding]:
    routines, problems = load_routines(snapshot)
    yield from (Finding("warning", each.path, each.message) for each in problems)
    for routine in routines:
        if routine.past.failures >= MAX_FAILURES and not routine.is_switched_off:
            message = f"It is paused after {MAX_FAILURES} failures. `routines` gives the last one."
            resume = switch_button(routine, is_paused=True)
            yield Finding("warning", routine.entry.id, message, resume)


def _card(snapshot: Snapshot, routine: Routine) -> Card:
    at, last, entry = routine.next_run(snapshot.now), routine.past.last, routine.entry
    words = literal(one_line(entry.description or entry.body, 120))
    coming = (
        f"Next run: {say_time(at, snapshot.today)}"
        if at
        else f"Not running: {literal(routine.why_idle)}"
    )
    last_run = _say_last(snapshot, last) if last else "It has not run yet."
    switch = switch_button(routine, is_paused=routine.is_paused)
    text = f"**{literal(entry.name)}**, {routine.schedule}: “{words}” {coming}. {last_run}"
    return Card(text, (switch, run_now_button(routine)))


def _say_last(snapshot: Snapshot, last: LastRun) -> str:
    at = say_time(wall_time(last.at, snapshot.now.tzinfo), snapshot.today)
    why = escape_outside_code(last.why)
    return f"Last run: {at}, {last.ending}, {_cost(snapshot, last).dollars}. {why}".strip()


def _cost(snapshot: Snapshot, last: LastRun) -> Spend:
    return total(snapshot.store.calls.of_run(last.run), snapshot.root.config.prices)


def _data(snapshot: Snapshot, routine: Routine) -> dict[str, object]:
    at, last = routine.next_run(snapshot.now), routine.past.last
    return {
        "id": routine.entry.id,
        "name": routine.entry.name,
        "text": routine.entry.body.strip(),
        "schedule": routine.schedule.written,
        "paused": bool(routine.why_idle),
        "next": at and at.replace(tzinfo=snapshot.now.tzinfo).isoformat(),
        "last": last and {"run": last.run, "at": last.at.isoformat(), "result": last.ending},
        "usd": last and _cost(snapshot, last).usd,
    }
