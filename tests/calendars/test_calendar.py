import json
from datetime import date, timedelta

import pytest

from costa_bot.calendars import Attendee, Calendars, check
from costa_bot.errors import CostaError
from costa_bot.root.folder import Root
from costa_bot.root.view import View
from tests.harness.calendars import attendee, event, ics

NINE = ("20270112T0900", "20270112T1000")
WEEKLY = "RRULE:FREQ=WEEKLY"


@pytest.fixture
def read(root, tmp_path):
    root.configure('emails = ["Robin@example.com"]')

    def agenda(*events, day="2027-01-12", days=1):
        if events:
            root.write("calendar/work.ics", ics(*events))
        calendars = Calendars(tmp_path / "calendars", [])
        return calendars.agenda(View(Root.open(root.path)), date.fromisoformat(day), days)

    return agenda


def titles(agenda):
    return [each.title for each in agenda.events]


def starts(agenda):
    return [f"{each.start:%d %H:%M}" for each in agenda.events]


def custom_zone(offset, rule=()):
    offsets = (f"TZOFFSETFROM:{offset}", f"TZOFFSETTO:{offset}")
    standard = ("BEGIN:STANDARD", "DTSTART:16010101T000000", *offsets, *rule, "END:STANDARD")
    return ["BEGIN:VTIMEZONE", "TZID:Customized Time Zone", *standard, "END:VTIMEZONE"]


# For each file: the zone that its expectations are in, and the starts on days that have any.
PUBLIC = {
    "google_work_calendar": ("Europe/Paris", {"01-08": "10:00 11:00 14:00 16:00 17:00"}),
    "google_moved": ("Australia/Sydney", {"08-14": "14:00", "08-16": "00:00"}),
    "google_evening_override": ("America/Los_Angeles", {"08-01": "19:00"}),
    "google_x_wr_timezone": ("America/New_York", {"12-22": "12:00 21:00"}),
    "outlook_allday_overrides": ("Europe/London", {"09-04": "00:00"}),
    "outlook_windows_tz_exdate": ("Europe/Berlin", {}),
    "thunderbird_cancelled_instance": ("Europe/Berlin", {}),
    "outlook_customized_tz": ("UTC", {"08-25": "14:35"}),
    "outlook_allday_moved": ("Europe/Berlin", {"02-27": "00:00"}),
    "outlook_display_name_tz": ("UTC", {"10-28": "02:30 17:30"}),
    "apple_statuses": ("UTC", {}),
}


def test_real_exports_give_the_expected_days(read, root, shared_data):
    for case in json.loads((shared_data / "ics/EXPECTED.json").read_text()):
        zone, days = PUBLIC[case["file"].removesuffix(".ics")]
        root.write("costa.toml", f'format = 1\ntimezone = "{zone}"\n')
        root.write("calendar/work.ics", (shared_data / "ics" / case["file"]).read_bytes())
        agenda = read(day=case["day"])
        assert " ".join(each[3:] for each in starts(agenda)) == days.get(case["day"][5:], ""), case
        assert len(agenda.events) == case["raw_count"] - ("CANCELLED" in case["detail"]), case
        assert not agenda.problems


def test_cancelled_and_declined_meetings_are_hidden(read):
    agenda = read(
        event("Status", *NINE, "STATUS:CANCELLED"),
        event("Canceled: Outlook", *NINE),
        event("Cancelled: British", *NINE),
        event("I said no", *NINE, attendee("Robin", "ROBIN@example.com", "DECLINED")),
        event("They said no", *NINE, attendee("Ana", "ana@example.com", "DECLINED")),
        event("Cancelled orders review", *NINE),
    )
    assert titles(agenda) == ["Cancelled orders review", "They said no"]


def test_an_occurrence_keeps_its_name_when_it_moves(read):
    series = event("Sync", *NINE, WEEKLY, uid="s")
    before = read(series, event("Once", *NINE, uid="o"), days=14)
    after = read(
        series,
        event("Sync", "20270114T1500", "20270114T1600", "RECURRENCE-ID:20270112T090000Z", uid="s"),
        event("Once", "20270113T0900", "20270113T1000", uid="o"),
        days=14,
    )
    assert starts(after) == ["13 09:00", "14 15:00", "19 09:00"]
    assert [each.occurrence for each in after.events] == [each.occurrence for each in before.events]
    assert len({each.occurrence for each in after.events}) == 3
    assert [each.uid for each in after.events] == ["o", "s", "s"]


def test_a_day_that_outlook_moves_keeps_its_name(read):
    series = event("Duty", "20270706", "20270707", WEEKLY, uid="s")
    midnight = "RECURRENCE-ID;TZID=W. Europe Standard Time:20270706T000000"
    [before] = read(series, day="2027-07-05", days=5).events
    moved = event("Duty", "20270708", "20270709", midnight, uid="s")
    [after] = read(series, moved, day="2027-07-05", days=5).events
    assert (after.start.day, after.occurrence) == (8, before.occurrence)


def test_excluded_and_cancelled_occurrences_are_gone_and_the_last_day_counts(read):
    off = ("RECURRENCE-ID:20270114T090000Z", "STATUS:CANCELLED")
    agenda = read(
        event("A", *NINE, "RRULE:FREQ=DAILY;UNTIL=20270115", "EXDATE:20270113T090000", uid="s"),
        event("A", "20270114T0900", "20270114T1000", *off, uid="s"),
        days=7,
    )
    assert starts(agenda) == ["12 09:00", "15 09:00"]


@pytest.mark.parametrize(
    ("zone", "in_london"),
    [
        ("Pacific Standard Time", "20:00"),
        ("(UTC-05:00) Eastern Time (US & Canada)", "17:00"),
        ("(GMT+10:00) Canberra, Melbourne, Sydney", "03:00"),
        ("(UTC+01:00) Amsterdam, Berlin, Bern, Rome, Stockholm, Vienna", "11:00"),
        ("(UTC+05:30) Chennai, Kolkata, Mumbai, New Delhi", "07:30"),
        ("(UTC) Dublin, Edinburgh, Lisbon, London", "12:00"),
        ("GMT+0200", "11:00"),
        ("/mozilla.org/20050126_1/America/New_York", "17:00"),
        ("america/new_york", "17:00"),
        (None, "12:00"),
    ],
)
def test_zones_are_understood_however_they_are_named(read, zone, in_london):
    agenda = read(event("A", "20270706T1200", "20270706T1300", zone=zone), day="2027-07-06")
    assert starts(agenda) == [f"06 {in_london}"]


@pytest.mark.parametrize("zone", ["Mars/Olympus", "(UTC+09:00) London", "Customized Time Zone"])
def test_an_unknown_zone_is_named_on_the_days_that_it_touches(read, zone):
    agenda = read(event("Odd", *NINE, zone=zone), event("Fine", *NINE))
    assert titles(agenda) == ["Fine"]
    assert f'"Odd" is left out, as its time zone "{zone}" is unknown' in agenda.problems[0]
    assert not read(day="2027-01-20").problems


def test_a_customised_zone_belongs_to_its_own_calendar(read, root):
    for name, zone in (("a", custom_zone("+0200")), ("b", custom_zone("-0300")), ("c", [])):
        root.write(
            f"calendar/{name}.ics", ics(zone, event(name, *NINE, zone="Customized Time Zone"))
        )
    agenda = read()
    assert starts(agenda) == ["12 07:00", "12 12:00"]
    assert agenda.problems[0].startswith("calendar/c.ics")


@pytest.mark.parametrize(
    ("zone", "day", "expected"),
    [
        ("Europe/London", "2027-03-27", ["27 09:00", "28 09:00"]),
        ("Europe/London", "2027-10-30", ["30 09:00", "31 09:00"]),
        (None, "2027-03-27", ["27 09:00", "28 09:00"]),
        ("America/New_York", "2027-03-13", ["13 14:00", "14 13:00"]),
        ("America/New_York", "2027-10-30", ["30 14:00", "31 13:00"]),
    ],
)
def test_a_series_follows_its_own_clock_through_both_changes(read, zone, day, expected):
    assert (
        starts(read(event("A", *NINE, "RRULE:FREQ=DAILY", zone=zone), day=day, days=2)) == expected
    )


def test_the_skipped_hour_and_the_repeated_hour_are_real_times(read):
    assert starts(read(event("A", "20270328T0130", None), day="2027-03-28")) == ["28 02:30"]
    twice = (
        event("Early", "20271031T0045", None, zone="UTC"),
        event("Late", "20271031T0115", None, zone="UTC"),
    )
    assert starts(read(*twice, day="2027-10-31")) == ["31 01:45", "31 01:15"]


def test_an_event_with_no_end_is_a_moment_or_a_day(read):
    agenda = read(
        event("Day", "20270112", None),
        event("Moment", "20270112T0900", None),
        event("Lasting", "20270112T1000", None, "DURATION:PT45M"),
    )
    assert [(each.all_day, each.end - each.start) for each in agenda.events] == [
        (True, timedelta(days=1)),
        (False, timedelta()),
        (False, timedelta(minutes=45)),
    ]


def test_a_long_event_is_on_each_of_its_days_and_no_other(read):
    agenda = read(
        event("Leave", "20260101", "20270114"),
        event("Flight", "20270112T2200", "20270113T0600"),
        event("Party", "20270112T2300", "20270113T0000"),
        days=3,
    )
    days = [[each.title for each in agenda.on(date(2027, 1, day))] for day in (12, 13, 14)]
    assert days == [["Leave", "Flight", "Party"], ["Leave", "Flight"], []]


@pytest.mark.parametrize(
    ("start", "line", "reason"),
    [
        (NINE[0], "RRULE:FREQ=SOMETIMES", "cannot be read"),
        (NINE[0], "RRULE:FREQ=DAILY;INTERVAL=0", "cannot be read"),
        (NINE[0], "EXDATE:soon", "cannot be read"),
        ("20271341T0900", WEEKLY, "cannot be read"),
        (NINE[0], "RRULE:FREQ=SECONDLY", "more than 24 times a day"),
        (NINE[0], "RRULE:FREQ=HOURLY;BYMINUTE=0,30", "more than 24 times a day"),
        ("19000101T0900", "RRULE:FREQ=DAILY", "over 20,000 times since 1900"),
        (NINE[0], "RRULE:FREQ=DAILY;BYMONTH=2;BYMONTHDAY=30", "never falls on a real date"),
    ],
)
def test_one_bad_series_is_named_and_hides_nothing_else(read, start, line, reason):
    agenda = read(event("Bad", start, None, line), event("Fine", *NINE))
    assert titles(agenda) == ["Fine"]
    [problem] = agenda.problems
    assert problem.startswith('calendar/work.ics: "Bad"') and reason in problem


def test_old_birthdays_and_rare_rules_are_within_the_limits(read):
    agenda = read(
        event("Birthday", "16040229", None, "RRULE:FREQ=YEARLY;BYMONTH=2;BYMONTHDAY=29"),
        event("Close", "20100129", None, "RRULE:FREQ=MONTHLY;BYDAY=MO,TU,WE,TH,FR;BYSETPOS=-1"),
        day="2028-02-29",
    )
    assert (titles(agenda), agenda.problems) == (["Birthday", "Close"], ())


def test_a_calendar_that_repeats_too_much_in_all_is_refused(read):
    agenda = read(*(event("A", "19800101T0900", None, "RRULE:FREQ=DAILY") for _ in range(60)))
    assert "over 1,000,000 repeats" in agenda.problems[0]


def test_many_problems_are_counted_rather_than_listed(read):
    agenda = read(*(event(f"Odd {number}", *NINE, zone="Nowhere") for number in range(9)))
    assert agenda.problems[5:] == ("calendar/work.ics: 4 more events left out.",)


def test_attendees_are_the_other_people(read):
    group, lone = read(
        event(
            "Group",
            *NINE,
            "ORGANIZER;CN=ana@example.com:MAILTO:Ana@example.com",
            attendee("Robin", "robin@example.com"),
            "ATTENDEE;CN=Ben;EMAIL=ben@example.com:/12345/principal/",
            attendee("Silva, Ana", "ana@example.com"),
            "ATTENDEE;CUTYPE=ROOM;CN=Attic:mailto:attic@example.com",
            attendee("Cellar", "c_1@resource.calendar.google.com"),
        ),
        event("Lone", *NINE, "ATTENDEE:mailto:cy@example.com"),
    ).events
    assert group.attendees == (
        Attendee("Silva, Ana", "ana@example.com"),
        Attendee("Ben", "ben@example.com"),
    )
    assert lone.attendees == (Attendee("", "cy@example.com"),)


@pytest.mark.parametrize(
    ("line", "busy", "tentative"),
    [
        ("TRANSP:OPAQUE", True, False),
        ("TRANSP:TRANSPARENT", False, False),
        ("X-MICROSOFT-CDO-BUSYSTATUS:FREE", False, False),
        ("X-MICROSOFT-CDO-BUSYSTATUS:TENTATIVE", True, True),
        ("STATUS:TENTATIVE", True, True),
        (attendee("Robin", "robin@example.com", "TENTATIVE"), True, True),
    ],
)
def test_free_and_tentative_time_is_marked(read, line, busy, tentative):
    [found] = read(event("A", *NINE, line)).events
    assert (found.busy, found.tentative) == (busy, tentative)


@pytest.mark.parametrize(
    "written",
    [
        "<p>Is p99 &lt; 200ms?</p><b>Decide.</b>",
        r"Is p99 < 200ms?\n____________\nMicrosoft Teams meeting\nJoin on your computer\n"
        r"Passcode: x1\n____________\nDecide.",
        r"Is p99 < 200ms?\nDecide.\n\n-::~:~::~:~:~::-\nJoin with Google Meet: "
        r"https://meet.google.com/a-b-c\nOr dial: +44 20 7946 0000\n-::~:~::~:~:~::-",
        r"Is p99 < 200ms?\nAna is inviting you to a scheduled Zoom meeting.\nJoin Zoom Meeting\n"
        r"https://x.zoom.us/j/1?pwd=2\nMeeting ID: 1\nOne tap mobile\n"
        r"+15550100000\,\,1# US\nDecide.",
    ],
)
def test_a_description_is_what_the_organiser_wrote(read, written):
    place = r"LOCATION:Microsoft Teams Meeting\; Attic\; https://x.zoom.us/j/1"
    [found] = read(event("A", *NINE, f"DESCRIPTION:{written}", place)).events
    assert (found.description, found.location) == ("Is p99 < 200ms?\nDecide.", "Attic")


def test_a_long_description_is_cut(read):
    [found] = read(event("A", *NINE, "DESCRIPTION:" + "word " * 9000)).events
    assert len(found.description) == 1500 and found.description.endswith("…")


def test_an_event_in_two_calendars_counts_once_as_last_revised(read, root):
    names = ("Same", "Moved", "Dropped")
    stale = [event(name, *NINE, uid=name) for name in names]
    root.write("calendar/old.ics", ics(*stale, event("Copied", *NINE)))
    agenda = read(
        stale[0],
        event("Moved", "20270120T0900", "20270120T1000", "SEQUENCE:1", uid="Moved"),
        event("Canceled: Dropped", *NINE, uid="Dropped"),
        event("Copied", *NINE),
    )
    assert titles(agenda) == ["Copied", "Same"]


def test_events_that_share_an_id_or_have_none_are_all_kept(read):
    bare = [[line for line in event(name, *NINE) if line[:4] != "UID:"] for name in "CD"]
    agenda = read(event("A", *NINE, uid="x"), event("B", *NINE, uid="x"), *bare)
    assert titles(agenda) == list("ABCD")
    assert len({each.occurrence for each in agenda.events}) == 4


def test_a_private_calendar_is_absent_even_once_cached(read, root):
    root.write("calendar/doctor.ics", ics(event("Scan", *NINE)))
    assert titles(read(event("Work", *NINE))) == ["Scan", "Work"]
    root.configure('private = ["calendar/doctor.ics"]')
    assert (titles(read()), read().problems) == (["Work"], ())


def test_no_calendar_is_not_an_empty_one(read, root):
    assert "No calendar is connected" in read().problems[0]
    root.write("calendar/takeout.zip", b"PK")
    assert "calendar/takeout.zip is not read" in read().problems[0]
    (root.path / "calendar/takeout.zip").unlink()
    assert read([]).problems == ()


@pytest.mark.parametrize(
    "saved",
    [
        lambda data: b"\xef\xbb\xbf" + data,
        lambda data: data.replace(b"\r\n", b"\n"),
        lambda data: data.replace(b"\r\n", b"\r"),
        lambda data: data.replace(b"\r\n", b" \r\n\r\n"),
        lambda data: data.replace(b"\xc3", b"\xc3\r\n "),
        lambda data: ics().encode() + data + b"\x1a",
    ],
)
def test_a_file_reads_the_same_however_it_was_saved(read, root, saved):
    root.write("calendar/Work.ICS", saved(ics(event("Café", *NINE)).encode()))
    assert (titles(read()), read().problems) == (["Café"], ())


@pytest.mark.parametrize(
    ("data", "reason"),
    [
        (b"", "is not a calendar"),
        (b"<!DOCTYPE html><title>Sign in</title>", "is a sign-in page"),
        (ics(event("A", *NINE)).encode()[:-30], "is cut short"),
        (ics(["BEGIN:VEVENT"]).encode(), "is not a readable calendar"),
        (ics().encode() + b"\x81", "is not UTF-8"),
        (ics(custom_zone("+0100", ["RRULE:FREQ=SECONDLY"])).encode(), "has a time zone whose"),
    ],
)
def test_what_is_not_a_calendar_is_named_and_hides_no_other(read, root, data, reason):
    root.write("calendar/bad.ics", data)
    agenda = read(event("Fine", *NINE))
    assert titles(agenda) == ["Fine"]
    assert agenda.problems[0].startswith(f"calendar/bad.ics {reason}")
    with pytest.raises(CostaError, match=f"upload.ics {reason}"):
        check(data, "upload.ics")
