import asyncio
import json
from datetime import datetime

import pytest
from aiohttp import web
from aiohttp.test_utils import TestServer

from costa_bot import Costa, Request
from costa_bot.features.starting.new_root import init
from costa_bot.root.config_loading import load_config
from costa_bot.root.starter import starter_files
from costa_bot.settings import Settings
from tests.harness.folder import Folder
from tests.servers.script import say

TEMPLATER = ".obsidian/plugins/templater-obsidian/data.json"


@pytest.fixture
def vault(tmp_path):
    return Folder(tmp_path.resolve() / "root")


def adopt(vault, files=()):
    for name in files:
        vault.write(name, files[name] if isinstance(files, dict) else "A note\n")
    outcome = init(Settings.load())
    assert outcome.status == "done"
    return outcome


def calendar_of(event):
    return f"BEGIN:VCALENDAR\nBEGIN:VEVENT\n{event}\nEND:VEVENT\nEND:VCALENDAR"


def words(size, word="rule"):
    return f"{word} " * (size // (len(word) + 1))


@pytest.mark.parametrize(
    ("folder", "key"),
    [
        *((name, "one_on_ones") for name in ("1:1s", "Work/One on Ones", "1on1", "20 1-1s")),
        *((name, "journal") for name in ("Journal", "📅 Daily Notes", "01_daily")),
        *((name, "meetings") for name in ("Meetings", 'The "A" team/Minutes')),
        ("_meta/templates", "templates"),
    ],
)
def test_one_clear_candidate_is_written_down(vault, folder, key):
    outcome = adopt(vault, [f"{folder}/2026/note.md", "Archive/Meetings/old.md"])
    assert getattr(load_config(vault.path).folders, key) == folder
    assert outcome.data["folders"] == {key: folder}


def test_several_or_doubtful_candidates_are_only_named(vault):
    notes = ["Home/Meetings/a.md", "Work/Meetings/a.md", "Work/Meetings/b.md", "People/Ann.md"]
    outcome = adopt(vault, [*notes, "Projects/Lantern/Journal/a.md", "templates/Meetings/a.md"])
    assert outcome.data["folders"] == {"people": "People", "projects": "Projects"}
    assert outcome.data["candidates"] == {
        "journal": ["Projects/Lantern/Journal"],
        "meetings": ["Work/Meetings", "Home/Meetings"],
    }
    assert "`Work/Meetings` or `Home/Meetings`" in outcome.text


def test_obsidians_settings_outrank_names(vault):
    outcome = adopt(
        vault,
        {
            ".obsidian/daily-notes.json": '\ufeff{"folder": "/Log/Days/"}',
            TEMPLATER: '{"templates_folder": "Forms"}',
            "Log/Days/2026-01-05.md": "Rain",
            "journal/paper.md": "A reading list",
            "Forms/day.md": "- [ ] <% tp.file.title %>",
            ".trash/gone.md": "- [ ] Gone",
        },
    )
    assert outcome.data["folders"] == {"journal": "Log/Days", "templates": "Forms"}
    assert (outcome.data["notes"], outcome.data["tasks_in_notes"]) == (2, 0)


@pytest.mark.parametrize(
    "setting",
    ["{", "[]", *(json.dumps({"folder": each}) for each in (7, "", "/", "..", "Gone", "x" * 999))],
)
def test_a_useless_obsidian_setting_is_passed_over(vault, setting):
    outcome = adopt(vault, {".obsidian/daily-notes.json": setting, "Daily/2026-01-05.md": ""})
    assert outcome.data["folders"] == {"journal": "Daily"}


def test_the_owners_config_gets_suggestions_and_no_edits(vault):
    mine = '\ufeffprivate = ["Diary", "rh/**"]\r\n[folders]\r\nmeetings = "Calls"\r\n'
    notes = dict.fromkeys(["Daily/a.md", "Meetings/a.md", "Diary/a.md"], "")
    outcome = adopt(vault, {"costa.toml": mine, **notes})
    assert (vault.read("costa.toml"), vault.git("ls-files", "costa.toml")) == (mine, "")
    assert outcome.data["candidates"] == {"journal": ["Daily"]}
    assert [each.text for each in outcome.actions] == ['folders.journal "Daily"']
    assert "`rh/**`, which matches no file" in outcome.text


async def test_the_first_request_works_beside_long_instructions_for_other_tools(vault, model):
    long = words(20_000, "compile")
    files = {"CLAUDE.md": long, "GEMINI.md": long, ".cursorrules": "Use metric.", "Daily/a.md": ""}
    outcome = adopt(vault, files)
    assert load_config(vault.path).disabled == ("CLAUDE.md", "GEMINI.md")
    assert "Switched off `CLAUDE.md`" in outcome.text
    model.will(say("Hello."))
    async with Costa() as costa:
        assert (await costa.run(Request("hello"))).status == "done"
    prompt = json.dumps(model.requests[0].body)
    assert ("Use metric." in prompt, "compile compile" in prompt) == (True, False)


@pytest.mark.parametrize(("own", "off"), [(9_000, "CLAUDE.md"), (20_000, "Agent.md")])
def test_agent_md_is_the_last_to_go(vault, own, off):
    outcome = adopt(vault, {"Agent.md": words(own), "CLAUDE.md": words(8_000, "code")})
    assert outcome.data["disabled"] == [off]


@pytest.mark.parametrize("disabled", ['Disabled = "cite"', 'disabled = [\r\n "cite", # Why\r\n]'])
def test_switching_off_keeps_the_rest_of_the_owners_config(vault, disabled):
    mine = f"\ufeff# Mine\r\n{disabled}\r\n[limits]\r\ndaily_usd = 2 # Enough\r\n"
    adopt(vault, {"costa.toml": mine, "CLAUDE.md": words(20_000)})
    text = vault.read("costa.toml")
    assert load_config(vault.path).disabled == ("cite", "CLAUDE.md")
    assert text.startswith("\ufeff# Mine\r\n")
    assert text.endswith("[limits]\r\ndaily_usd = 2 # Enough\r\n")
    assert text.count("\n") == text.count("\r\n")
    assert "nothing changed" in adopt(vault).text


def test_no_name_differs_from_the_owners_only_in_case(vault):
    outcome = adopt(vault, ["Tasks.md", "agent.md", "Context/plan.md"])
    assert vault.files("*") == [".git", "Context", "Tasks.md", "agent.md", "costa.toml"]
    assert "Context/agents/index.md" in vault.git("ls-files")
    assert "Your Tasks.md stands in for tasks.md" in outcome.text


async def test_the_task_list_is_used_in_the_owners_capitals(ask, model, root):
    root.git("mv", "tasks.md", "TASKS.md")
    root.commit()
    await ask("!todo Book the room")
    assert "tasks.md" not in root.git("ls-files")
    assert (await ask("!tasks")).data[0]["path"] == "TASKS.md"
    assert "Book the room" in (await ask("!preview hello --full")).attachments[0].text


def test_staged_work_and_deletions_stay_as_they_were(vault):
    for name in ("tasks.md", "Agent.md", "plan.md"):
        vault.write(name, "Mine\n")
    vault.git("init", "--quiet")
    vault.commit()
    vault.git("rm", "--quiet", "tasks.md")
    (vault.path / "Agent.md").unlink()
    vault.write("plan.md", "Staged\n")
    vault.git("add", "plan.md")
    before = vault.status
    adopt(vault)
    assert vault.status == before
    assert vault.git("log", "--format=%an").splitlines() == ["COSTA", "Robin Owner"]


def test_what_git_ignores_is_written_named_and_not_committed(vault):
    outcome = adopt(vault, {".gitignore": "*.toml\n"})
    assert (vault.read(".gitignore"), vault.exists("costa.toml")) == ("*.toml\n", True)
    assert set(vault.git("ls-files").splitlines()) == set(starter_files()) - {"costa.toml"}
    assert "Git ignores costa.toml." in outcome.text


def test_it_ends_with_what_it_found(vault):
    day = f"{datetime.now(load_config(vault.path).zone):%Y%m%d}"
    event = f"UID:1\nSUMMARY:Budget\nDTSTART:{day}T093000\nDTEND:{day}T100000\nRRULE:FREQ=DAILY"
    outcome = adopt(
        vault,
        {
            "One on ones/Ann Ito/2026-01-05.md": "- [ ] Ask about leave",
            "One on ones/Ben Okafor.md": "## 2026-01-06",
            "tasks.md": "- [ ] Open\n- [x] Done\n",
            "secret.md": "---\nprivate: true\n---\n- [ ] Hidden",
            "calendar/work.ics": calendar_of(event),
        },
    )
    assert outcome.text.endswith(
        "Found 2 notes, 2 people, 1 open task in tasks.md (1 in other notes) "
        "and 1 meeting today: 09:30 Budget."
    )
    assert [outcome.data[key] for key in ("notes", "people", "tasks", "meetings")] == [2, 2, 1, 1]


def test_with_no_calendar_it_does_not_claim_a_free_day(vault):
    assert adopt(vault, ["a.md"]).text.endswith("Today's meetings are not known.")


@pytest.mark.parametrize(
    ("name", "folders"),
    [
        ("obsidian_vault", {"journal": "Daily", "templates": "Templates"}),
        ("obsidian_tasks", {"journal": "Daily Notes", "templates": "_meta/templates"}),
        ("meeting_notes", {"meetings": "rust-lang-team/minutes"}),
    ],
)
def test_real_vaults_are_adopted_untouched(vault, shared_data, name, folders):
    files = (file for file in (shared_data / name).rglob("*") if file.is_file())
    before = {file.relative_to(shared_data / name): file.read_bytes() for file in files}
    assert adopt(vault, before).data["folders"] == folders
    assert {path: (vault.path / path).read_bytes() for path in before} == before


async def test_todays_meetings_include_those_of_a_feed(vault, monkeypatch):
    event = "UID:1\nSUMMARY:Stand-up\nDTSTART:20260101T090000\nDURATION:PT1H\nRRULE:FREQ=DAILY"

    async def feed(request):
        return web.Response(text=calendar_of(event))

    app = web.Application()
    app.router.add_get("/work.ics", feed)
    async with TestServer(app) as server:
        monkeypatch.setenv("COSTA_CALENDAR_URLS", str(server.make_url("/work.ics")))
        outcome = await asyncio.to_thread(adopt, vault, ["a.md"])
    assert outcome.text.endswith("1 meeting today: 09:00 Stand-up.")
