"""Everyone here is fictional."""

from datetime import date, timedelta

import pytest

from costa_bot import Request
from costa_bot.features.starting.new_root import init
from costa_bot.root.folder import Root
from costa_bot.root.view import View
from costa_bot.settings import Settings
from tests.harness.folder import Folder

NAMES = ("Ann Ito", "Ben Okafor", "Cleo Marsh")
PAGE = "---\nemail: someone@example.com\n---\n"
RUNNING = "## 2027-01-05\nTalked.\n## 2026-12-22\nTalked.\n"
BOXES = "".join(f"- [ ] Task {number}\n" for number in range(6))


def each_person(pattern, text):
    return {pattern.format(name): text for name in NAMES}


def dated(pattern, text="Notes", every=1):
    days = (date(2026, 11, 2) + timedelta(days=every * n) for n in range(6))
    return {day.strftime(pattern): text for day in days}


def fill(folder, files):
    for path, text in files.items():
        folder.write(path, text)


@pytest.fixture
def adopt(tmp_path):
    def run(files):
        fill(run.vault, files)
        return init(Settings.load())

    run.vault = Folder(tmp_path.resolve() / "root")
    return run


def test_a_numbered_vault_needs_no_hand_edit(adopt):
    outcome = adopt(
        dated("10 Daily/%Y/%m/%F.md")
        | each_person("20 People/{}.md", PAGE)
        | each_person("21 One-on-ones/{}.md", RUNNING)
        | {"30 Projects/Heron.md": RUNNING, "40 Meetings/2026-12-21 Staff.md": "Notes"}
        | {"TODO.md": BOXES, "60 HR/Comp.md": "Pay"}
    )
    assert outcome.data["folders"] == {
        "journal": "10 Daily",
        "people": "20 People",
        "one_on_ones": "21 One-on-ones",
        "projects": "30 Projects",
        "meetings": "40 Meetings",
    }
    assert (outcome.data["candidates"], outcome.data["task_file"]) == ({}, "TODO.md")
    assert not adopt.vault.exists("tasks.md")
    assert [each.label for each in outcome.actions] == ["Make 60 HR private"]


@pytest.mark.parametrize(
    ("files", "folders"),
    [
        (dated("Tagebuch/%Y/%m/%F.md"), {"journal": "Tagebuch"}),
        (each_person("Leute/{}.md", PAGE), {"people": "Leute"}),
        (dated("Work/Talks/%F 1-1 with Ann.md", every=7), {"one_on_ones": "Work/Talks"}),
        (dated("Termine/%F Plan.md", "Attendees: Ann, Ben, Cleo"), {"meetings": "Termine"}),
        (each_person("Team/{}.md", RUNNING), {"one_on_ones": "Team"}),
        (each_person("Reports/{}/2027-01-05.md", "Talked"), {"one_on_ones": "Reports"}),
        (
            each_person("Leute/{}.md", PAGE) | each_person("Gespräche/{}.md", RUNNING),
            {"people": "Leute", "one_on_ones": "Gespräche"},
        ),
        (dated("Ann Ito/%F.md", every=7), {}),
        (each_person("Clients/{}.md", RUNNING), {}),
    ],
)
def test_a_folder_is_known_by_what_is_in_it(adopt, files, folders):
    assert adopt(files).data["folders"] == folders


@pytest.mark.parametrize(
    ("files", "task_file", "candidates"),
    [
        ({"Work/To do.md": BOXES}, "Work/To do.md", None),
        ({"TODO.md": "", "Projects/TODO.md": BOXES}, "TODO.md", None),
        ({"TODO.md": "- [ ] One", "Action items.md": BOXES}, "tasks.md", 2),
        ({"Now.md": BOXES}, "tasks.md", 1),
        ({"costa.toml": 'tasks = "Mine.md"'}, "Mine.md", None),
    ],
)
def test_no_second_task_file_is_added(adopt, files, task_file, candidates):
    data = adopt(files).data
    assert (data["task_file"], adopt.vault.exists("tasks.md")) == (task_file, False)
    assert len(data["candidates"].get("tasks", ())) == (candidates or 0)


async def test_doctors_buttons_bring_an_adopted_root_up_to_date(costa, ask, root):
    fill(root, each_person("One-on-ones/{}.md", RUNNING) | {"TODO.md": BOXES})
    hidden = ["Work/Pay, [2026]/a.md", "Archive/HR/b.md"]
    fill(root, dict.fromkeys([*hidden, "Apple Pay/a.md"], "Figures"))
    offered = await ask("!doctor")
    assert "All is well" not in offered.text and len(offered.actions) == 4
    for button in offered.actions:
        assert (await costa.run(Request.of(button))).commit
    assert [each["name"] for each in (await ask("!people")).data] == list(NAMES)
    assert (await ask("!todo Call Ann")).data["path"] == "TODO.md"
    assert not any(map(View(Root.open(root.path)).shows, hidden))
    assert not (await ask("!doctor")).actions


async def test_a_fuller_folder_is_offered_beside_what_costa_has_filed(ask, root):
    fill(root, each_person("One-on-ones/{}.md", RUNNING) | {"1-1s/ann/2027-01-05.md": "Talked"})
    assert "move over what is there" in (await ask("!doctor")).text


async def test_an_offer_can_be_declined(ask, root):
    fill(root, {"HR/policy.md": "Leave", "TODO.md": BOXES})
    for path in ("HR", "TODO.md"):
        await ask(f"!set not_offered {path}")
    assert not (await ask("!doctor")).actions


async def test_nobody_beside_a_folder_of_people_is_never_all_well(ask, root):
    root.configure('[folders]\npeople = "Empty"\none_on_ones = "Empty"')
    fill(root, {"Empty/readme.md": "", **each_person("People/{}.md", "Likes tea")})
    findings = [each for each in (await ask("!doctor")).data if each["path"] == "People"]
    assert [each["level"] for each in findings] == ["warning"]
