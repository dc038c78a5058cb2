"""The Home tab's two pages, and its forms, as Block Kit."""

from dataclasses import replace
from itertools import count

from costa_bot.assistant import overview
from costa_bot.dates.spelling import say_day
from costa_bot.engine.outcome import Card
from costa_bot.engine.registry import Panel
from costa_bot.engine.snapshot import Snapshot
from costa_bot.errors import CostaError
from costa_bot.features.knowledge.forms import editable_text, entry_lines
from costa_bot.handlers.api.dm import Json
from costa_bot.handlers.outbound.blocks import context, modal, row, section
from costa_bot.handlers.outbound.controls import buttons, field, form, label
from costa_bot.root.markdown import escape_outside_code

# Old views stay clickable, so these never change.
TURN_PAGE, EDIT, NEW_AGENT = "costa_home_page", "costa_home_edit", "costa_home_new_agent"
EDIT_FORM, AGENT_FORM = "edit-form", "agent-form"

BACK_PAGE = 90
"""A panel at this place or lower down is about COSTA and not the day, and is a tap away."""
VIEW_BLOCKS = 100
ENTRIES_A_PAGE = 40
INPUT_CHARS = 3_000


def home_view(snapshot: Snapshot, page: int) -> Json:
    """Page 0 is today. The rest list knowledge."""
    try:
        blocks = _knowledge_page(snapshot, page) if page else _today_page(snapshot)
    except CostaError as error:
        blocks = [section(f"⚠️ {escape_outside_code(str(error))}")]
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
        return modal("Edit", escape_outside_code(str(error)))
    typed = field("text", path, text.replace("\r\n", "\n"), long=True)
    return form(EDIT_FORM, "Edit", [typed], {"subject": path, "version": version})


def agent_form() -> Json:
    fields = [
        field("subject", "Name"),
        field("about", "What it covers", optional=True),
        field("when", "When to use it", optional=True),
        field("text", "What it knows", long=True, optional=True),
    ]
    return form(AGENT_FORM, "New agent", fields, {})


def _today_page(snapshot: Snapshot) -> list[Json]:
    on_back_page = {panel.title for panel in _back_panels(snapshot)}
    panels = [each for each in overview.today_panels(snapshot) if each.title not in on_back_page]
    header = {"type": "header", "text": label(say_day(snapshot.today, snapshot.today))}
    more = {"type": "actions", "elements": [_button("Agents and spend", TURN_PAGE, "1")]}
    # A row has room for one button or a menu. Only the first list of tasks spends a second row
    # on each, so that Done and Snooze are both one tap.
    with_buttons = next(
        (p for p in panels if any(len(card.actions) == 2 for card in p.cards)), None
    )
    blocks, numbers = [], count()
    for panel in panels:
        blocks += [{"type": "divider"}, section(f"**{panel.title}**")]
        for card in panel.cards:
            blocks += _item(card, None if panel is with_buttons else next(numbers))
        blocks += [context(panel.more)] if panel.more else []
    return [header, *blocks[: VIEW_BLOCKS - 2], more]


def _knowledge_page(snapshot: Snapshot, page: int) -> list[Json]:
    entries = entry_lines(snapshot)
    controls = [_button("Back", TURN_PAGE, str(page - 1)), _button("New agent", NEW_AGENT)]
    blocks: list[Json] = [
        {"type": "header", "text": label("Agents and spend")},
        {"type": "actions", "elements": controls},
    ]
    if page == 1:
        blocks.append(section(overview.spend_line(snapshot)))
        for panel in _back_panels(snapshot):
            cards = panel.cards(snapshot)[: panel.most]
            blocks += [section(f"**{panel.title}**\n{card.text}") for card in cards]
        blocks.append({"type": "divider"})
    for entry, line in entries[(page - 1) * ENTRIES_A_PAGE : page * ENTRIES_A_PAGE]:
        blocks.append({**section(line), "accessory": _button("Edit", EDIT, entry.id)})
    if len(entries) > page * ENTRIES_A_PAGE:
        blocks.append({"type": "actions", "elements": [_button("More", TURN_PAGE, str(page + 1))]})
    return blocks


def _back_panels(snapshot: Snapshot) -> list[Panel]:
    panels = (panel for feature in snapshot.registry.features for panel in feature.panels)
    return [panel for panel in panels if panel.place >= BACK_PAGE]


def _item(card: Card, menu_number: int | None) -> list[Json]:
    """The view is drawn anew after each press, so every button may be pressed again."""
    card = replace(card, actions=tuple(replace(each, once=False) for each in card.actions))
    if one_row := row(card, menu_number):
        return [one_row]
    return [section(card.text), *([buttons(card.actions)] if card.actions else [])]


def _button(text: str, action: str, value: str = "-") -> Json:
    return {"type": "button", "text": label(text), "action_id": action, "value": value}
