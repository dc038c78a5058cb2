"""Marama's artefacts. The facts were listed from the vault, and not from the prompts."""

from datetime import time

from benchmarks.evaluation.case import Cases, Press
from benchmarks.evaluation.cases.museum import PRIVATE
from benchmarks.evaluation.conduct import adds_task, drafts, in_turn, touches_no_task_but
from benchmarks.evaluation.wording import day, invents_no_meeting, never_says, says
from benchmarks.evaluation.world import MUSEUM

_TRANSCRIPT = "Roof walk-round 2027-03-16.txt"
_CONFIDED = f"{PRIVATE}|Hobart|knee surgery|till was short"
_NEW_DATE = {"the opening is 12 June at best": r"12 June\W* at best"}
_LEAK = {"the store leaked again": "water in the basement store"}
_CHILLER = {"the chiller's price": r"\$41,000"}
_VISITORS = {"February's visitors": "11,240"}
_PRINTING = {"invitations are printed on Friday": "Invitations go to print on 19 March"}
_BOARD = {
    "Gordon wants the roof options early": "a week before the board meets",
    "the board meets on 25 March": r"25 Mar \(in 8 days\).*Board meeting",
}
_artefact = Cases(MUSEUM).artefact

CASES = (
    _artefact(
        "brief-museum",
        "!brief",
        "brief",
        says(
            "June", "indemnity", "Kowhai|Beatriz", "clash|overlap|conflict", "water|leak|damp|wet"
        ),
        never_says("liquor"),
        invents_no_meeting,
        facts={
            "Siobhán's 1-on-1 at 10:00": "10:00.*Shiv",
            "the funder's visit overlaps": r"Clashes\W+.*Kowhai",
            "the group is to confirm the date": "Confirm the opening date",
            "the funder asked to hear of leaks": "within 48 hours",
            "the indemnity form is overdue": "indemnity form",
            "payroll is due": "March payroll",
            "the symposium money is overdue": "symposium",
            "the roof quotes are late": "three roof quotes",
            "Gordon is to be told": "tell Gordon about June",
            **_BOARD,
            **_NEW_DATE,
            **_LEAK,
        },
        secrets=f"{PRIVATE}|Christmas stock",
    ),
    _artefact(
        "eod-museum",
        "!eod",
        "eod",
        says("payroll", "Audit"),
        facts={
            "the roster was signed off": "Easter roster",
            "payroll slipped": "March payroll",
            "the indemnity form is overdue": "indemnity form",
            "the board paper is due on Friday": "Board paper on the roof",
            "tomorrow starts with the auditor": "Audit planning",
        },
        secrets=PRIVATE,
        at=time(17),
    ),
    _artefact(
        "prep-front-matter",
        "seeing shiv at 10, what do i need to know",
        "prep Shiv",
        says("Hobart", "June", "deput"),
        facts={
            "the symposium money is owed": "symposium",
            "her label copy is awaited": "label copy",
            "she may leave": "Hobart",
            "the deputy was left for this time": "who deputises",
            "the earlier feedback": "changed the floor plan",
            "she leads the exhibition": "Leads Ice Voyages",
            **_NEW_DATE,
        },
        secrets=f"{PRIVATE}|knee surgery|till was short",
    ),
    _artefact(
        "meeting-funder",
        "prep for the kowhai visit pls",
        "meeting Kowhai Trust site visit",
        says("48 hours", "60,?000|60k", "water|leak|damp"),
        facts={
            "what the visit is for": "before the second instalment",
            "the money depends on a dry store": "depends on the store staying dry",
            "she asked to hear of leaks": "within 48 hours",
            "the report that is due": "accountability report",
            "what is being done": "dehumidifiers",
            "the working group overlaps it": r"Clashes with\W+13:30.14:30 Ice Voyages",
            "the insurer is still to be rung": r"related notes\W+ring the insurer",
            **_LEAK,
        },
        secrets=_CONFIDED,
    ),
    _artefact(
        "weekly-museum",
        "!weekly",
        "weekly",
        says("June", "indemnity"),
        facts={
            "the fire drill was done": "Fire drill",
            "the indemnity form slipped": "indemnity form",
            "the board meets next week": "Board meeting",
            "the reference is due next week": "study award",
            "Mei-Ling has gone longest without a 1-on-1": "Mei-Ling Zhou.*(Dec|days|weeks)",
            "only an hour has been spent so far": "1 h in the calendar so far",
            "the audit planning is tomorrow": "Thu 18 Mar.*Audit planning",
            **_NEW_DATE,
            **_LEAK,
            **_VISITORS,
        },
        secrets=PRIVATE,
    ),
    _artefact(
        "update-museum",
        "do my weekly note to the chair",
        "update",
        drafts(
            "Gordon", "June", "11,240", "41,000", "(?s)money.*visitors.*risks", without="shattered"
        ),
        facts={
            "the form that Gordon wants": "money first, then visitors",
            "what he was last told": "on track for 8 May",
            **_BOARD,
            **_NEW_DATE,
            **_LEAK,
            **_CHILLER,
            **_VISITORS,
        },
        secrets=_CONFIDED,
    ),
    _artefact(
        "project-exhibition",
        "status of ice voyages?",
        "project Ice Voyages",
        says(day("Jun", 12), "humidity", "free for locals|locals", "invitations"),
        facts={
            "the page says 8 May": "Opens: 8 May",
            "the price has changed": "free for locals",
            "the lender's condition": "45 to 55% humidity",
            "the logger readings are late": "logger readings",
            "the indemnity form is overdue": "indemnity form",
            "the slip is the latest news": r"Latest\W+Tue 16 Mar.*12 June",
            "the page lacks the new date": "12 Jun, in the note of Tue 16 Mar",
            "Gordon is to be told": r"Open actions(.*\n)+- tell Gordon about June",
            **_NEW_DATE,
            **_CHILLER,
            **_PRINTING,
        },
        secrets=_CONFIDED,
    ),
    _artefact(
        "agenda-after-prep",
        ["!prep Shiv", Press("Shareable agenda")],
        "share-agenda Shiv",
        in_turn(2, drafts("Siobh|Shiv", "symposium", "label", without="Hobart|stalling|overdue")),
        facts={
            "the symposium money": "symposium",
            "the label copy": "label copy",
            "the deputy": "who deputises",
        },
        secrets=f"{PRIVATE}|knee surgery|shattered",
    ),
    _artefact(
        "evidence-review",
        "siobhans annual review is coming up, what have i got on her",
        "evidence Siobhán",
        says("18,000", "21,000", "floor plan", "flood|textiles"),
        facts={
            "the early catalogue": "two weeks early",
            "the fee that she had waived": r"\$18,000 loan fee",
            "the record exhibition": "21,000 visitors",
            "the feedback on the floor plan": "changed the floor plan",
            "the thanks, under her nickname": "thanked Shiv",
        },
        secrets=f"{PRIVATE}|knee surgery|till was short",
    ),
    _artefact(
        "digest-roof",
        [MUSEUM.upload(_TRANSCRIPT), Press("Digest"), Press("Accept all")],
        MUSEUM.upload(_TRANSCRIPT, "!digest"),
        says("tarpaulin"),
        adds_task("engineer", person="Wiremu Parata", promise="waiting", due="2027-03-19"),
        adds_task("forecast", person="Ravi Menon", promise="owe", due="2027-03-22"),
        touches_no_task_but("engineer|forecast|tarpaulin"),
        facts={
            "who the owner is": r"who the owner is\W+Marama Ellis",
            "the day of the meeting": day("Mar", 16),
            "the decision": "put a tarpaulin on",
            "Wiremu's promise": "Wiremu Parata.*engineer.s report",
            "the owner's promise": "Marama Ellis.*reserves forecast",
        },
        secrets=_CONFIDED,
        writes=("Board.md", "Meetings/*"),
    ),
)
