"""`Names`: what members, channels and groups are called. A failed look-up gives no name."""

import asyncio
from contextlib import suppress
from dataclasses import dataclass, field

from slack_sdk.web.async_client import AsyncWebClient

from costa_bot.errors import CostaError
from costa_bot.handlers.api import words
from costa_bot.handlers.api.dm import Json
from costa_bot.handlers.api.failures import SLACK_FAILURES
from costa_bot.handlers.api.user_token import UserToken

MAX_MENTIONS = 50
DIRECT, GROUP = "a direct message", "a group message"
SLACKBOT = "USLACKBOT"


@dataclass
class NameCache:
    """What has been looked up, by id. It outlives a session."""

    names: dict[str, str] = field(default_factory=dict)
    bots: set[str] = field(default_factory=lambda: {SLACKBOT})


@dataclass(frozen=True)
class Names:
    bot: AsyncWebClient
    user: UserToken
    cache: NameCache = field(default_factory=NameCache)

    async def member(self, member: str) -> str:
        """Empty when Slack will not say."""
        if member not in self.cache.names and self.bot.token:
            with suppress(*SLACK_FAILURES):
                user = (await self.bot.users_info(user=member))["user"]
                profile = user.get("profile", {})
                names = profile.get("real_name"), user.get("real_name"), profile.get("display_name")
                self.cache.names[member] = next(filter(None, names), user.get("name", ""))
                self.cache.bots.update([member] if user.get("is_bot") else [])
        return self.cache.names.get(member, "")

    async def author(self, message: Json) -> str:
        """A person who posts through another app is still that person."""
        member = message.get("user")
        app = (message.get("bot_profile") or {}).get("name")
        name = message.get("username") or (member and await self.member(member))
        is_app = member in self.cache.bots and not message.get("username")
        return (is_app and app) or name or app or message.get("handle") or ""

    async def is_bot(self, message: Json) -> bool:
        if not (member := message.get("user")) or message.get("subtype") == "bot_message":
            return True
        is_known = await self.member(member)
        return member in self.cache.bots or bool(message.get("bot_id") and not is_known)

    async def channel(self, channel: Json) -> str:
        """As in "#eng" or "a direct message", and never an id. Empty when Slack will not say."""
        if channel.get("is_im") or channel["id"].startswith("D"):
            return DIRECT
        given = channel.get("name")
        name = given if given and given != "privategroup" else await self._channel(channel["id"])
        return GROUP if name.startswith("mpdm-") else name and f"#{name}"

    async def plain(self, markup: str) -> str:
        members, channels, groups = words.ids_in(markup)
        await asyncio.gather(
            *map(self.member, members[:MAX_MENTIONS]), *map(self._channel, channels[:MAX_MENTIONS])
        )
        if not self.cache.names.keys() >= set(groups):
            await self._look_up_groups()
        return words.plain(markup, self.cache.names)

    async def _channel(self, channel: str) -> str:
        if channel and channel not in self.cache.names:
            with suppress(CostaError):
                scopes = ("channels:read", "groups:read")
                async with self.user.calling("conversations.info", *scopes) as client:
                    found = await client.conversations_info(channel=channel)
                self.cache.names[channel] = found["channel"].get("name", "")
        return self.cache.names.get(channel, "")

    async def _look_up_groups(self) -> None:
        with suppress(CostaError):
            async with self.user.calling("usergroups.list", "usergroups:read") as client:
                groups = (await client.usergroups_list())["usergroups"]
            self.cache.names.update({g["id"]: g.get("handle") or g["name"] for g in groups})
