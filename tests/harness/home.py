"""The owner at their Home tab."""

from tests.harness.owner import buttons_in
from tests.servers.local import until
from tests.servers.slack import OWNER
from tests.servers.slack_rules import texts_in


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
        blocks = self.slack.homes[-1]["blocks"]
        start = next(n for n, block in enumerate(blocks) if beside in words({"blocks": [block]}))
        offered = (each for block in blocks[start:] for each in buttons_in(block))
        button = next(each for each in offered if each["text"]["text"] == name)
        return await self.bot.interact({"type": "block_actions", "actions": [button]})

    async def agents(self):
        await self.open()
        await until(lambda: self.slack.homes, "Home")
        await self.press("Agents and spend")
        return await self.showing("Spent today")

    async def edit(self, path):
        await self.agents()
        await self.press("Edit", path)
        return await self.bot.form()
