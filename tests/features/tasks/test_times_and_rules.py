"""Lists, edits and reminders read a line alike. It is Tuesday 12 January 2027, 08:00."""

import pytest


@pytest.fixture
def verb(ask_without_model):
    return ask_without_model


@pytest.mark.parametrize(
    "alarm",
    [
        "2027-02-04 3pm",
        "Thu 4 Feb 2027, 3 p.m.",
        "2027-02-04 at 15.00",
        "15:00 on 2027-02-04",
        "[[2027-02-04]] 3pm",
    ],
)
async def test_a_loosely_typed_time_is_listed_and_snoozed_as_it_rings(verb, root, alarm):
    root.write("tasks.md", f"- [ ] Call ⏰ {alarm} on Monday's line\r\n")
    [task] = (await verb("!tasks")).data
    assert (task["text"], task["at"]) == ("Call on Monday's line", "2027-02-04T15:00")
    await verb("!snooze call until 8 Feb")
    assert root.read("tasks.md").startswith("- [ ] Call ⏰ 2027-02-08 15:00 on Monday's line [")
    assert [each["at"][:16] for each in (await verb("!reminders")).data] == ["2027-02-08T15:00"]


@pytest.mark.parametrize(
    ("rule", "first", "following"),
    [
        ("every month on the 30th", "2027-01-30", "2027-02-28"),
        ("every month on the 30th", "2027-02-28", "2027-03-30"),
        ("every month on the 1st and 15th", "2027-02-01", "2027-02-15"),
        ("every month on the 1st, 10th and last", "2027-02-10", "2027-02-28"),
        ("every month on the 2nd last Friday", "2027-01-22", "2027-02-19"),
        ("every month on the last weekday", "2027-01-29", "2027-02-26"),
        ("every January on the 15th", "2027-01-15", "2028-01-15"),
        ("every April and December on the 1st and 24th", "2027-04-24", "2027-12-01"),
        ("every year on March 3rd", "2027-03-03", "2028-03-03"),
    ],
)
async def test_done_and_ringing_agree_on_a_series(verb, root, clock, rule, first, following):
    root.write("tasks.md", f"- [ ] Pay ⏰ {first} 07:00 🔁 {rule}\n")
    clock.now = clock.now.replace(month=int(first[5:7]), day=int(first[8:]))
    assert (await verb("!reminders")).data[0]["at"].startswith(following)
    await verb("!done pay")
    assert root.read("tasks.md").startswith(f"- [ ] Pay ⏰ {following} 07:00 🔁 {rule}\n- [x]")


@pytest.mark.parametrize(
    ("typed", "line"),
    [
        ("done plan", "- [x] Café plan [completion:: 2027-01-12]"),
        ("drop plan", "- [-] Café plan [cancelled:: 2027-01-12]"),
        ("snooze plan until Friday", "- [ ] Café plan [due:: 2027-01-15]"),
        (
            "todo Pay by Friday",
            "- [ ] Café plan\r\n- [ ] Pay [created:: 2027-01-12] [due:: 2027-01-15]",
        ),
    ],
)
async def test_a_windows_1252_list_is_edited_in_its_encoding(verb, root, typed, line):
    root.write("tasks.md", "- [ ] Café plan\r\n".encode("cp1252"))
    await verb(f"!{typed}")
    assert (root.path / "tasks.md").read_bytes() == f"{line}\r\n".encode("cp1252")


async def test_a_reminder_in_a_windows_1252_list_rings(verb, root):
    root.write("tasks.md", "- [ ] Café plan\r\n".encode("cp1252"))
    await verb("!remind pay every Friday at 9")
    await verb("!done pay")
    [reminder] = (await verb("!reminders")).data
    assert (reminder["text"], reminder["at"][:16]) == ("pay", "2027-01-22T09:00")


@pytest.mark.parametrize(
    ("typed", "said"),
    [
        ("todo call Owen at 3pm", "`costa serve` is not running"),
        ("todo call Owen ⏰ 3pm", "Added: call Owen. I will remind you today at 15:00."),
        ("todo call Owen by Tuesday 7am", "due Tue 19 Jan. I will remind you Tue 19 Jan"),
        ("todo call Owen this afternoon", "No reminder was set for “this afternoon”"),
        ("todo call Owen on the 3rd", "No date was set"),
        ("todo water the plants every 2 weeks", "It does not repeat"),
        ("snooze budget until 4pm", "It will not ring: only the lines of tasks.md do"),
        ("remind pills at 9am and 5pm", "“and 5pm” is not set"),
        ("remind buy a gift two days before 22 Jan", "Wed 20 Jan at 09:00: buy a gift\n"),
        ("remind join 10 minutes before 3pm", "today at 14:50: join\n"),
        ("remind leave half an hour before 3pm", "today at 14:30: leave\n"),
        ("remind pay on the 1st and 15th of every month", "on the 1st and 15th: pay\n"),
        ("remind close first working day of each month", "Mon 1 Feb at 09:00, and then"),
        ("remind file every April 15", "Thu 15 Apr at 09:00, and then every April on the 15th"),
        ("remind before my next meeting with Ada ask about pay", "no meeting with Ada Quill in"),
    ],
)
async def test_a_time_is_set_or_said_not_to_be(verb, root, typed, said):
    root.write("1-1s/Ada Quill.md", "## 2027-01-05\n- [ ] me: the budget\n")
    assert said in (await verb(f"!{typed}")).text


@pytest.mark.parametrize(
    "rule", ["month on the 1st and 15th", "month on the last weekday", "April on the 15th"]
)
async def test_a_routine_reads_back_the_rule_that_it_wrote(verb, rule):
    await verb("check the books", verb="routine", options={"every": f"{rule} at 9"})
    assert f"every {rule} at 09:00" in (await verb("!routines")).text


async def test_a_box_keeps_its_owner_behind_a_label_and_names_an_unclear_deadline(verb, root):
    root.write("1-1s/Ada Quill.md", "## 2027-01-05\n- [ ] **Action:** Ada to send it by 1/8\n")
    listed = (await verb("!tasks")).text
    assert "send it by 1/8 (waiting on Ada Quill, its due date, 1/8, is not a clear" in listed


async def test_a_box_typed_into_the_journal_is_a_task(verb):
    await verb("!journal - [ ] call the bank by Friday")
    [task] = (await verb("!tasks")).data
    assert (task["text"], task["due"]) == ("call the bank", "2027-01-15")


@pytest.mark.parametrize("words", ["morning run", "3 offers to sign", "Monday notes", "on call"])
@pytest.mark.parametrize("alarm", ["2027-02-04", "2027-02-04 3pm", "4 Feb 2027 15:00"])
async def test_a_snooze_keeps_the_words_after_an_alarm(verb, root, alarm, words):
    root.write("tasks.md", f"- [ ] Ada ⏰ {alarm} {words}\n")
    await verb("!snooze Ada until 8 Feb")
    assert "⏰ 2027-02-08" in root.read("tasks.md")
    assert (await verb("!tasks")).data[0]["text"] == f"Ada {words}"


@pytest.mark.parametrize(("ending", "is_said"), [("", True), ("```\n", False)])
async def test_boxes_in_a_code_block_left_open_are_said_to_be_unread(verb, root, ending, is_said):
    root.write("tasks.md", f"- [ ] Pay\n```\nls\n- [ ] Sign\n{ending}")
    assert ("is never closed" in (await verb("!tasks")).text) == is_said


async def test_a_page_about_templates_is_no_template(verb, root):
    root.write("projects/Email templates.md", "- [ ] Rewrite them 📅 2027-01-20\n")
    root.write("projects/Kickoff template.md", "- [ ] Invite 📅 2027-01-20\n")
    assert [each["text"] for each in (await verb("!tasks")).data] == ["Rewrite them"]


@pytest.mark.parametrize(
    ("due", "until"), [("2027-01-14", "2027-01-17"), ("2027-01-16", "2027-01-17")]
)
async def test_a_snooze_goes_to_the_owners_next_working_day(ask, root, due, until):
    root.configure('[schedule]\ndays = "sun-thu"\n')
    root.write("tasks.md", f"- [ ] Book the room 📅 {due}\n")
    await ask("!snooze room")
    assert f"📅 {until}" in root.read("tasks.md")


@pytest.mark.parametrize(
    "words", ["Delete logs from before 2026-06-01", "Review PRs opened before Jan 20"]
)
@pytest.mark.parametrize(("ending", "due"), [("", None), (" by Friday", "2027-01-15")])
async def test_todo_takes_no_deadline_from_a_date_that_describes(verb, words, ending, due):
    await verb(f"!todo {words}{ending}")
    [task] = (await verb("!tasks")).data
    assert (task["text"], task["due"]) == (words, due)
