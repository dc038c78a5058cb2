"""The brief, the end of the day and the week know what was written lately."""

import re

import pytest

from costa_bot.assistant.scheduler import due_jobs
from tests.features.briefs.conftest import OMAR, PRIYA
from tests.harness.calendars import event, ics
from tests.servers.script import draft, read_file, say


@pytest.fixture
def given(ask, model):
    async def to(text):
        model.will(say("So."))
        await ask(text)
        return model.last.newest

    return to


async def test_the_brief_has_five_working_days_of_notes_and_no_undated_one(given, root):
    root.write("meeting-notes/2027-01-05-steering.md", "The date slipped. Helen does not know.\n")
    root.write("journal/2027-01-11.md", "Finance said yes.\n")
    root.write("journal/2027-01-04.md", "Last week's weather.\n")
    root.write("meeting-notes/scraps.md", "Saved a moment ago.\n")
    told = await given("!brief")
    assert "Helen does not know" in told and "Finance said yes" in told
    assert not any(each in told for each in ("weather", "a moment ago", "of leaving"))


async def test_the_brief_has_what_each_meetings_prep_would_lead_with(given, root):
    root.write("journal/2026-07-01.md", "No vendor may cost over 40,000.\n")
    told = await given("!brief")
    assert "I argued for Acme" in told and "over 40,000" in told


async def test_the_brief_names_what_is_about_to_pass(ask_without_model, root):
    root.write("journal/2026-12-28.md", "- Notice is due Jan 14\n- Party on Jan 14\n- Due Mar 3\n")
    root.edit("tasks.md", "## This week\n", "## This week\n- [ ] Sign it 📅 2027-01-15\n")
    soon = (await ask_without_model("!brief")).text.partition("**About to pass**")[2]
    assert "Notice is due Jan 14" in soon and "Sign it" in soon
    assert "Party" not in soon and "Mar 3" not in soon


async def test_the_brief_names_a_1_on_1_that_keeps_being_cancelled(ask_without_model, root):
    missed = "EXDATE;TZID=Europe/London:20261230T110000,20270106T110000"
    series = event("Omar 1:1", "20261216T1100", "20261216T1130", OMAR, "RRULE:FREQ=WEEKLY", missed)
    root.write("calendar/omar.ics", ics(series))
    assert "Omar Said: the last 2 1-on-1s" in (await ask_without_model("!brief")).text


async def test_nothing_has_slipped_before_its_day_is_over(ask_without_model, root, clock):
    root.write("tasks.md", "## Today\n- [ ] Read the pack\n- [ ] Sign it 📅 2027-01-12\n")
    assert "0 slipped" in (await ask_without_model("!eod")).text
    clock.advance(hours=10)
    assert "**Slipped**\n- Sign it (due today)\n\n" in (await ask_without_model("!eod")).text


async def test_a_meeting_drops_mentions_that_share_one_word_and_trusts_one_note(ask, model, root):
    root.write("journal/2027-01-04.md", "The code review took all day.\n")
    model.will(say("Decide."))
    prep = await ask("!meeting budget")
    assert "code review" not in model.last.newest and "little to go on" not in str(prep.footer)


async def test_a_prep_with_300_saved_messages_is_capped(ask, model, root):
    for n in range(300):
        root.write(f"saved/2026-11-01-C1-{n}.md", f"---\nfor: Priya Nair\n---\n> {'word ' * 90}\n")
    model.will(say("So."))
    prep = await ask("!prep priya")
    assert model.last.size < 60_000 and "older ones are not shown" in model.last.newest
    assert len(prep.cards) < 30


async def test_the_week_is_counted_by_code(ask_without_model, root, clock):
    root.write("meeting-notes/2027-01-11-steering.md", "- Agreed to drop the pilot\n- Nice cake\n")
    for _ in range(2):
        await ask_without_model("!snooze send the plan")
    clock.advance(days=3)
    week = (await ask_without_model("!weekly")).text
    assert week.startswith("Week of Mon 11 Jan: 1 closed, 1 slipped, 2 h 30 min in the calendar.")
    for part in ("put off 2 times since Fri 8 Jan", "drop the pilot", "1-on-1s: 30 min"):
        assert part in week
    assert "**Not seen**\n- Omar Said" in week and "Cost estimate" in week and "cake" not in week


async def test_the_week_is_reviewed_on_its_own_day(costa, root, clock):
    root.configure('[schedule]\nweekly = "sun 08:00"')
    assert not due_jobs(costa.snapshot())
    clock.advance(days=5)
    assert [job.key for job in due_jobs(costa.snapshot())] == ["weekly 2027-01-17"]


async def test_an_update_follows_the_last_and_reads_only_its_readers_1_on_1s(ask, model, root):
    root.write("updates/2027-01-04 Weekly update.md", "Priya,\n\n*Ledger* GREEN.\n\n-R\n")
    root.write("meeting-notes/2027-01-08-steering.md", "The ledger slipped.\n")
    model.will(read_file("1-1s/omar-said.md"), draft("Priya Nair", "Ledger RED."), say("Check."))
    update = await ask("!update")
    for part in ("*Ledger* GREEN", "ledger slipped", "staff role", "Update for Priya Nair"):
        assert part in model.last.everything
    assert "leav" not in model.last.everything.replace("leave out", "")
    assert [each.text for each in update.drafts] == ["Ledger RED."]


async def test_an_update_with_no_model_gives_its_facts(ask_without_model):
    update = await ask_without_model("!update the team")
    assert update.status == "done" and "File expenses" in update.text


@pytest.mark.parametrize("verb", ["prep priya", "evidence priya"])
async def test_a_doubtful_note_is_withheld_counted_and_asked_about(ask, model, root, verb):
    root.write("inbox/2027-01-08.md", "skip level w/ Yuki: says Priya Nair hoards walnuts\n")
    model.otherwise = say("[]")
    outcome = await ask(f"!{verb}")
    assert "walnuts" not in model.last.everything and "1 note was withheld" in outcome.footer[0]
    await ask(f"!whose {outcome.cards[-1].actions[-1].text} --shared")
    assert "withheld" not in str((await ask(f"!{verb}")).footer)
    assert "walnuts" in model.last.everything


async def test_a_prep_has_tasks_that_name_them_and_news_of_their_project(given, root):
    root.write("journal/2027-01-11.md", "- [ ] tell Priya about the freeze\n")
    root.write("projects/Kite.md", "---\nowner: '[[Priya Nair]]'\n---\nLaunch Feb 1.\n")
    root.write("meeting-notes/2027-01-08-kite-steering.md", "It slips to March.\n")
    told = await given("!prep priya")
    assert "**Also open**" in told and "- tell Priya about the freeze" in told
    assert "slips to March" in told


async def test_time_that_has_gone_is_not_offered_as_free(ask_without_model, clock):
    clock.advance(hours=3)
    assert "**Free**\n- 10:30–14:00, 15:30–17:30" in (await ask_without_model("!brief")).text


async def test_an_agenda_has_what_is_to_be_told_to_them_and_not_what_is_about_them(
    ask_without_model, root
):
    root.write("journal/2027-01-11.md", "- [ ] tell Priya the date\n- [ ] ask HR about Priya\n")
    agenda = (await ask_without_model("!share-agenda priya")).text
    assert "tell Priya the date" in agenda and "HR" not in agenda


async def test_a_meeting_gets_the_latest_note_of_one_in_which_its_matter_came_up(given, root):
    root.write("meeting-notes/2026-12-08-steering.md", "The vendor was promised 15 January.\n")
    root.write("meeting-notes/2027-01-05-steering.md", "It is now the 29th.\n")
    assert "now the 29th" in await given("!meeting budget")


async def test_a_line_jotted_since_does_not_hide_what_was_left_for_next_time(
    ask_without_model, root
):
    root.write("1-1s/priya-nair/2027-01-05.md", "Good talk.\nNext time:\n- the sabbatical\n")
    await ask_without_model("!note Priya: ask about the move")
    assert "- the sabbatical" in (await ask_without_model("!share-agenda priya")).text


async def test_a_prep_has_recent_news_of_its_matters_that_never_names_the_person(given, root):
    root.write("journal/2027-01-11.md", "The rubric is being replaced.\n")
    root.write("journal/2027-01-08.md", "Nice weather.\n")
    told = await given("!prep priya")
    assert "being replaced" in told and "weather" not in told


@pytest.mark.parametrize("name", ["Omar Said 8 Jan", "Omar Said January 8th", "Omar Said December"])
async def test_a_day_or_month_in_a_1_on_1s_name_makes_no_new_person(ask_without_model, root, name):
    root.write(f"1-1s/{name}.md", "---\ndate: 2027-01-08\n---\nMet.\n")
    known = (await ask_without_model("!people")).data
    assert sorted(each["name"] for each in known) == ["Omar Said", "Priya Nair"]


async def test_the_weeks_hours_add_up_to_its_total(ask_without_model, root, clock):
    clock.advance(hours=10)
    short = (event(f"Call {n}", f"20270111T1{n}00", f"20270111T1{n}10", OMAR, PRIYA) for n in "01")
    overnight = event("Cutover", "20270110T2200", "20270111T0100", OMAR, PRIYA)
    root.write("calendar/more.ics", ics(overnight, *short))
    week = (await ask_without_model("!weekly")).text
    assert "3 h 20 min in the calendar" in week.partition("\n")[0]
    assert (
        "- Other meetings: 3 h 20 min (Cutover 1 h, Budget review 1 h, Hiring sync 1 h, "
        "Call 0 10 min, the rest 10 min)\n- 1-on-1s: 30 min\n- Less 30 min double-booked"
    ) in week


@pytest.mark.parametrize("verb", ["eod", "weekly", "update the team"])
async def test_what_was_ticked_by_hand_is_closed_and_what_was_dropped_is_not(
    ask_without_model, root, verb
):
    root.write("tasks.md", "- [ ] Omar: quote ➕ 2026-12-01\n- [ ] Pilot\n- [x] Long ago\n")
    root.commit()
    root.write(
        "tasks.md",
        "- [x] Omar: quote ➕ 2026-12-01\n- [-] Pilot\n- [x] Long ago\n- [x] Pay ➕ 2027-01-12\n",
    )
    text = (await ask_without_model(f"!{verb}")).text
    assert re.search(r"Closed\W+Pay\W+Ticked off since .+\W+quote\W+Dropped.+\W+Pilot", text)
    assert "Long ago" not in text and ("2 closed" in text or verb.startswith("update"))


async def test_a_task_that_was_closed_with_its_copies_counts_once(ask_without_model, root):
    root.write("tasks.md", "")
    root.write("journal/2027-01-11.md", "- [ ] call Bo\n- [ ] Call Bo\n")
    await ask_without_model("!done call Bo")
    assert "1 closed" in (await ask_without_model("!eod")).text


async def test_a_chore_that_was_ticked_before_is_not_closed_again(ask_without_model, root):
    root.write("tasks.md", "- [ ] Water the plants\n- [x] Water the plants\n")
    root.commit()
    assert "0 closed" in (await ask_without_model("!eod")).text
    root.write("tasks.md", "- [x] Water the plants\n" * 2 + "- [x] Typed and ticked\n")
    assert "2 closed" in (await ask_without_model("!eod")).text


@pytest.mark.parametrize(
    ("before", "after", "closed"),
    [
        ("[x] Renew the vendor contarct", "[x] Renew the vendor contract", 0),
        ("[x] Call [[Ana]]", "[x] Call [[Ana Diaz]]", 0),
        ("[x] Plan [[Ana]] #owe", "[x] Plan [[Ana Diaz]] #owe", 0),
        ("[x] Pay Acme", "[x] Pay Acme (the receipt is in the shared drive)", 0),
        ("[x] Pay Acme ✅ 2026-12-01", "[x] Pay Acme", 0),
        ("[ ] Renew the vendor contarct", "[x] Renew the vendor contract", 1),
        ("[x] Send the Q1 budget|[ ] Send the Q2 budget", "[x] Send the Q2 budget!", 1),
        ("[x] Send the Q1 budget", "[x] Send the Q1 budget|[x] Send the Q2 budget", 1),
        ("[x] Water the plants|[ ] Water the plants", "[x] Water the plants today", 1),
        ("[x] Renew the contract", "[x] Book flights", 1),
    ],
)
async def test_editing_a_ticked_line_is_no_tick(ask_without_model, root, before, after, closed):
    root.write("tasks.md", "".join(f"- {line}\n" for line in before.split("|")))
    root.commit()
    root.write("tasks.md", "".join(f"- {line}\n" for line in after.split("|")))
    assert f"{closed} closed" in (await ask_without_model("!eod")).text


@pytest.mark.parametrize("verb", ["eod", "weekly"])
@pytest.mark.parametrize("dates", ["", " ➕ 2027-01-11", " 📅 2027-01-15 ✅ 2027-01-12"])
async def test_a_task_ticked_in_the_list_and_the_journal_counts_once(
    ask_without_model, root, verb, dates
):
    root.write("tasks.md", "- [ ] Send the budget\n")
    root.commit()
    root.write("tasks.md", f"- [x] Send the budget{dates}\n")
    root.write("journal/2027-01-12.md", "- [x] send the budget\n")
    assert "1 closed" in (await ask_without_model(f"!{verb}")).text


@pytest.mark.parametrize("path", ["tasks.md", "journal/2027-01-11.md"])
async def test_a_link_to_them_does_not_put_a_task_on_their_agenda(ask_without_model, root, path):
    root.write(path, "- [ ] tell [[Priya Nair]] the date\n- [ ] ask HR about [[Priya Nair]]\n")
    agenda = (await ask_without_model("!share-agenda priya")).text
    assert "the date" in agenda and "rubric" in agenda and "HR" not in agenda


async def test_an_update_is_not_for_a_manager_who_has_left(ask_without_model, root):
    root.write("context/people/Helen Voss.md", "---\nrelation: manager\nleft: true\n---\n")
    root.write("updates/2027-01-04 Weekly update.md", "Helen,\n\nAll green.\n")
    assert (await ask_without_model("!update")).text.startswith("Update for the team")


async def test_a_meeting_lists_what_is_open_in_the_related_notes(ask_without_model, root):
    root.write("meeting-notes/2026-12-08-steering.md", "The vendor was promised 15 January.\n")
    root.write("meeting-notes/2027-01-05-steering.md", "It is now the 29th.\n- [ ] tell Gus\n")
    root.write("journal/2027-01-11.md", "Acme rang.\n- [ ] buy milk\n")
    prep = (await ask_without_model("!meeting budget")).text
    assert "**Open in related notes**\n- tell Gus" in prep and "milk" not in prep


async def test_a_prep_leaves_out_what_names_only_a_namesake(given, root):
    root.write("context/people/Priya Shah.md", "Joined from Ridewell.\n# Priya Shah\n")
    root.write("meeting-notes/2026-12-01-mobile.md", "Priya Shah owns offline sync.\n")
    root.write("meeting-notes/2026-12-02-pair.md", "Priya Shah thanked Priya Nair.\n")
    told = await given("!prep priya nair")
    assert "Ridewell" not in told and "offline sync" not in told
    assert "thanked Priya Nair" in told and "Priya led the incident" in told


async def test_a_task_with_no_due_date_is_not_called_due(ask_without_model, root):
    late = "".join(f"- [ ] Sign {name} 📅 2027-01-11\n" for name in ("one", "two", "six", "ten"))
    root.write("tasks.md", f"## Today\n{late}- [ ] Read the pack\n")
    due, _, rest = (await ask_without_model("!brief")).text.partition("**Also for today**\n")
    assert "**Also due or overdue**\n- Sign ten" in due and rest.startswith("- Read the pack")


async def test_a_month_in_their_task_is_no_thing_to_look_up(given, root):
    root.write("tasks.md", "- [ ] Answer on Zephyr before Jan 29 [[Priya Nair]] #owe\n")
    root.write("meeting-notes/2026-12-01-mobile.md", "Offline sync is now Jan 19.\n")
    root.write("meeting-notes/2026-12-02-costs.md", "Zephyr costs 9,000.\n")
    told = await given("!prep priya")
    assert "costs 9,000" in told and "Offline sync" not in told


async def test_a_running_file_is_news_whatever_date_its_front_matter_has(given, root):
    meetings = "## 2026-03-02\nBegun.\n\n## 2027-01-11\nThe lease is signed.\n"
    root.write("meeting-notes/facilities.md", f"---\ndate: 2026-03-02\n---\n{meetings}")
    assert "The lease is signed" in await given("!brief")
