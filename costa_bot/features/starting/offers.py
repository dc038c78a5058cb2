"""Offers to use or hide the folders that COSTA has found in a vault, each with a button."""

import json
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from costa_bot.engine.findings import Finding
from costa_bot.engine.outcome import Button, Card
from costa_bot.engine.registry import Panel
from costa_bot.engine.snapshot import Snapshot
from costa_bot.features.starting.folder_guesses import (
    Guess,
    folders_of_people,
    guess_layout,
    is_named,
)
from costa_bot.features.starting.survey import survey
from costa_bot.notes.people import load_people
from costa_bot.root import layout
from costa_bot.root.globs import escape
from costa_bot.root.markdown import literal
from costa_bot.root.text import count
from costa_bot.root.view import View

CANDIDATES_OFFERED = 3
LABEL_CHARS = 40

WHAT_IT_HOLDS = {
    "templates": "templates",
    "one_on_ones": "1-on-1s",
    "people": "people's pages",
    "meetings": "meeting notes",
    "projects": "projects",
    "journal": "daily notes",
    "documents": "documents",
    "tasks": "tasks",
}
# Without these, lists look complete and are not, so even a doubtful one is worth a look.
_VITAL = ("one_on_ones", "people", "tasks")
_SENSITIVE = (
    r"hr|human-resources|personnel|people-ops|comp|compensation|pay|payroll|payslips|salary"
    r"|salaries|bonus|bonuses|pips?|disciplinary|grievances|(perf|performance)-reviews?"
)
_BESIDE = r"and|\d+|fy\d+|q\d|notes|docs|stuff|reviews?|planning|cycle|bands|benefits|confidential"
_HR_OR_PAY = rf"(({_BESIDE})-)*({_SENSITIVE})(-({_BESIDE}|{_SENSITIVE}))*"


@dataclass(frozen=True)
class Offer:
    path: str
    reason: str
    button: Button
    is_important: bool
    """It is shown on Home, and is a warning in `doctor`."""


def layout_offers(view: View, guesses: Iterable[Guess]) -> Iterator[Offer]:
    """An offer to use each guessed folder or task file in place of the present one."""
    root = view.root
    for guess in guesses:
        what = WHAT_IT_HOLDS[guess.key]
        now = root.tasks if guess.key == "tasks" else getattr(root.config.folders, guess.key)
        reason = f"It {'seems to hold' if guess.is_clear else 'may hold'} your {what}"
        reason += f", but COSTA looks for them in {now}."
        if not guess.is_clear and root.locate(now).exists():
            reason += " If you switch, move over what is there."
        for rank, path in enumerate(guess.candidates[:CANDIDATES_OFFERED]):
            button = set_button(f"Use {_short(path)} for {what}", guess.setting, path)
            yield Offer(path, reason, button, guess.is_clear or (guess.key in _VITAL and not rank))


def privacy_offers(view: View) -> Iterator[Offer]:
    """An offer to hide each folder about HR or pay that the model may read."""
    passed = [*view.root.config.not_offered, layout.AGENTS, layout.CATALOG]
    for folder, contents in sorted(survey(view).items()):
        if not (contents.unmarked and folder.isprintable() and is_named(_HR_OR_PAY, folder)):
            continue
        if not layout.is_under(f"{folder}/", *passed):
            passed.append(folder)
            notes = count(contents.unmarked, "note")
            reason = f"It seems to be about HR or pay, and the model may read {notes} in it."
            label = f"Make {_short(folder)} private"
            yield Offer(folder, reason, set_button(label, "private", f"{escape(folder)}/**"), True)


def set_button(label: str, key: str, value: str) -> Button:
    """A button that runs `set`. The value is quoted, as a folder may be called `2026` or `a, b`."""
    return Button(label, "set", f"{key} {json.dumps(value, ensure_ascii=False)}")


def check_layout(snapshot: Snapshot) -> Iterator[Finding]:
    view = snapshot.view.unlogged()
    offers = _offers(view)
    for each in offers:
        message = f"{each.reason} {_how_to_decline(each)}"
        yield Finding("warning" if each.is_important else "info", each.path, message, each.button)
    if not load_people(view).all:
        offered = {each.path for each in offers if each.is_important}
        for folder in (each for each in folders_of_people(view) if each not in offered):
            message = (
                "It seems to be about people, but COSTA knows of nobody. Point `folders.people` "
                "or `folders.one_on_ones` at notes that are named for them."
            )
            yield Finding("warning", folder, message)


def _short(path: str) -> str:
    return path if len(path) <= LABEL_CHARS else f"…{path[-LABEL_CHARS:]}"


def _offers(view: View) -> list[Offer]:
    return [*privacy_offers(view), *layout_offers(view, guess_layout(view))]


def _how_to_decline(offer: Offer) -> str:
    declining = set_button("", "not_offered", offer.path)
    return f"To decline: !set {declining.text}"


def _cards(snapshot: Snapshot) -> list[Card]:
    return [
        Card(
            f"**{literal(each.path)}**: {literal(each.reason)}",
            (each.button, set_button("No", "not_offered", each.path)),
        )
        for each in _offers(snapshot.view.unlogged())
        if each.is_important
    ]


PANEL = Panel("Found in your notes", _cards, most=6, verb="doctor", place=5)
