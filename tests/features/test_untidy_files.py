"""The day's verbs, on files and words as people really type them. Everyone here is fictional."""

from datetime import date

import pytest
from hypothesis import given
from hypothesis import strategies as st

from costa_bot.dates.spelling import date_in
from costa_bot.notes.prose import hiding_nothing, prose_lines
from tests.harness.calendars import event, ics

RUNNING = "# Bo\n\n## 2027-01-05\n- [ ] Find a mentor\n\n## 2026-12-01\nFine %%for now%%\n"


@pytest.fixture
def verb(ask_without_model):
    return ask_without_model


@pytest.mark.parametrize(
    "words", ["```SELECT 1\nFROM pay```", "100%% sure", "## 2027-01-08 launch\n- [ ] Demo"]
)
async def test_a_note_neither_hides_nor_starts_a_meeting(verb, root, words):
    root.write("1-1s/Bo.md", RUNNING)
    await verb(f"!note Bo: {words}")
    made = {each["text"]: each["created"] for each in (await verb("!tasks Bo")).data}
    assert made["Find a mentor"] == "2027-01-05"
    assert made.get("Demo", "2027-01-12") == "2027-01-12"
    assert words in root.read("1-1s/Bo.md").replace("\\", "")


@given(st.lists(st.sampled_from(["```", "~~~", "`", "%", "%%", "<!--", "-->", "\n", "> ", "a"])))
def test_no_words_hide_the_line_below(pieces):
    words = "".join(pieces)
    assert prose_lines(f"Above\n{hiding_nothing(words)}\nBelow\n%% --> %%")[-2] == "Below\n"
    assert hiding_nothing(words).replace("\\", "") == words


def test_closed_code_is_kept_as_typed():
    code = "Run `a %% b`, then:\n```\nprintf '%%'\n```"
    assert hiding_nothing(code) == code


async def test_a_note_goes_above_the_goals_that_end_a_running_file(verb, root):
    root.write("1-1s/Bo.md", "## 2027-01-12\nFine\n\n## Goals\nLead\n")
    await verb("!note Bo: More")
    assert root.read("1-1s/Bo.md") == "## 2027-01-12\nFine\n\nMore\n\n## Goals\nLead\n"


@pytest.mark.parametrize(
    "heading",
    [
        "**Tuesday, January 5, {}**",
        "[[{}-01-05]]",
        "##{}-01-05",
        "## 5. Jan. {}",
        "## 5th of January {}",
        "## Jan\xa05,{}",
    ],
)
async def test_a_meeting_is_dated_however_its_day_is_spelled(verb, root, heading):
    root.write("1-1s/Bo.md", f"{heading.format(2027)}\nNew\n\n{heading.format(2026)}\nOld\n")
    assert (await verb("!people")).data[0]["last_met"] == "2027-01-05"


async def test_a_date_in_the_title_does_not_hide_the_meetings(verb, root):
    root.write("1-1s/Bo.md", "# Bo, since 2024-03-01\n**2027-01-05**\nNew\n**2026-12-01**\nOld\n")
    assert (await verb("!people")).data[0]["last_met"] == "2027-01-05"


def test_a_number_before_a_month_is_not_always_its_day():
    assert date_in("Sprint 14 - March 2026") is date_in("Sprint 14, March 2026") is None
    assert date_in("14-Mar-2026") == date(2026, 3, 14)


@pytest.mark.parametrize(
    ("path", "text", "named"),
    [
        ("1-1s/Bo.md", f"## Mon 11/01/2027\n{RUNNING}", "“Mon 11/01/2027”"),
        ("1-1s/Bo 11.01.2027.md", "New", "“1-1s/Bo 11.01.2027.md”"),
        ("1-1s/Bo.md", f"{RUNNING}## Launch on Feb 1\n### Feb 1\n", None),
    ],
)
async def test_an_unclear_date_among_clear_ones_is_named(verb, root, path, text, named):
    root.write("1-1s/Bo.md", RUNNING)
    root.write(path, text)
    said = (await verb("!people")).text
    assert f"{named} is not counted" in said if named else "not counted" not in said


async def test_a_period_in_a_name_is_no_part_of_the_person(verb, root):
    for name in ("Bo 2026", "Bo 05.01.2027", "2026/12-December/2026-12-01 Bo", "2026 Q4/Bo"):
        root.write(f"1-1s/{name}.md", "Fine")
    assert [each["name"] for each in (await verb("!people")).data] == ["Bo"]


async def test_a_note_is_not_added_to_the_file_of_another_day(verb, root):
    root.write("1-1s/Bo 05.01.2027.md", "Fine")
    assert (await verb("!note Bo: More")).data["path"] == "1-1s/bo/2027-01-12.md"


@pytest.mark.parametrize("label", ["**{}**", "{}:", "{}\n-----"])
async def test_a_label_stands_in_for_a_heading(verb, root, label):
    text = f"# Mine\n\n{label.format('Today')}\n- [ ] Pay\n\n{label.format('Done')}\n- [x] Old\n"
    root.write("tasks.md", text)
    await verb("!todo Call")
    assert root.read("tasks.md") == text.replace("Pay\n", "Pay\n- [ ] Call ➕ 2027-01-12\n")
    assert "**Today**\n- Pay\n- Call" in (await verb("!tasks")).text


async def test_no_task_is_added_among_the_finished(verb, root):
    root.write("tasks.md", "## Work\n- [ ] Pay\n## Done\n### This week\n- [x] Old\n")
    assert (await verb("!todo Call by Friday")).data["line"] == 3


async def test_a_channels_name_stays_in_a_task_and_finds_it(verb):
    assert (await verb("!todo Read #incidents")).data["text"] == "Read #incidents"
    await verb("!todo Tidy up #hiring")
    assert (await verb("!done tidy up #hiring")).status == "done"


@pytest.mark.parametrize("words", ["Skip standup every other Friday", "Reply re: Monday"])
async def test_a_day_that_the_task_is_about_stays_in_it(verb, words):
    assert (await verb(f"!todo {words}")).data["text"] == words


@pytest.mark.parametrize(
    ("due", "shown"),
    [
        ("(due 15 Jan 2027)", "Pay (due Fri 15 Jan)"),
        ("Due: Jan 5, 2027", "Pay (7 days overdue)"),
        ("due: 05/01/2027", "05/01/2027, is not a clear date"),
        ("📅 Jan 15", "Jan 15, is not a clear date"),
    ],
)
async def test_a_typed_due_date_is_read_or_named(verb, root, due, shown):
    root.write("tasks.md", f"- [ ] Pay {due}\n")
    assert shown in (await verb("!tasks")).text


async def test_a_pasted_promise_is_read_and_keeps_its_bytes(verb, root):
    line = "- [ ] Pay [[Bo]] #owe due 15 Jan 2027".replace(" ", "\xa0")
    root.write("tasks.md", line)
    assert (await verb("!snooze pay")).data["promise"] == "owe"
    snoozed = root.read("tasks.md").replace(" [first_due:: 2027-01-15] [snoozes:: 1]", "")
    assert snoozed == line.replace("15\xa0Jan\xa02027", "2027-01-18")


async def test_a_loose_checkbox_counts_in_a_note_too(verb, root):
    root.write("1-1s/bo/2027-01-05.md", "-[ ]Find a mentor")
    assert len((await verb("!tasks Bo")).data) == 1


@pytest.mark.parametrize(
    ("latest", "new"),
    [
        ("2026/12/2026-12-30", "2027/01/2027-01-12"),
        ("2026/12-December/2026-12-30-Wednesday", "2027/01-January/2027-01-12-Tuesday"),
        ("2026/12/12", "2027/01/12"),
        ("2026.12.30", "2027.01.12"),
        ("trips/2026-12-30 Lisbon", "2027-01-12"),
    ],
)
async def test_a_new_journal_day_is_named_like_the_latest(verb, root, latest, new):
    root.write("journal/2020-01-01.md", "Old")
    root.write(f"journal/{latest}.md", "Fine")
    assert (await verb("!journal Hi")).data == {"path": f"journal/{new}.md"}


@pytest.mark.parametrize("value", [" [[people/Bo Reed|Bo]]", '\n  - "[[Bo Reed]]"', " [Bo Reed]"])
async def test_a_saved_message_is_kept_for_a_link_or_a_list(verb, root, value):
    root.write("saved/2026-10-01-C1-2.md", f"---\nfor:{value}\n---\n> Praise\n")
    assert (await verb("!saved")).data[0]["kept_for"] == "Bo Reed"


@pytest.mark.parametrize("heading", ["## 📌 Today", "## TODAY:", "## Today's list", "## 1. Today"])
async def test_a_task_under_any_heading_for_today_is_in_the_brief(verb, root, heading):
    root.write("tasks.md", f"{heading}\n- [ ] Book the room\n\n## Later\n- [ ] Tidy up\n")
    brief = (await verb("!brief")).text
    assert ("Book the room" in brief, "Tidy up" in brief) == (True, False)


async def test_a_malformed_reminder_does_not_spoil_its_calendar(verb, root):
    alarm = ("BEGIN:VALARM", "TRIGGER:soon", "END:VALARM")
    root.write("calendar/work.ics", ics(event("Retro", "20270112T0900", "20270112T1000", *alarm)))
    assert [each["title"] for each in (await verb("!agenda")).data] == ["Retro"]


@pytest.mark.parametrize("end", ["\n", "\r\n"])
async def test_a_note_with_windows_line_ends_takes_those_of_its_running_file(verb, root, end):
    root.write("1-1s/bo.md", RUNNING.replace("\n", end).encode())
    await verb("!note Bo: Plans\r\n  and more")
    written = (root.path / "1-1s/bo.md").read_bytes().decode()
    assert f"Plans{end}  and more{end}" in written
