"""What Slack accepts: each method's arguments and scope, and the limits on messages and views."""

import re
from dataclasses import dataclass


@dataclass(frozen=True)
class Method:
    scope: str | None
    required: str = ""
    optional: str = ""


_CONTENT = "text blocks markdown_text attachments metadata"
_PAGING = "cursor limit oldest latest inclusive include_all_metadata"
_STREAMED = "chunks markdown_text"
AGENT_VIEW_SCOPE = "assistant:write"
METHODS = {
    "auth.test": Method(None),
    "apps.connections.open": Method(None),
    "conversations.open": Method("im:write", "users", "return_im"),
    "conversations.history": Method("im:history", "channel", _PAGING),
    "conversations.replies": Method("im:history", "channel ts", _PAGING),
    "chat.postMessage": Method(
        "chat:write", "channel", f"{_CONTENT} thread_ts mrkdwn unfurl_links unfurl_media"
    ),
    "chat.update": Method("chat:write", "channel ts", _CONTENT),
    "chat.delete": Method("chat:write", "channel ts"),
    "chat.startStream": Method("chat:write", "channel thread_ts", f"{_STREAMED} task_display_mode"),
    "chat.appendStream": Method("chat:write", "channel ts", _STREAMED),
    "chat.stopStream": Method("chat:write", "channel ts", f"{_STREAMED} blocks metadata"),
    "agents.sessions.setStatus": Method("chat:write", "channel_id status thread_ts", "title"),
    "assistant.threads.setSuggestedPrompts": Method(
        AGENT_VIEW_SCOPE, "channel_id prompts", "thread_ts title"
    ),
    "users.info": Method("users:read", "user"),
    "files.getUploadURLExternal": Method("files:write", "filename length", "snippet_type alt_txt"),
    "files.completeUploadExternal": Method("files:write", "files", "channel_id thread_ts"),
    "views.publish": Method(None, "user_id view"),
    "search.messages": Method("search:read", "query", "count page sort sort_dir"),
    "conversations.info": Method("channels:read", "channel"),
    "usergroups.list": Method("usergroups:read"),
    "reactions.list": Method("reactions:read", "", "user cursor limit full"),
    "canvases.getContent": Method("canvases:read", "canvas_id", "content_type"),
    "files.info": Method("files:read", "file"),
    "views.open": Method(None, "trigger_id view"),
}


class Refusal(Exception):
    """Slack's `ok: false`."""


PING = re.compile(r"<[!@#]")


def argument_faults(name, arguments):
    method = METHODS[name]
    if missing := set(method.required.split()) - set(arguments):
        yield f"{name} lacks {sorted(missing)}"
    if unknown := set(arguments) - {"token", *method.required.split(), *method.optional.split()}:
        yield f"{name} does not take {sorted(unknown)}"
    if name in ("chat.postMessage", "chat.update"):
        yield from _message_faults(name, arguments)
    if view := arguments.get("view"):
        yield from _view_faults(view)


def texts_in(node):
    """Every piece of text that a message or view shows, buttons aside."""
    if isinstance(node, list):
        for each in node:
            yield from texts_in(each)
    elif isinstance(node, dict) and node.get("type") not in ("button", "overflow"):
        for key, value in node.items():
            yield from [value] if key == "text" and isinstance(value, str) else texts_in(value)


def _message_faults(name, message):
    text, blocks = message.get("text", ""), message.get("blocks", [])
    if not text.strip():
        yield "a message has no text for its notification"
    if len(text) > 40_000 or (name == "chat.update" and len(text.encode()) > 4_000):
        yield f"msg_too_long: {len(text)}"
    if "markdown_text" in message and (text or blocks):
        yield "markdown_text cannot go with text or blocks"
    previews = [message.get("unfurl_links"), message.get("unfurl_media")]
    if name == "chat.postMessage" and previews != [False, False]:
        yield "link previews are not switched off"
    if any(map(PING.search, texts_in(message))):
        yield "a message holds a live mention"
    markdown = [block["text"] for block in blocks if block["type"] == "markdown"]
    if sum(map(len, markdown)) > 12_000:
        yield "over 12,000 characters of markdown"
    # Slack makes a block of each heading and each rule.
    unfenced = (re.sub(r"(?ms)^(```+).*?^\1", "", each) for each in markdown)
    expanded = sum(len(re.findall(r"(?m)^(#+ |---$)", each)) for each in unfenced)
    if len(blocks) + expanded > 50:
        yield "over 50 blocks"
    yield from _block_faults(blocks)


def _view_faults(view):
    if view["type"] == "modal" and not 0 < len(view["title"]["text"]) <= 24:
        yield "a modal's title is not 1 to 24 characters"
    if len(view["blocks"]) > 100 or len(view.get("private_metadata", "")) > 3_000:
        yield "a view is too large"
    if any(block["type"] == "markdown" for block in view["blocks"]):
        yield "a view holds a markdown block"
    yield from _block_faults(view["blocks"])


def _block_faults(blocks):
    names = [block["block_id"] for block in blocks if "block_id" in block]
    if len(set(names)) < len(names) or any(len(name) > 255 for name in names):
        yield "a block_id is repeated or too long"
    for block in blocks:
        kind, elements = block["type"], block.get("elements", [])
        limit = {"markdown": 12_000, "header": 150}.get(kind, 3_000)
        if any(not 0 < len(text) <= limit for text in texts_in(block)):
            yield f"a {kind} block's text is empty or too long"
        if kind in ("actions", "context") and not 0 < len(elements) <= (25, 10)[kind == "context"]:
            yield f"a {kind} block has too few or too many elements"
        controls = [each for each in (*elements, block.get("accessory", {})) if "action_id" in each]
        if len({each["action_id"] for each in controls}) < len(controls):
            yield "an action_id is repeated in a block"
        for button in (each for each in controls if each["type"] == "button"):
            if len(button.get("value", "")) > 2_000 or not 0 < len(button["text"]["text"]) <= 75:
                yield "a button's value or label is too long"
        for menu in (each["options"] for each in controls if each["type"] == "overflow"):
            values = {each["value"] for each in menu}
            if not 0 < len(menu) == len(values) <= 5 or max(map(len, values)) > 150:
                yield "a menu has too many options, or a value that is repeated or too long"
