"""Finding other people's messages in a DM: forwards, and pasted links."""

import re

from costa_bot.handlers.api.dm import Json

_PERMALINK = re.compile(
    r"<?(?P<url>https://[\w.-]+\.slack(?:-gov)?\.com/archives/(?P<channel>[A-Z0-9]+)"
    r"/p(?P<seconds>\d{10})(?P<micros>\d{6})[^\s|>]*)(?:\|[^<>]*)?>?"
)


def is_message(attachment: Json) -> bool:
    return bool(attachment.get("is_share") or attachment.get("is_msg_unfurl"))


def shared(message: Json) -> list[Json]:
    """The attachments that are Slack messages."""
    found = filter(is_message, message.get("attachments") or ())
    return [{**next(iter(links(each.get("from_url") or "")), {}), **each} for each in found]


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
    """Each forwarded or linked message once, with its text if Slack gave it."""
    # A saved message's file is named by its ts, so one that has none gets a unique stand-in.
    named = (
        {**each, "ts": each.get("ts") or f"{message['ts']}-{number}"}
        for number, each in enumerate(shared(message), 1)
    )
    found = (*links(message.get("text", "")), *named)
    return list({(each.get("channel_id"), each["ts"]): each for each in found}.values())


def thread_in(link: str) -> str:
    found = re.search(r"[?&;]thread_ts=(\d+\.\d+)", link)
    return found[1] if found else ""


def is_ts(text: str) -> bool:
    return bool(re.fullmatch(r"\d+\.\d+", text))


def without_links(markup: str) -> str:
    return _PERMALINK.sub("", markup)


def permalink(workspace_url: str, channel: str, message: Json) -> str:
    url = f"{workspace_url.rstrip('/')}/archives/{channel}/p{message['ts'].replace('.', '')}"
    thread = message.get("thread_ts") or message["ts"]
    return url if thread == message["ts"] else f"{url}?thread_ts={thread}&cid={channel}"
