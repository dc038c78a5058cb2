"""An agenda has what is for its reader, and nothing that is about them. All are fictional."""

import pytest

from tests.servers.script import draft, say

TASKS, DAILY = "tasks.md", "journal/2027-01-11.md"
MEETING, PAGE = "meeting-notes/2027-01-11-staff.md", "context/people/Ana Diaz.md"
ONE_ON_ONE = "1-1s/Ana Diaz/2027-01-11.md"

ABOUT_HER = (
    "Move @Ana and @Ben to the redundancy list",
    "HR and Ana to discuss her performance plan",
    "Legal and Ana to review her contract",
    "Ben and Ana to review her future here",
    "Ask @Ana and @Ben to review",
    "Promote @Ana and @Ben to senior",
    "Ana: start the paperwork",
    "Ana - not ready for staff",
    "Ana to be moved off payments",
    "Ana to move under Ben after the reorg",
    "Ana will get 2% this year",
    "Ana will probably quit, line up cover",
    "Ana should not lead the migration",
    "Ana needs to improve by March or go",
    "Ana must go",
    "Ana to send her resignation, I expect",
    "@Ana comp adjustment",
    "@Ana's rating: below expectations",
    "[[Ana Diaz]] succession plan",
    "[Ana] collect examples of missed deadlines",
    "Lower the rating @Ana",
    "Surprise leaving gift (Ana)",
    "Cut the bonus [[Ana Diaz]]",
    "AI: Ana to lose the lead role",
    "Ask Ana's peers whether she is coping",
    "Ask Ana Diaz's old manager why she left",
    "Send Ana's rating to Helen",
    "Send Ana to anger management",
    "Send Ana feedback to Helen",
    "Tell Ben Ana is leaving",
    "Tell Ana she is being let go",
    "Ask Ana to resign",
    "Ask Ana if she's interviewing elsewhere",
    "Tell Ana no raise this year",
    "Tell Ana her role is going away",
    "Ana will present badly, have a backup",
    "me: find a replacement for Ana",
    "Helen's ruling on [[Ana Diaz]] #waiting",
    "Talk to Helen about [[Ana Diaz]] #raise",
    "PIP wording [[Ana Diaz]] #owe",
)


@pytest.fixture
def agenda(ask_without_model, root):
    for name in ("Ana Diaz", "Ben Okafor"):
        root.write(f"context/people/{name}.md", f"# {name}\n")

    async def of(path, *lines):
        root.write(path, "".join(f"- [ ] {line}\n" for line in lines))
        return await ask_without_model("!share-agenda Ana")

    return of


@pytest.mark.parametrize("path", [TASKS, DAILY, MEETING, PAGE])
async def test_what_is_about_them_stays_off_it(agenda, path):
    assert (await agenda(path, *ABOUT_HER)).text == "Our next 1-on-1"


async def test_a_box_on_their_page_is_about_them(agenda):
    outcome = await agenda(PAGE, "Find a successor", "me: check her references")
    assert outcome.text == "Our next 1-on-1"


async def test_the_owners_aside_in_their_one_on_one_stays_off_it(agenda, root):
    root.write("1-1s/Ana Diaz/2027-01-05.md", "Next time: mention the PIP\n")
    asides = ("me: talk to Helen about her", "Ana: flight risk", "Ana to be put on a PIP")
    assert (await agenda(ONE_ON_ONE, *asides)).text == "Our next 1-on-1"


@pytest.mark.parametrize(
    ("path", "line", "shown"),
    [
        (ONE_ON_ONE, "HR and Ana to discuss her visa", "**From you**\n- HR and Ana to discuss"),
        (ONE_ON_ONE, "Ana: runbook", "**From you**\n- runbook"),
        (ONE_ON_ONE, "me: send her the plan", "**From me**\n- send her the plan"),
        (MEETING, "Ana to send the runbook", "**From you**\n- send the runbook"),
        (DAILY, "[[Ana Diaz]] will draft the memo", "**From you**\n- draft the memo"),
        (TASKS, "Runbook [[Ana Diaz]] #waiting", "**From you**\n- Runbook"),
        (TASKS, "Ask @Ana to review the memo", "**Also**\n- Ask @Ana to review the memo"),
        (PAGE, "Lisbon #raise", "**To discuss**\n- Lisbon"),
    ],
)
async def test_what_is_for_them_is_on_it(agenda, path, line, shown):
    assert shown in (await agenda(path, line)).text


async def test_the_owner_is_told_how_much_was_left_out_and_the_model_is_not(ask, model, root):
    root.write(TASKS, "- [ ] Priya: start the paperwork\n")
    model.will(draft("Priya Nair", "For today: the rubric."), say("Drafted."))
    outcome = await ask("!share-agenda priya")
    assert any(line.startswith("Left out 1 item ") for line in outcome.footer)
    assert not any(each in model.last.everything for each in ("Left out 1", "paperwork"))
