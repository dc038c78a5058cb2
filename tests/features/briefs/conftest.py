import pytest

from tests.harness.calendars import event, ics

PRIYA = "ATTENDEE;CN=Priya Nair:mailto:priya@example.com"
OMAR = "ATTENDEE;CN=Omar Said:mailto:omar@example.com"


@pytest.fixture(autouse=True)
def week(root):
    """Tuesday 12 January 2027, for a fictional manager with two reports."""
    root.write(
        "calendar/work.ics",
        ics(
            event("Priya 1:1", "20270112T1000", "20270112T1030", PRIYA),
            event(
                "Budget review",
                "20270112T1400",
                "20270112T1500",
                PRIYA,
                OMAR,
                "DESCRIPTION:Pick a vendor",
            ),
            event("Hiring sync", "20270112T1430", "20270112T1530", PRIYA, OMAR),
            event("Roadmap", "20270113T0930", "20270113T1000", PRIYA, OMAR),
        ),
    )
    root.write(
        "tasks.md",
        "## Today\n- [ ] Read the pack\n## This week\n"
        "- [ ] Send the plan [[Priya Nair]] #owe ➕ 2026-12-18 📅 2027-01-08\n"
        "- [ ] Cost estimate [[Omar Said]] #waiting ➕ 2026-12-01\n"
        "- [ ] Conference [[Priya Nair]] #raise ➕ 2027-01-11\n"
        "- [x] File expenses ✅ 2027-01-12\n",
    )
    root.write("context/people/priya-nair.md", "---\nemail: priya@example.com\n---\nTech lead.\n")
    root.write("1-1s/priya-nair/2026-12-08.md", "Shipped the ledger.\n")
    root.write("1-1s/priya-nair/2027-01-05.md", "Wants a staff role.\n- [ ] Share the rubric\n")
    root.write(
        "1-1s/omar-said.md",
        "## 2027-01-06\nThinking of leaving over Priya and the budget review.\n",
    )
    root.write(
        "meeting-notes/2026-12-15-budget-review.md", "I argued for Acme.\n- [ ] Get a quote\n"
    )
    root.write("meeting-notes/2026-12-20-retro.md", "Priya led the incident well.\n")
    root.write(
        "meeting-notes/2027-01-07-omar-1-1.md", "Thinking of leaving, says Omar, as Priya knows.\n"
    )
    root.write("briefs/2027-01-11-brief.md", "Monday: Omar may leave. Priya is fine.\n")
    root.commit()
