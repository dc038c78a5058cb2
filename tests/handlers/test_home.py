import itertools

import pytest

from tests.harness.calendars import event, ics
from tests.servers.local import until
from tests.servers.script import say, write_file
from tests.servers.slack import OWNER, STRANGER
from tests.servers.slack_rules import texts_in

CAREER = "context/agents/profile/career.md"
_views = itertools.count()


def words(view):
    return "\n".join(texts_in(view["blocks"]))


class HomeTab:
    def __init__(self, bot):
        self.bot, self.slack = bot, bot.slack

    async def open(self, user=OWNER):
        await self.slack.send_event({"type": "app_home_opened", "tab": "home", "user": user})

    async def showing(self, text):
        await until(lambda: self.slack.homes and text in words(self.slack.homes[-1]), text)
        return words(self.slack.homes[-1])

    async def press(self, name, beside=""):
        button = next(
            each
            for block in self.slack.homes[-1]["blocks"]
            for each in (*block.get("elements", ()), block.get("accessory", {}))
            if each.get("type") == "button" and each["text"]["text"] == name
            if beside in words({"blocks": [block]})
        )
        payload = {"type": "block_actions", "actions": [{**button, "block_id": "b"}]}
        return await self.bot.interact(payload)

    async def form(self):
        return await until(lambda: self.slack.views and self.slack.views.pop(), "a form")

    async def submit(self, form, user=OWNER, **typed):
        values = {
            b["block_id"]: {"value": {"value": typed.get(b["block_id"])}} for b in form["blocks"]
        }
        view = {**form, "id": f"V{next(_views)}", "state": {"values": values}}
        return await self.bot.interact({"type": "view_submission", "view": view}, user)

    async def edit(self, path):
        await self.open()
        await self.showing("Agents")
        await self.press("Browse knowledge")
        await self.showing(path)
        await self.press("Edit", path)
        return await self.form()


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
    shown = await home.showing("Spent today: $0.0")
    for part in (
        "Budget &lt;!here&gt;",
        "you owe Priya",
        "rules/new.md",
        "Ship it",
        "Profile (3 files)",
    ):
        assert part in shown
    assert (len(home.slack.homes), len(model.requests)) == (1, 2)

    await home.press("Done", "Read the pack")
    await until(lambda: "Read the pack" not in words(home.slack.homes[-1]))
    assert "- [x] Read the pack" in root.read("tasks.md")
    assert "The prep." in (await home.press("Prep")).text


async def test_an_edit_in_a_form_is_committed_at_once(home, root):
    root.write(CAREER, "# Career\r\nR&D <lead>\r\n")
    form = await home.edit(CAREER)
    assert form["blocks"][0]["element"]["initial_value"] == "# Career\nR&D <lead>\n"
    await home.submit(form, STRANGER, text="Not the owner's")
    reply = await home.submit(form, text="# Career\nR&D <head> --note")
    assert root.read(CAREER) == "# Career\r\nR&D <head> --note\r\n"
    assert (root.status, reply.buttons) == ("", ["Undo"])


async def test_an_edit_of_a_file_that_changed_meanwhile_waits_for_review(home, root):
    form = await home.edit(CAREER)
    root.write(CAREER, "Edited on the laptop.\n")
    reply = await home.submit(form, text="Edited on the phone.")
    assert root.read(CAREER) == "Edited on the laptop.\n"
    assert "> Edited on the phone." in reply.text


async def test_an_edit_that_cannot_be_saved_is_handed_back(home, root):
    form = await home.edit(CAREER)
    root.write("costa.toml", "format = = 1")
    await home.submit(form, text="Typed with care.")
    assert home.slack.uploads[0]["content"] == "Typed with care."


async def test_a_file_too_long_for_a_form_is_never_cut(home, root):
    root.write(CAREER, "🙂" * 1_600)
    form = await home.edit(CAREER)
    assert "submit" not in form
    assert "3,000 characters" in words(form)


async def test_an_agent_is_made_from_a_form(home, root):
    await home.open()
    await home.showing("Agents")
    await home.press("New agent")
    form = await home.form()
    await home.submit(
        form, subject="vendors", when='Asked about "Acme"', text="Acme ends in March."
    )
    await home.showing("Vendors (1 file)")
    assert "Acme ends in March." in root.read("context/agents/vendors/overview.md")
    await home.submit(form, subject="Vendors", text="Typed with care.")
    assert home.slack.uploads[0]["content"] == "Typed with care."


async def test_a_broken_config_is_said_in_place_of_the_day(home, root):
    root.write("costa.toml", "format = 9")
    await home.open()
    assert "Upgrade COSTA" in await home.showing("costa.toml")
