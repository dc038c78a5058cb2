"""What a 5,000-event export adds to a request: python -m benchmarks.calendar_export"""

import random
import statistics
import subprocess
import sys
import tempfile
import time
from datetime import date, datetime, timedelta
from pathlib import Path

from costa_bot.assembly.sections import SectionInput, calendar_section
from costa_bot.calendars import Calendars
from costa_bot.root.folder import Root
from costa_bot.root.stamps import SETTLE_NS
from costa_bot.root.view import View

EVENTS = 5_000
TODAY = date(2027, 1, 12)
ZONE = """BEGIN:VTIMEZONE
TZID:GMT Standard Time
BEGIN:STANDARD
DTSTART:16010101T020000
TZOFFSETFROM:+0100
TZOFFSETTO:+0000
RRULE:FREQ=YEARLY;BYDAY=-1SU;BYMONTH=10
END:STANDARD
BEGIN:DAYLIGHT
DTSTART:16010101T010000
TZOFFSETFROM:+0000
TZOFFSETTO:+0100
RRULE:FREQ=YEARLY;BYDAY=-1SU;BYMONTH=3
END:DAYLIGHT
END:VTIMEZONE"""


def export(days: int) -> str:
    """In Outlook's style, over so many days. One event in 200 repeats weekly without end."""
    chance = random.Random(1)
    lines = ["BEGIN:VCALENDAR", "VERSION:2.0", ZONE]
    for number in range(EVENTS):
        day = TODAY + timedelta(days=30 - chance.randrange(days))
        start = datetime.fromisoformat(f"{day}T{chance.randrange(8, 18):02}:00")
        lines += [
            "BEGIN:VEVENT",
            f"UID:{chance.getrandbits(256):x}",
            f"SUMMARY:Meeting {number}",
            f"SEQUENCE:{chance.randrange(3)}",
            f"DTSTART;TZID=GMT Standard Time:{start:%Y%m%dT%H%M%S}",
            f"DTEND;TZID=GMT Standard Time:{start:%Y%m%dT%H}3000",
            f"DESCRIPTION:{'Something to talk about. ' * 16}",
            *(f"ATTENDEE;CN=P {n}:mailto:p{n}@example.com" for n in chance.sample(range(99), 4)),
            *(["RRULE:FREQ=WEEKLY"] if number % 200 == 0 else []),
            "END:VEVENT",
        ]
    return "\n".join([*lines, "END:VCALENDAR", ""])


def milliseconds(folder: Path, calendars: Calendars) -> float:
    """Processor time, which other work on the machine disturbs less than it does the clock."""
    scene = SectionInput(View(Root.open(folder / "root")), TODAY, calendars)
    began = time.process_time()
    calendar_section(scene)
    return (time.process_time() - began) * 1000


def measure(folder: Path, days: int) -> str:
    file = folder / "root/calendar/work.ics"
    file.parent.mkdir(parents=True)
    file.write_text(export(days))
    (folder / "root/costa.toml").write_text('format = 1\ntimezone = "Europe/London"\n')
    time.sleep(SETTLE_NS / 1e9)
    calendars = Calendars(folder / "cache", [])
    first = milliseconds(folder, calendars)
    later = statistics.median(milliseconds(folder, calendars) for _ in range(51))
    command = [sys.executable, "-m", "benchmarks.calendar_export", str(folder)]
    fresh = statistics.median(float(subprocess.check_output(command)) for _ in range(5))
    shown = calendars.agenda(View(Root.open(folder / "root")), TODAY - timedelta(days=1), 8)
    assert shown.events and not shown.problems
    return (
        f"{file.stat().st_size / 1e6:.1f} MB over {days} days, {len(shown.events)} events shown: "
        f"first {first / 1000:.1f} s, later {later:.1f} ms, new process {fresh:.1f} ms"
    )


if __name__ == "__main__":
    if sys.argv[1:]:
        print(milliseconds(Path(sys.argv[1]), Calendars(Path(sys.argv[1], "cache"), [])))
    else:
        for span in (1460, 365):
            with tempfile.TemporaryDirectory() as scratch:
                print(measure(Path(scratch), span))
