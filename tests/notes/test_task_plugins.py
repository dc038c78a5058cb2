"""Task lines as Obsidian's plug-ins and Logseq have them. Today is Tuesday 12 January 2027."""

from datetime import date, datetime, time

import pytest

from costa_bot.notes.tasks import add_task, close_task, parse_tasks, priorities, snooze_task
from tests.notes.test_task_lines import FRIDAY, TODAY, holding, only


def closed(tmp_path, text):
    overlay = holding(tmp_path, text)
    close_task(overlay, only(text), TODAY)
    return overlay.read("tasks.md")


@pytest.mark.parametrize(
    "form",
    [
        *("- [ ] Pay @{DAY}", "- [ ] Pay @[[DAY]] @@{09:00}", "- [ ] Pay (@DAY 09:00)"),
        *("- [ ] Pay @due(DAY)", "- [ ] Pay due:: DAY", "- [ ] Pay 📅 {DAY}", "- [ ] Pay ⏰ DAY"),
        "- TODO [#A] Pay\n  DEADLINE: <DAY Fri>",
    ],
)
def test_other_plug_ins_due_dates_are_read_and_moved_in_their_own_form(tmp_path, form):
    text = form.replace("DAY", "2027-01-08")
    assert (only(text).text, only(text).due) == ("Pay", date(2027, 1, 8))
    overlay = holding(tmp_path, text)
    assert snooze_task(overlay, only(text), FRIDAY).due == FRIDAY
    marks = " [first_due:: 2027-01-08] [snoozes:: 1]"
    assert overlay.read("tasks.md").replace(marks, "") == form.replace("DAY", "2027-01-15")


def test_nothing_under_done_or_archive_is_open():
    titles = ("## ✅ Done", "### Week 2", "## Archive migration", "## Archive 2026", "## Done when")
    tasks = parse_tasks("".join(f"{title}\n- [ ] Card\n" for title in titles), "tasks.md")
    assert [task.section for task in tasks if task.is_open] == ["Archive migration", "Done when"]


def test_start_dates_scheduled_dates_and_priorities_decide_what_is_pressing():
    today = "## Today\n- [ ] June 🛫 2027-06-01\n- [ ] Low 🔽\n- [ ] Plain\n"
    backlog = "## Backlog\n- [ ] Past ⏳ 2027-01-01\n- [ ] Ahead ⏳ 2027-02-01\n- [ ] Top ⏫\n"
    pressing = priorities.most_pressing(parse_tasks(today + backlog, "tasks.md"), TODAY)
    assert [task.text for task in pressing] == ["Top", "Past", "Plain", "Low"]


@pytest.mark.parametrize(
    ("rule", "due", "following"),
    [
        ("every day", "2027-01-08", "2027-01-09"),
        ("every weekday", "2027-01-08", "2027-01-11"),
        ("every 2 weeks", "2027-01-08", "2027-01-22"),
        ("every week on Tuesday, Friday", "2027-01-08", "2027-01-12"),
        ("every other Friday", "2027-01-08", "2027-01-22"),
        ("every month", "2026-12-20", "2027-01-20"),
        ("every month", "2027-01-31", "2027-02-28"),
        ("every month on the last", "2027-02-28", "2027-03-31"),
        ("every month on the 2nd Wednesday", "2027-01-13", "2027-02-10"),
        ("every 3 months on the last Friday", "2027-01-29", "2027-04-30"),
        ("every April and December on the 1st and 24th", "2027-04-24", "2027-12-01"),
        ("every year", "2027-01-08", "2028-01-08"),
        ("every 10 days when done", "2026-12-01", "2027-01-22"),
    ],
)
def test_done_adds_the_next_of_a_series(tmp_path, rule, due, following):
    assert closed(tmp_path, f"- [ ] Pay 🔁 {rule} 📅 {due}") == (
        f"- [ ] Pay 🔁 {rule} 📅 {following}\n- [x] Pay 🔁 {rule} 📅 {due} ✅ 2027-01-12"
    )


@pytest.mark.parametrize(
    ("line", "following"),
    [
        (
            "  * [/] A 🔁 every week ➕ 2027-01-01 🛫 2027-01-06 📅 2027-01-08 ^id",
            "  * [ ] A 🔁 every week ➕ 2027-01-12 🛫 2027-01-13 📅 2027-01-15",
        ),
        (
            "- [ ] A [first_due:: 2027-01-08] [snoozes:: 2] 🔁 every week 📅 2027-01-12",
            "- [ ] A 🔁 every week 📅 2027-01-15",
        ),
        (
            "- [ ] A [repeat:: every week] [due:: 2027-01-08]",
            "- [ ] A [repeat:: every week] [due:: 2027-01-15]",
        ),
        ("- [ ] A ⏰ 2026-12-04 15:00 🔁 every week", "- [ ] A ⏰ 2027-01-15 15:00 🔁 every week"),
        (
            "- TODO A\r\n  SCHEDULED: <2027-01-08 Fri +1d>",
            "- TODO A\r\n  SCHEDULED: <2027-01-09 Sat +1d>",
        ),
    ],
)
def test_the_next_keeps_the_lines_form_and_the_series_rhythm(tmp_path, line, following):
    text = closed(tmp_path, f"{line}\r\n")
    assert text.startswith(f"{following}\r\n")
    assert [task.is_open for task in parse_tasks(text, "tasks.md")] == [True, False]


def test_a_second_snooze_keeps_the_first_due_date(tmp_path):
    line = "- [ ] Pay ⏫ 📅 2027-01-08 #money"
    overlay = holding(tmp_path, line)
    task = snooze_task(overlay, snooze_task(overlay, only(line), TODAY), FRIDAY)
    assert (task.first_due, task.snoozes, task.due) == (date(2027, 1, 8), 2, FRIDAY)
    assert overlay.read("tasks.md").endswith("[snoozes:: 2] ⏫ 📅 2027-01-15 #money")


def test_a_snoozed_reminder_keeps_its_time_of_day(tmp_path):
    overlay = holding(tmp_path, "")
    task = add_task(
        overlay, "Call", today=TODAY, at=datetime.combine(TODAY, time(15)), every="every week"
    )
    task = snooze_task(overlay, task, FRIDAY)
    assert (task.text, task.at, task.due) == ("Call", datetime.combine(FRIDAY, time(15)), None)


def test_on_a_friday_what_is_due_on_monday_is_not_backlog(tmp_path):
    dues = (date(2027, 1, 18), date(2027, 1, 25))
    added = [add_task(holding(tmp_path, ""), "A", today=FRIDAY, due=due) for due in dues]
    assert [task.section for task in added] == ["This week", "Backlog"]


def test_a_new_task_goes_into_the_owners_own_sections_and_not_under_the_title(tmp_path):
    text = "# TODO\n## Now\n- [ ] A\n## Soon\n- [ ] B\n## Someday\n- [ ] C\n"
    dues = (TODAY, FRIDAY, None)
    added = [add_task(holding(tmp_path, text), "D", today=TODAY, due=due) for due in dues]
    assert [task.section for task in added] == ["Now", "Soon", "Soon"]


@pytest.mark.parametrize("form", ["📅 DAY", "@{DAY}", "@[[DAY]]", "@due(DAY)", "[due:: DAY]"])
def test_a_new_due_date_takes_the_form_that_most_in_the_file_have(tmp_path, form):
    old, new = (form.replace("DAY", day) for day in ("2027-01-08", "2027-01-15"))
    text = f"- [ ] A {old}\n- [ ] B {old}\n- [ ] C 📅 2027-01-08\n- [ ] Undated\n"
    overlay = holding(tmp_path, text)
    added = add_task(overlay, "New", today=TODAY, due=FRIDAY)
    snooze_task(overlay, parse_tasks(text, "tasks.md")[-1], FRIDAY)
    assert (added.text, added.due, added.created) == ("New", FRIDAY, TODAY)
    created = "[created:: 2027-01-12]" if "::" in form else "➕ 2027-01-12"
    assert overlay.read("tasks.md").endswith(f"Undated {new}\n- [ ] New {created} {new}\n")


@pytest.mark.parametrize(
    ("title", "promise", "section"),
    [
        ("Waiting", "waiting", "Waiting"),
        ("⏳ Waiting on others", "waiting", "⏳ Waiting on others"),
        ("Waiting on Bo", "waiting", "This week"),
        ("Waiting", "owe", "This week"),
    ],
)
def test_what_is_awaited_goes_into_the_waiting_column(tmp_path, title, promise, section):
    overlay = holding(tmp_path, f"## This week\n\n- [ ] A\n\n## {title}\n\n## Later\n")
    task = add_task(overlay, "Quote", today=TODAY, due=FRIDAY, person="Ada", promise=promise)
    assert task.section == section


@pytest.mark.parametrize("foot", ["***\n\n## Archive\n", "%% kanban:settings\n```\n{}\n```\n%%\n"])
def test_a_card_for_an_empty_last_column_goes_above_the_boards_foot(tmp_path, foot):
    head = "---\nkanban-plugin: board\n---\n\n## Backlog\n\n"
    overlay = holding(tmp_path, f"{head}\n{foot}")
    add_task(overlay, "A", today=TODAY)
    assert overlay.read("tasks.md") == f"{head}- [ ] A ➕ 2027-01-12\n\n{foot}"
