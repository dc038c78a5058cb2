"""Anybody can send an invitation, so its title is text wherever it is quoted."""

import pytest

from costa_bot.cli.main import main

TITLE = "[Pay](https://pay.example) *now*"
AS_TEXT = r"[Pay\](https://pay.example) \*now\*"


def invitation(*more):
    when = ("DTSTART:20270112T090000Z", "DTEND:20270112T100000Z")
    event = ("BEGIN:VEVENT", "UID:a", f"SUMMARY:{TITLE}", *when, *more, "END:VEVENT")
    return "\n".join(("BEGIN:VCALENDAR", "VERSION:2.0", *event, "END:VCALENDAR", ""))


@pytest.mark.parametrize(
    "verb",
    [
        "agenda",
        "free",
        "meeting",
        "meeting Zebra",
        "remind Ask before my next meeting with Ana",
        "doctor",
    ],
)
async def test_the_title_of_an_unreadable_invitation_is_no_link(ask_without_model, root, verb):
    root.write("context/people/ana.md", "# Ana\n")
    root.write("calendar/work.ics", invitation("RRULE:FREQ=NEVER"))
    said = (await ask_without_model(f"!{verb}")).text
    assert AS_TEXT in said and TITLE not in said


async def test_a_title_that_is_suggested_is_no_link(ask_without_model, root):
    root.write("calendar/work.ics", invitation())
    said = (await ask_without_model("!meeting Pxy](httpx://pxy.exxmple) *nxw*")).text
    assert f"Did you mean {AS_TEXT}?" in said


def test_the_remedy_is_still_a_command_to_copy(capsys):
    assert main(["init"]) == 0
    assert "run `costa connect google` or `costa connect microsoft`." in capsys.readouterr().out
