import pytest

from tests.harness.calendars import attendee, event, ics
from tests.harness.shell import costa_command
from tests.servers.script import run, say


@pytest.fixture(autouse=True)
def calendar(root):
    events = (
        event("Stand-up", "20270112T0930", "20270112T1000"),
        event("Planning", "20270118T0900", "20270118T1200"),
        event("OOO", "20270119T0000", "20270120T0000"),
        event("Retro", "20270122T1600", "20270122T1700"),
        event("Later", "20270125T1000", "20270125T1100"),
    )
    root.write("calendar/work.ics", ics(*events))


def spans(outcome):
    return [f"{each['start'][8:16]}-{each['end'][11:16]}" for each in outcome.data]


@pytest.mark.parametrize(
    "typed",
    ["next week", "--date next week", "--date Monday --until Friday", "18 Jan --until 24 Jan"],
)
async def test_next_week_is_the_week(ask, typed):
    titles = [each["title"] for each in (await ask(f"!agenda {typed}")).data]
    assert titles == ["Planning", "OOO", "Retro"]


async def test_free_time_is_within_the_hours_and_skips_days_away(ask):
    await ask("!set hours 08:00-17:00")
    free = await ask("!free next week --minutes 90")
    assert spans(free) == ["18T12:00-17:00", "20T08:00-17:00", "21T08:00-17:00", "22T08:00-16:00"]
    assert "Tue 19 Jan: away" in free.text


async def test_time_that_has_passed_is_not_free(ask, clock):
    clock.advance(hours=3)
    assert spans(await ask("!free")) == ["12T11:00-17:30"]


@pytest.mark.parametrize(
    ("typed", "said"),
    [
        ("--until yesterday", "Swap"),
        ("--until 2030-01-01", "366 days"),
        ("--minutes x", "--minutes"),
    ],
)
async def test_a_bad_range_is_wrong_usage(ask, typed, said):
    outcome = await ask(f"!free {typed}")
    assert outcome.wrong_usage and said in outcome.text


async def test_the_shell_reads_a_date_of_several_words_as_slack_does():
    finished = await costa_command("brief", "--date", "next", "monday", "--json")
    assert finished.status == 0 and finished.outcome["text"].startswith("Mon ")


async def test_an_owner_known_only_by_name_is_no_guest_at_their_own_lunch(costa, root):
    host = "ORGANIZER;CN=Robin Owner:mailto:robin@example.com"
    root.write("calendar/work.ics", ics(event("Lunch", "20270112T1200", "20270112T1300", host)))
    root.configure('name = "Robin Owner"')
    agenda = costa.snapshot().agenda(costa.snapshot().today)
    assert agenda.is_own_time(agenda.events[0])


async def test_the_model_learns_who_is_invited_and_what_is_cancelled(ask, model, root):
    invited = [attendee(name, f"{name}@example.com") for name in ("Ann", "Bo", "Cy", "Di", "Ed")]
    review = event("Review", "20270301T1000", "20270301T1100", *invited)
    demo = event("Demo", "20270302T1400", "20270302T1500", "STATUS:CANCELLED")
    root.write("calendar/work.ics", ics(review, demo))
    model.will(run("agenda", "1 March") & run("agenda", "March"), say("So."))
    await ask("who comes to the review, and is the demo still on?")
    day, month = (each["content"] for each in model.last.results)
    assert "Review (with Ann; Bo; Cy; Di; Ed)" in day and "Demo" not in day
    assert "Review (with Ann; Bo; Cy and 2 more)" in month and "1 event." in month
    assert "Cancelled, and not counted above:\n- Tue 2 Mar 14:00–15:00 Demo" in month
    typed = await ask("!agenda March")
    assert "Ann" not in typed.text and "Demo" not in typed.text


@pytest.mark.parametrize("words", ["BOARD", "board meet", "soren"])
async def test_a_range_can_be_narrowed_to_a_title_or_an_invitee(ask, root, words):
    board = event("Board meeting", "20270325T1000", "20270325T1100", attendee("Søren", "s@x.org"))
    root.write("calendar/work.ics", ics(board, event("Demo", "20270325T1030", "20270325T1130")))
    outcome = await ask(f"!agenda --until 2027-06-30 --matching {words}")
    assert [each["title"] for each in outcome.data] == ["Board meeting"]
    assert "Board meeting (clashes with Demo)" in outcome.text
