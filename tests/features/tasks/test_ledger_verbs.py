"""The verbs over the ledger. Everyone here is fictional, and it is Tuesday 12 January 2027."""

import pytest

from costa_bot.assistant.overview import today_panels
from tests.servers.script import call, say

ADA, OLD = "1-1s/Ada Quill.md", "journal/2026-09-01.md"
NOTES = "## 2027-01-05\n- [ ] me: the promo packet by Jan 8\n- [ ] Ada: runbook by Jan 20\n"


@pytest.fixture(autouse=True)
def notes(root):
    root.write(ADA, NOTES)
    root.write(OLD, "- [ ] update the ADR\n")
    root.write("tasks.md", "## Backlog\n- [ ] Offsite 🛫 2027-06-01\n- [ ] Pay 📅 2027-01-14\n")
    root.commit()


@pytest.fixture
def verb(ask_without_model):
    return ask_without_model


def press(verb, outcome, words, label):
    [card] = [card for card in outcome.cards if words in card.text]
    [button] = [button for button in card.actions if button.label == label]
    return verb(button.text, verb=button.verb, options=button.options)


async def test_tasks_lists_every_note_and_counts_what_is_old(verb):
    outcome = await verb("!tasks")
    for part in (
        f"**Overdue**\n- the promo packet (you owe Ada Quill, 4 days overdue, 7 days old) · {ADA}",
        "**Coming up**\n- Pay",
        "**You are waiting for**\n- runbook",
        "**Not started**\n- Offsite",
        "1 old box is not shown",
    ):
        assert part in outcome.text
    assert [each["text"] for each in outcome.data] == [
        "Offsite",
        "Pay",
        "the promo packet",
        "runbook",
    ]
    [show] = [button for button in outcome.actions if button.label == "Show old"]
    everything = await verb(show.text, verb=show.verb, options=show.options)
    assert "**Old**\n- update the ADR" in everything.text
    assert everything.text == (await verb("!tasks --all")).text


async def test_home_has_each_started_task_once(costa):
    panels = {p.title: p.cards for p in today_panels(costa.snapshot(sees_private=True))}
    titles = ("Promises you made", "Promises made to you", "Also open", "Not in these lists")
    assert [[card.text.partition(" (")[0] for card in panels[title]] for title in titles] == [
        ["the promo packet"],
        ["runbook"],
        ["Pay"],
        ["1 old box is still open."],
    ]


async def test_snooze_and_done_edit_the_line_where_it_is(verb, root):
    snoozed = await verb("!snooze promo until Friday")
    assert "first due Fri 8 Jan" in (await verb("!tasks Ada")).text
    assert (snoozed.data["promise"], snoozed.data["first_due"]) == ("owe", "2027-01-08")
    await verb("!done ada promo")
    marks = "[first_due:: 2027-01-08] [snoozes:: 1] 📅 2027-01-15 ✅ 2027-01-12"
    assert root.read(ADA) == NOTES.replace("[ ] me", "[x] me").replace("Jan 8", f"Jan 8 {marks}")


async def test_done_leaves_no_copy_to_take_its_place(verb, root):
    root.write("journal/2027-01-11.md", "- [ ] call Bo\n- [ ] Call Bo\n")
    root.write("journal/2027-01-10.md", "- [ ] call Bo\n")
    await verb("!done call Bo")
    assert "call bo" not in (await verb("!tasks --all")).text.lower()
    assert root.read("journal/2027-01-10.md") == "- [ ] call Bo\n"


@pytest.mark.parametrize(
    ("rule", "told"),
    [("every month", "next is due Wed 20 Jan"), ("every blue moon", "no next one")],
)
async def test_done_says_what_became_of_a_series(verb, root, rule, told):
    root.write("tasks.md", f"- [ ] Expenses 🔁 {rule} 📅 2026-12-20\n")
    assert told in (await verb("!done expenses")).text


@pytest.mark.parametrize(
    ("label", "line", "is_listed"),
    [
        ("Done", "- [x] update the ADR ✅ 2027-01-12\n", False),
        ("Drop", "- [-] update the ADR ❌ 2027-01-12\n", False),
        ("Keep", "- [ ] update the ADR [kept:: 2027-01-12]\n", True),
    ],
)
async def test_tidy_settles_an_old_box(verb, root, label, line, is_listed):
    await press(verb, await verb("!tidy"), "ADR", label)
    assert root.read(OLD) == line
    assert "Nothing to tidy" in (await verb("!tidy")).text
    assert ("ADR" in (await verb("!tasks")).text) == is_listed


async def test_tidy_offers_a_few_at_a_time_and_likely_duplicates(verb, root):
    root.write(OLD, "".join(f"- [ ] chore {number}\n" for number in range(30)))
    root.write("journal/2027-01-11.md", "- [ ] finish promo packet\n")
    root.write("journal/2027-01-10.md", "- [ ] Ada promo packet\n")
    outcome = await verb("!tidy")
    assert "30 old boxes" in outcome.text
    assert (len(outcome.data["old"]), outcome.actions[0].label) == (5, "Next few")
    await press(verb, outcome, "Ada promo packet", "Drop")
    assert root.read("journal/2027-01-10.md").startswith("- [-]")


@pytest.mark.parametrize(
    ("typed", "line", "told"),
    [
        ("call Owen at 3pm", "call Owen ⏰ 2027-01-12 15:00 ➕", "remind you today at 15:00"),
        (
            "send it by Friday 3pm",
            "send it ⏰ 2027-01-15 15:00 ➕ 2027-01-12 📅",
            "Fri 15 Jan at 15",
        ),
        ("stretch every Monday at 9", "stretch ⏰ 2027-01-18 09:00 🔁 every week", "It repeats"),
        ("file it every Friday", "file it every Friday ➕ 2027-01-12\n", "No date was set"),
        ("move standup to every Monday", "move standup to every Monday ➕", "Added"),
        ("call Owen today at 7am", "7am", "No reminder was set for “7am”"),
        ("move standup to 9:30", "move standup to 9:30 ➕", "No reminder was set for “9:30”"),
        ("call Owen tomorrow morning", "morning ➕ 2027-01-12 📅 2027-01-13", "due Wed 13 Jan"),
        ("write up the outage on Jan 5", "on Jan 5 ➕ 2027-01-12\n", "No date was set"),
    ],
)
async def test_a_typed_day_or_time_is_set_or_named(verb, root, typed, line, told):
    outcome = await verb(f"!todo {typed}")
    assert told in outcome.text
    assert line in root.read("tasks.md")


async def test_snooze_takes_a_time(verb):
    assert "today at 16:00" in (await verb("!snooze pay until 4pm")).text
    assert "today at 10:00" in (await verb("!snooze runbook for 2 hours")).text


async def test_a_repeating_reminder_is_listed_for_its_next_day(verb, root):
    root.write("tasks.md", "- [ ] Stretch ⏰ 2026-12-03 09:00 🔁 every week\n")
    assert "**Coming up**\n- Stretch (reminder Thu 14 Jan at 09:00" in (await verb("!tasks")).text


async def test_done_skips_no_reminder_that_has_yet_to_ring(verb, root):
    root.write("tasks.md", "- [ ] Stretch ⏰ 2027-01-04 09:00 🔁 every day\n")
    assert "The next is today at 09:00" in (await verb("!done stretch")).text


async def test_the_models_tool_drops_no_time(ask, model, root):
    given = [("Z at 3pm", ""), ("B at 3pm", "Friday"), ("C", "Friday 3pm"), ("D", "3pm")]
    model.will(*(call("task", action="add", text=text, due=due) for text, due in given), say("Ok."))
    await ask("add them")
    for line in ("Z ⏰ 2027-01-12", "B ⏰ 2027-01-15", "C ⏰ 2027-01-15", "D ⏰ 2027-01-12"):
        assert f"{line} 15:00" in root.read("tasks.md")


async def test_the_model_is_shown_the_ledger_and_its_gaps_but_nothing_private(ask, model, root):
    root.write("journal/2027-01-11.md", "---\nprivate: true\n---\n- [ ] pay rise for Bo\n")
    root.write("tasks.md", "- ring the bank\n")
    (root.path / "Broken.md").write_bytes(b"\x81\x00\xff\x8d" * 20)
    assert "pay rise" in (await ask("!tasks")).text
    assert "pay rise" in (await ask("!done pay rize for Bo")).text
    model.will(call("run", verb="tasks"), call("run", verb="tidy"), say("Two things."))
    await ask("what is open?")
    prompt = repr(model.requests[0])
    assert "the promo packet (owed to Ada Quill, due 2027-01-08, 4 days overdue)" in prompt
    for part in ("1 old, not shown", "Tasks may be missing", "Broken.md", "ring the bank"):
        assert part in prompt
    assert "pay ri" not in repr(model.requests)


async def test_in_slack_the_list_leads_to_tidy_and_its_buttons_work(bot, root):
    offered = await (await bot.dm("!tasks")).click("Tidy")
    await offered.click("Drop")
    assert root.read(OLD).startswith("- [-]")


@pytest.mark.parametrize("asked", ["tasks", "brief", "eod", "weekly", "catchup 2027-01-01"])
@pytest.mark.parametrize(("whose", "is_alike"), [("Ada", True), ("Bo", False)])
async def test_a_task_in_other_words_is_pointed_out_and_not_hidden(
    verb, root, asked, whose, is_alike
):
    root.write("context/people/Bo Reed.md", "# Bo Reed\n")
    root.write("tasks.md", f"- [ ] {whose} promo packet 📅 2027-01-08\n")
    text = (await verb(f"!{asked}")).text
    assert f"- {whose} promo packet" in text and "- the promo packet" in text
    assert ("likely duplicates" in text or "May be one task" in text) == is_alike


async def test_a_prep_points_out_no_repeat_from_anothers_one_on_one(verb, root):
    root.write("1-1s/Bo Reed.md", "## 2027-01-06\n- [ ] Ada: runbook for the walnuts\n")
    assert "likely duplicates" in (await verb("!tasks Ada")).text
    assert "walnuts" not in repr(await verb("!prep Ada"))
