"""Buttons, menus and forms. Each holds its whole action, so it outlives COSTA's state."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import asdict, astuple
from typing import Any

from costa_bot.engine.outcome import Button
from costa_bot.handlers.api.dm import Json

# Old messages stay clickable, so these never change.
ACTION_PREFIX = "costa_verb_"
ASK_WHY = "costa_ask_why"

MENU_OPTIONS = 5
_OPTION_CHARS, _ID_CHARS = 150, 255
_MENU = f"{ACTION_PREFIX}menu"
_STYLES = {"approve": "primary", "reject": "danger"}


def label(text: str) -> Json:
    return {"type": "plain_text", "text": text}


def buttons(actions: Sequence[Button]) -> Json:
    elements: dict[str, Json] = {}
    for button in actions:
        name = ASK_WHY if button.verb == "reject" else ACTION_PREFIX + button.verb
        name = f"{name}_{len(elements)}" if name in elements else name
        elements[name] = {
            "type": "button",
            "action_id": name,
            "text": label(button.label[:75]),
            "value": json.dumps(asdict(button), ensure_ascii=False),
            **({"style": _STYLES[button.verb]} if button.verb in _STYLES else {}),
        }
    return {"type": "actions", "elements": list(elements.values())}


def menu(actions: Sequence[Button], number: int) -> Json | None:
    """What a section needs to have a menu, or None if the buttons do not fit in one.

    A menu option holds only 150 characters, so what the buttons share is stored once: the first
    one's text in `block_id`, and their common options in `action_id`.
    """
    if not 1 < len(actions) <= MENU_OPTIONS or any(each.verb in _STYLES for each in actions):
        return None
    text = actions[0].text
    shared = {
        k: v for k, v in actions[0].options.items() if all(a.options.get(k) == v for a in actions)
    }
    values = []
    for each in actions:
        own = {key: value for key, value in each.options.items() if key not in shared}
        name, verb, _, _, *rest = astuple(each)
        values.append(_compact([name, verb, None if each.text == text else each.text, own, *rest]))
    block, action = f"{number} {text}", _MENU + _compact(shared)
    if max(map(len, values)) > _OPTION_CHARS or max(len(block), len(action)) > _ID_CHARS:
        return None
    options = [
        {"text": label(each.label[:75]), "value": value}
        for each, value in zip(actions, values, strict=True)
    ]
    return {
        "block_id": block,
        "accessory": {"type": "overflow", "action_id": action, "options": options},
    }


def pressed_button(action: Json) -> Button:
    """From the action of a payload, whether it was a button or in a menu."""
    if "selected_option" not in action:
        return Button(**json.loads(action["value"]))
    name, verb, text, own, *rest = json.loads(action["selected_option"]["value"])
    text = action["block_id"].partition(" ")[2] if text is None else text
    return Button(
        name, verb, text, json.loads(action["action_id"].removeprefix(_MENU)) | own, *rest
    )


def field(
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


def form(
    name: str, title: str, fields: list[Json], fixed: Mapping[str, Any], submit: str = "Save"
) -> Json:
    return {
        "type": "modal",
        "callback_id": name,
        "title": label(title),
        "submit": label(submit),
        "close": label("Cancel"),
        "private_metadata": json.dumps(fixed, ensure_ascii=False),
        "blocks": fields,
    }


def form_values(view: Json) -> Json:
    """What was typed, with what was `fixed`."""
    fields = view["state"]["values"]
    typed = {name: each["value"].get("value") or "" for name, each in fields.items()}
    return {**json.loads(view["private_metadata"]), **typed}


def _compact(value: object) -> str:
    return json.dumps(value, ensure_ascii=False, separators=(",", ":"))
