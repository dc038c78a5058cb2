"""The words of a Slack message, wherever its sender put them, as plain text."""

import re
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from costa_bot.handlers.api import shares
from costa_bot.handlers.api.dm import Json
from costa_bot.handlers.api.markdown import escape

_TOKEN = re.compile(r"<(![^<>|]+|[^<>|\s]+)(?:\|([^<>]*))?>")
_SCHEME = re.compile(r"^(https?://|mailto:|tel:)")
_MEMBER_ID, _CHANNEL_ID, _GROUP_ID = r"<@([UW]\w+)", r"<#(\w+)\|?>", r"<!subteam\^(\w+)\|?>"
_CANVAS_MENTION = re.compile(r"!\[\]\(([@#]\w+)\)")
# One of Slack's tokens, or a bar that would end a table's cell.
_BAR = re.compile(r"<[^<>]*>|\|")
_WORDLESS = {"image": "a picture", "video": "a video", "call": "a call", "file": "a linked file"}


class Ids(NamedTuple):
    members: list[str]
    channels: list[str]
    groups: list[str]


def ids_in(markup: str) -> Ids:
    """The mentions whose names must be looked up."""
    patterns = (_MEMBER_ID, _CHANNEL_ID, _GROUP_ID)
    return Ids(*(sorted(set(re.findall(pattern, markup))) for pattern in patterns))


def mentioned_in_canvas(markdown: str) -> dict[str, str]:
    """Each mention as a canvas writes it, and as a message would."""
    return {found[0]: f"<{found[1]}>" for found in _CANVAS_MENTION.finditer(markdown)}


def plain(markup: str, names: Mapping[str, str]) -> str:
    """`names` maps ids to what they are called."""

    def spell(token: re.Match[str]) -> str:
        target, label = token[1], token[2]
        match target[0]:
            case "@":
                return "@" + escape(names.get(target[1:]) or label or target[1:])
            case "#":
                name = label or escape(names.get(target[1:], ""))
                return f"#{name}" if name else "(a channel)"
            case "!" if target.startswith("!subteam^"):
                name = escape(names.get(target.partition("^")[2], ""))
                return label or (f"@{name}" if name else "(a group)")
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
    # What a person typed is in `text` and, again, in a rich_text block.
    blocks = [
        b
        for b in _listed(message, "blocks")
        if b.get("type") != "rich_text" or not message.get("text")
    ]
    parts = [
        *(message.get(key) for key in ("pretext", "title", "text")),
        *(
            f"{each.get('title', '')}: {each.get('value', '')}"
            for each in message.get("fields") or ()
        ),
        *("".join(_block(block)).strip() for block in blocks),
        *map(_attached, message.get("attachments") or ()),
        *(
            f"(file: {escape(each.get('name') or each.get('title') or 'unnamed')})"
            for each in _listed(message, "files")
        ),
    ]
    # Markdown needs a blank line between a table and the words before it.
    spaced = (f"\n{part}" if part.startswith("| ") else part for part in filter(None, parts))
    return "\n".join(dict.fromkeys(spaced)).lstrip("\n")


def typed_in(message: Json) -> str:
    """The sender's own words and tables, without files, forwards or previews of links."""
    return markup_of({**message, "files": (), "attachments": _pasted(message)})


def files_of(message: Json) -> list[Json]:
    """Its own, and those of what it forwards."""
    inner = (file for each in _listed(message, "attachments") for file in files_of(each))
    found = (*_listed(message, "files"), *inner)
    return list({each.get("id") or each.get("name"): each for each in found}.values())


def unread_parts(message: Json) -> list[str]:
    """A sentence that names the blocks in which no words could be found, if there are any."""
    blocks = (block for each in (message, *_pasted(message)) for block in _listed(each, "blocks"))
    silent = (block.get("type", "") for block in blocks if not "".join(_block(block)).strip())
    kinds = [kind for kind in silent if kind not in ("actions", "divider", "rich_text", "context")]
    named = dict.fromkeys(_WORDLESS.get(kind, f"a block of the kind “{kind}”") for kind in kinds)
    return [f"Not read: {', '.join(named)}."] if named else []


def _pasted(message: Json) -> list[Json]:
    """The attachments that its sender made, as opposed to forwards and link previews."""
    return [
        each
        for each in message.get("attachments") or ()
        if not (shares.is_message(each) or {"from_url", "original_url", "app_unfurl_url"} & {*each})
    ]


def _listed(message: Json, key: str) -> list[Json]:
    """A forward keeps some of its message one level down."""
    nested = [each.get("message") or {} for each in message.get("message_blocks") or ()]
    return [item for each in (message, *nested) for item in each.get(key) or ()]


def _table(rows: list[list[Any]]) -> str:
    """As markdown, which takes the first row for the heading."""

    def cell(node: Any) -> str:
        return " ".join("".join(_block(node)).split())

    lines = ["| " + " | ".join(_BAR.sub(_escaped_bar, cell(c)) for c in row) + " |" for row in rows]
    lines[1:1] = ["|" + " --- |" * max(map(len, rows))]
    return "\n".join(lines) + "\n"


def _escaped_bar(found: re.Match[str]) -> str:
    """Escapes bars for a table cell, except the one that divides a token's target and label."""
    start, bar, label = found[0].partition("|")
    return start + bar + label.replace("|", "\\|") if start else "\\|"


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
        case {"rows": [_, *_] as rows} if all(isinstance(row, list) for row in rows):
            yield _table(rows)
        case {"type": "usergroup", "usergroup_id": str(group)}:
            yield f"<!subteam^{group}>"
        case {"type": "raw_number", "value": value} if not node.get("text"):
            yield str(value)
        case {"type": "date", "fallback": str(said)}:
            yield escape(said)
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
        case {"type": "text" | "raw_text", "text": str(text)}:
            yield escape(text)
        case {"text": str(text)}:
            yield f"{text}\n"
        case {"type": "rich_text_list", "elements": list(items)}:
            yield from (f"- {''.join(_block(item))}" for item in items)
        case dict():
            yield from _block([node.get(key) for key in ("text", "fields", "elements", "rows")])
            if node.get("type", "").startswith("rich_text_"):
                yield "\n"
