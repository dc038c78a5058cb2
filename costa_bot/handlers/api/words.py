"""The words of a Slack message, wherever its sender put them, as plain text."""

import re
from collections.abc import Iterator, Mapping
from typing import Any

from costa_bot.handlers.api import shares
from costa_bot.handlers.api.dm import Json
from costa_bot.handlers.api.markdown import escape

_TOKEN = re.compile(r"<(![^<>|]+|[^<>|\s]+)(?:\|([^<>]*))?>")
_SCHEME = re.compile(r"^(https?://|mailto:|tel:)")
_MENTION = re.compile(r"<@([UW]\w+)")


def mentioned(markup: str) -> set[str]:
    return set(_MENTION.findall(markup))


def plain(markup: str, names: Mapping[str, str]) -> str:
    """`names` maps member ids to what they are called."""

    def spell(token: re.Match[str]) -> str:
        target, label = token[1], token[2]
        match target[0]:
            case "@":
                return "@" + escape(names.get(target[1:]) or label or target[1:])
            case "#":
                return f"#{label or target[1:]}"
            case "!":
                return label or f"@{target[1:]}"
        # Slack makes links of file names such as tasks.md, and of addresses.
        if label and _SCHEME.sub("", target).rstrip("/").lower() == label.rstrip("/").lower():
            return label
        return f"{label} ({target})" if label and label != target else target

    text = _TOKEN.sub(spell, markup)
    return text.replace("&lt;", "<").replace("&gt;", ">").replace("&amp;", "&").strip()


def markup_of(message: Json) -> str:
    """For a message or an attachment. Bots often leave `text` empty, or use it as a title."""
    nested = [each.get("message") or {} for each in message.get("message_blocks") or ()]
    blocks = [block for each in (message, *nested) for block in each.get("blocks") or ()]
    # What a person typed is in `text` and, again, in a rich_text block.
    blocks = [b for b in blocks if b.get("type") != "rich_text" or not message.get("text")]
    parts = [
        *(message.get(key) for key in ("pretext", "title", "text")),
        *(
            f"{each.get('title', '')}: {each.get('value', '')}"
            for each in message.get("fields") or ()
        ),
        *("".join(_block(block)).strip() for block in blocks),
        *map(_attached, message.get("attachments") or ()),
        *(
            f"(file: {escape(each.get('name') or 'unnamed')})"
            for each in message.get("files") or ()
        ),
    ]
    return "\n".join(dict.fromkeys(filter(None, parts)))


def _attached(attachment: Json) -> str:
    """A message inside another is somebody else's, and must not pass for its sender's words."""
    markup = markup_of(attachment) or attachment.get("fallback") or ""
    if not (markup and shares.is_message(attachment)):
        return markup
    member = attachment.get("author_id")
    author = escape(attachment.get("author_name") or "") or (
        f"<@{member}>" if member else "someone"
    )
    return f"Forwarded from {author}: {markup}"


def _block(node: Any) -> Iterator[str]:
    match node:
        case list():
            for each in node:
                yield from _block(each)
        case {"type": "actions" | "image" | "divider"}:
            return
        case {"type": "user", "user_id": str(user)}:
            yield f"<@{user}>"
        case {"type": "channel", "channel_id": str(channel)}:
            yield f"<#{channel}>"
        case {"type": "broadcast", "range": str(audience)}:
            yield f"<!{audience}>"
        case {"type": "emoji", "name": str(name)}:
            yield f":{name}:"
        case {"type": "link", "url": str(url)}:
            yield f"<{url}|{escape(node.get('text') or url)}>"
        case {"type": "text", "text": str(text)}:
            yield escape(text)
        case {"text": str(text)}:
            yield f"{text}\n"
        case {"type": "rich_text_list", "elements": list(items)}:
            yield from (f"- {''.join(_block(item))}" for item in items)
        case dict():
            yield from _block([node.get(key) for key in ("text", "fields", "elements", "rows")])
            if node.get("type", "").startswith("rich_text_"):
                yield "\n"
