import tomllib

import pytest

from costa_bot.root.config_loading import load_config
from tests.harness.shell import costa_command
from tests.servers.script import say


@pytest.mark.parametrize(
    ("typed", "key", "value"),
    [
        ("schedule.brief 8am", "schedule", {"brief": "8am"}),
        ("brief = 07:30", "schedule", {"brief": "07:30"}),
        ("Schedule.Prep-Minutes 10", "schedule", {"prep_minutes": 10}),
        ('name Robin "Rob" O\'Neil\n[sync]', "name", 'Robin "Rob" O\'Neil [sync]'),
        ("name 123", "name", "123"),
        ("emails a@example.com, b@example.com", "emails", ["a@example.com", "b@example.com"]),
        ("limits.daily_usd 2.5", "limits", {"daily_usd": 2.5}),
        ("personal_agents true", "personal_agents", True),
    ],
)
async def test_a_setting_is_one_commit_that_keeps_the_comments(ask, root, typed, key, value):
    root.configure("# Mine.")
    root.commit()
    outcome = await ask(f"!set {typed}")
    assert outcome.commit == root.head and "# Mine." in root.read("costa.toml")
    assert tomllib.loads(root.read("costa.toml"))[key] == value


@pytest.mark.parametrize(
    ("typed", "said"),
    [
        ("timezone Mars/Olympus", "no time zone"),
        ("schedule.breif 08:00", "schedule.brief"),
        ("hours 17:00-09:00", "no working day"),
        ("tasks ../list.md", "inside the root"),
        ("format 2", "no setting"),
        ("hours", "needs a key and a value"),
    ],
)
async def test_a_bad_setting_changes_nothing_and_says_why(ask, root, typed, said):
    head = root.head
    outcome = await ask(f"!set {typed}")
    assert outcome.status == "failed" and said in outcome.text
    assert (root.head, root.status) == (head, "")


@pytest.mark.parametrize("typed", ["9-5", "09:00 – 17:00", "9am to 5pm"])
async def test_hours_are_read_as_people_write_them(ask, root, typed):
    await ask(f"!set hours {typed}")
    assert [f"{each:%H:%M}" for each in load_config(root.path).hours] == ["09:00", "17:00"]


async def test_one_more_private_pattern_never_drops_the_others(ask, root):
    await ask("!set private hr/**")
    await ask("!set private pay/**")
    assert tomllib.loads(root.read("costa.toml"))["private"] == ["hr/**", "pay/**"]


async def test_the_task_file_can_be_another(ask, root):
    root.write("Lists/TODO.md", "- [ ] Book the room\n")
    await ask("!set tasks lists/todo.md".replace("lists", "Lists"))
    assert [each["path"] for each in (await ask("!tasks")).data] == ["Lists/TODO.md"]


async def test_an_owners_command_keeps_its_name_against_a_later_verb(ask, root, model):
    root.write(".agents/commands/set.md", "Set the table for $ARGUMENTS.")
    model.otherwise = say("Laid.")
    assert (await ask("!set hours 9-5")).text == "Laid."
    assert (await costa_command("set", "--help", "guests")).out.startswith("Laid.")
    assert "Set the table for --help guests." in model.last.everything
    assert "runs this, and not the built-in verb" in (await ask("!doctor")).text
