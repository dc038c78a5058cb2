"""Finding other people's messages in a DM: forwards, and pasted links."""

import re

from costa_bot.handlers.dm import Json

_PERMALINK = re.compile(
    r"<?(?P<url>https://[\w.-]+\.slack(?:-gov)?\.com/archives/(?P<channel>[A-Z0-9]+)"
    r"/p(?P<seconds>\d{10})(?P<micros>\d{6})[^\s|>]*)(?:\|[^<>]*)?>?"
)


def shared(message: Json) -> list[Json]:
    """The attachments that are Slack messages."""
    flags = ("is_share", "is_msg_unfurl")
    found = (each for each in message.get("attachments", ()) if any(map(each.get, flags)))
    return [{**next(iter(links(each.get("from_url", ""))), {}), **each} for each in found]


def links(markup: str) -> list[Json]:
    """Each permalink, in the shape of an attachment that has no text."""
    return [
        {
            "from_url": link["url"].replace("&amp;", "&"),
            "channel_id": link["channel"],
            "ts": f"{link['seconds']}.{link['micros']}",
        }
        for link in _PERMALINK.finditer(markup)
    ]


def everything_shared(message: Json) -> list[Json]:
    """Once each, with its text where Slack gave that."""
    found = (*links(message.get("text", "")), *shared(message))
    return list({(each.get("channel_id"), each.get("ts")): each for each in found}.values())


def without_links(markup: str) -> str:
    return _PERMALINK.sub("", markup)


def permalink(workspace_url: str, channel: str, message: Json) -> str:
    url = f"{workspace_url.rstrip('/')}/archives/{channel}/p{message['ts'].replace('.', '')}"
    thread = message.get("thread_ts", message["ts"])
    return url if thread == message["ts"] else f"{url}?thread_ts={thread}&cid={channel}"
