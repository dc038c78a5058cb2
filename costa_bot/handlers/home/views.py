"""The Home tab's two pages, and its forms, as Block Kit."""

import json
from dataclasses import replace

from costa_bot.assistant import overview
from costa_bot.dates.spelling import say_day
from costa_bot.engine.outcome import Card
from costa_bot.engine.snapshot import Snapshot
from costa_bot.errors import CostaError
from costa_bot.features.knowledge.forms import editable_text, entry_lines
from costa_bot.handlers.api.dm import Json
from costa_bot.handlers.outbound.blocks import context, label, modal, row, section
from costa_bot.root.text import literal

# Old views stay clickable, so these never change.
TURN_PAGE, EDIT, NEW_AGENT = "costa_home_page", "costa_home_edit", "costa_home_new_agent"
EDIT_FORM, AGENT_FORM = "edit-form", "agent-form"

ENTRIES_A_PAGE = 40
INPUT_CHARS = 3_000


def home_view(snapshot: Snapshot, page: int) -> Json:
    """Page 0 is today. The rest list knowledge."""
    try:
        blocks = _knowledge_page(snapshot, page) if page else _today_page(snapshot)
    except CostaError as error:
        blocks = [section(f"⚠️ {literal(str(error))}")]
    return {"type": "home", "blocks": blocks}


def edit_form(snapshot: Snapshot, path: str) -> Json:
    try:
        text, version = editable_text(snapshot, path)
        # Slack counts UTF-16 units.
        if len(text.encode("utf-16-le")) // 2 > INPUT_CHARS:
            raise CostaError(
                f"{path} is over the {INPUT_CHARS:,} characters that a Slack form holds, so it is "
                "not opened here. Use your editor, or tell me the change and review my proposal."
            )
    except CostaError as error:
        return modal("Edit", literal(str(error)))
    field = _field("text", path, text.replace("\r\n", "\n"), long=True)
    return _form(EDIT_FORM, "Edit", [field], {"subject": path, "version": version})


def agent_form() -> Json:
    fields = [
        _field("subject", "Name"),
        _field("about", "What it covers", optional=True),
        _field("when", "When to use it", optional=True),
        _field("text", "What it knows", long=True, optional=True),
    ]
    return _form(AGENT_FORM, "New agent", fields, {})


def form_values(view: Json) -> dict[str, str]:
    fields = view["state"]["values"]
    typed = {name: each["value"].get("value") or "" for name, each in fields.items()}
    return {**json.loads(view["private_metadata"]), **typed}


def _today_page(snapshot: Snapshot) -> list[Json]:
    blocks = [{"type": "header", "text": label(say_day(snapshot.today, snapshot.today))}]
    for panel in overview.today_panels(snapshot):
        blocks += [{"type": "divider"}, section(f"**{panel.title}**"), *map(_row, panel.cards)]
        blocks += [context(panel.more)] if panel.more else []
    controls = [_button("Browse knowledge", TURN_PAGE, "1"), _button("New agent", NEW_AGENT)]
    return [
        *blocks,
        {"type": "actions", "elements": controls},
        context(overview.spend_line(snapshot)),
    ]


def _knowledge_page(snapshot: Snapshot, page: int) -> list[Json]:
    entries = entry_lines(snapshot)
    controls = [_button("Back", TURN_PAGE, str(page - 1)), _button("New agent", NEW_AGENT)]
    blocks: list[Json] = [
        {"type": "header", "text": label("Knowledge")},
        {"type": "actions", "elements": controls},
    ]
    for entry, line in entries[(page - 1) * ENTRIES_A_PAGE : page * ENTRIES_A_PAGE]:
        blocks.append({**section(line), "accessory": _button("Edit", EDIT, entry.id)})
    if len(entries) > page * ENTRIES_A_PAGE:
        blocks.append({"type": "actions", "elements": [_button("More", TURN_PAGE, str(page + 1))]})
    return blocks


def _row(card: Card) -> Json:
    """One button a row. The view is drawn anew after each press, so none is spent by pressing."""
    if not card.actions:
        return section(card.text)
    return row(card.text, replace(card.actions[0], once=False))


def _button(text: str, action: str, value: str = "-") -> Json:
    return {"type": "button", "text": label(text), "action_id": action, "value": value}


def _field(
    name: str, title: str, value: str = "", *, long: bool = False, optional: bool = False
) -> Json:
    element = {"type": "plain_text_input", "action_id": "value", "multiline": long}
    element |= {"initial_value": value} if value else {}
    return {
        "type": "input",
        "block_id": name,
        "label": label(title),
        "element": element,
        "optional": optional,
    }


def _form(verb: str, title: str, fields: list[Json], fixed: dict[str, str]) -> Json:
    return {
        "type": "modal",
        "callback_id": verb,
        "title": label(title),
        "submit": label("Save"),
        "close": label("Cancel"),
        "private_metadata": json.dumps(fixed, ensure_ascii=False),
        "blocks": fields,
    }
