import pytest

from tests.harness.calendars import event, ics
from tests.harness.home import HomeTab, words
from tests.servers.local import until
from tests.servers.script import say, write_file
from tests.servers.slack import STRANGER

CAREER = "context/agents/profile/career.md"


@pytest.fixture
def home(bot):
    return HomeTab(bot)


async def test_it_shows_the_day_to_the_owner_alone_and_its_buttons_work(home, bot, model, root):
    root.write("calendar/work.ics", ics(event("Budget <!here>", "20270112T1000", "20270112T1100")))
    root.write("tasks.md", "## Today\n- [ ] Read the pack\n- [ ] Plan [[Priya]] #owe\n")
    await bot.shortcut("costa_save", text="Ship it")
    model.will(write_file(".agents/rules/new.md", "Be brief."), say("Proposed."), say("The prep."))
    await bot.dm("add a rule")
    await home.open(STRANGER)
    await home.open()
    shown = await home.showing("Read the pack")
    for part in (
        "Budget &lt;!here&gt;",
        "you owe Priya",
        "rules/new.md",
        "Ship it",
    ):
        assert part in shown
    assert "Spent today" not in shown and "Profile" not in shown
    assert (len(home.slack.homes), len(model.requests)) == (1, 2)

    await home.press("Done", "Read the pack")
    await until(lambda: "Read the pack" not in words(home.slack.homes[-1]))
    assert "- [x] Read the pack" in root.read("tasks.md")
    assert "The prep." in (await home.press("Prep")).text


async def test_agents_and_spend_are_a_tap_away(home):
    shown = await home.agents()
    assert "Spent today: $0.0" in shown and "Profile (3 files)" in shown


async def test_a_task_is_snoozed_from_beside_its_done(home, root):
    root.write("tasks.md", "## Today\n- [ ] Read the pack\n")
    await home.open()
    await home.showing("Read the pack")
    await home.press("Snooze", "Read the pack")
    assert "📅 2027-01-13" in root.read("tasks.md")


async def test_a_promise_is_one_row_and_is_closed_from_its_menu(home, root):
    root.write("tasks.md", "## Today\n- [ ] Read the pack\n## Backlog\n- [ ] Plan [[Priya]] #owe\n")
    await home.open()
    await home.showing("you owe Priya")
    [row] = [b for b in home.slack.homes[-1]["blocks"] if "you owe" in words({"blocks": [b]})]
    assert row["accessory"]["type"] == "overflow"
    await home.press("Done", "you owe Priya")
    assert "- [x] Plan" in root.read("tasks.md")


async def test_an_edit_in_a_form_is_committed_at_once(home, root):
    root.write(CAREER, "# Career\r\nR&D <lead>\r\n")
    form = await home.edit(CAREER)
    assert form["blocks"][0]["element"]["initial_value"] == "# Career\nR&D <lead>\n"
    await home.bot.submit(form, STRANGER, text="Not the owner's")
    reply = await home.bot.submit(form, text="# Career\nR&D <head> --note")
    assert root.read(CAREER) == "# Career\r\nR&D <head> --note\r\n"
    assert (root.status, reply.buttons) == ("", ["Undo"])


async def test_an_edit_of_a_file_that_changed_meanwhile_waits_for_review(home, root):
    form = await home.edit(CAREER)
    root.write(CAREER, "Edited on the laptop.\n")
    reply = await home.bot.submit(form, text="Edited on the phone.")
    assert root.read(CAREER) == "Edited on the laptop.\n"
    assert "> Edited on the phone." in reply.text


async def test_an_edit_that_cannot_be_saved_is_handed_back(home, root):
    form = await home.edit(CAREER)
    root.write("costa.toml", "format = = 1")
    await home.bot.submit(form, text="Typed with care.")
    assert home.slack.uploads[0]["content"] == "Typed with care."


async def test_a_file_too_long_for_a_form_is_never_cut(home, root):
    root.write(CAREER, "🙂" * 1_600)
    form = await home.edit(CAREER)
    assert "submit" not in form
    assert "3,000 characters" in words(form)


async def test_an_agent_is_made_from_a_form(home, root):
    await home.agents()
    await home.press("New agent")
    form = await home.bot.form()
    await home.bot.submit(
        form, subject="vendors", when='Asked about "Acme"', text="Acme ends in March."
    )
    await home.showing("Vendors (1 file)")
    assert "Acme ends in March." in root.read("context/agents/vendors/overview.md")
    await home.bot.submit(form, subject="Vendors", text="Typed with care.")
    assert home.slack.uploads[0]["content"] == "Typed with care."


async def test_a_broken_config_is_said_in_place_of_the_day(home, root):
    root.write("costa.toml", "format = 9")
    await home.open()
    assert "Upgrade COSTA" in await home.showing("costa.toml")


async def test_a_tasks_asterisks_are_no_emphasis(home, root):
    root.write("tasks.md", "## Today\n- [ ] Delete *.tmp*\n")
    await home.open()
    await home.showing("Delete *.tmp*")
    [row] = [
        b for b in home.slack.homes[-1]["blocks"] if ".tmp" in b.get("text", {}).get("text", "")
    ]
    assert row["text"]["type"] == "plain_text"
    await home.press("Done", "Delete *.tmp*")
    assert "- [x] Delete" in root.read("tasks.md")
