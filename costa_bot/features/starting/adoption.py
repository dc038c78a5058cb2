"""Fitting COSTA's own files into a folder that may already be somebody's vault."""

import os
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import date
from pathlib import PurePosixPath

from costa_bot.agents.entry import Entry
from costa_bot.agents.loader import load_catalog
from costa_bot.agents.selection import BUDGET, select
from costa_bot.features.starting.folder_guesses import Guess, guess_layout
from costa_bot.features.starting.offers import WHAT_IT_HOLDS
from costa_bot.git_sync.repository import Repository
from costa_bot.root import layout
from costa_bot.root.capitals import as_on_disk
from costa_bot.root.config import CONFIG_FILE
from costa_bot.root.config_edits import set_disabled, set_value
from costa_bot.root.config_loading import private_warnings
from costa_bot.root.folder import Root
from costa_bot.root.markdown import as_code
from costa_bot.root.overlay import Overlay
from costa_bot.root.view import View

NAMED_CANDIDATES = 5


@dataclass(frozen=True)
class Adoption:
    """What `init` is about to write, and what the owner should know about it."""

    overlay: Overlay
    case_variants: Mapping[str, str] = field(default_factory=dict)
    """The owner's files that differ from one of ours only in case, by our name."""
    mapped: Sequence[Guess] = ()
    suggested: Sequence[Guess] = ()
    switched_off: Sequence[Entry] = ()

    def remarks(self) -> Iterator[str]:
        root = self.overlay.root
        if self.mapped:
            found = (
                f"{WHAT_IT_HOLDS[each.key]} in {as_code(each.candidates[0])}"
                for each in self.mapped
            )
            yield f"Noted in {CONFIG_FILE} where you keep things: {', '.join(found)}."
        yield from map(_suggestion, self.suggested)
        for entry in self.switched_off:
            yield (
                f"Switched off {as_code(entry.id)} in {CONFIG_FILE}: with {entry.size:,} "
                f"bytes, the always-on files would be over their budget of {BUDGET:,}. To use it, "
                "shorten it and take it out of `disabled`."
            )
        for ours, theirs in self.case_variants.items():
            remark = f"Your {theirs} stands in for {ours}."
            if (
                ours != layout.TASKS
                and not layout.place_of(ours)
                and not root.locate(ours).exists()
            ):
                remark = f"Left out {ours}, as you have {theirs}. Rename it for COSTA to add to it."
            yield remark
        yield from private_warnings(root.path)

    def as_data(self) -> dict[str, object]:
        return {
            "folders": {g.key: g.candidates[0] for g in self.mapped if g.key != "tasks"},
            "candidates": {guess.key: list(guess.candidates) for guess in self.suggested},
            "disabled": [entry.id for entry in self.switched_off],
        }


def adopt(
    root: Root, files: Mapping[str, str], today: date, repository: Repository | None
) -> Adoption:
    """Plans to add the missing `files`. Of the owner's own, only costa.toml may be changed."""
    overlay = Overlay(root)
    case_variants: dict[str, str] = {}
    in_git = _known_to_git(repository) if repository else set()
    guesses = guess_layout(View(root))
    has_own_list = root.config.tasks or any(each.key == "tasks" for each in guesses)
    for name, text in files.items():
        if name == layout.TASKS and has_own_list:
            continue
        spelt = as_on_disk(root.path, name)
        if os.path.lexists(root.path / spelt):
            if PurePosixPath(spelt).name != PurePosixPath(name).name:
                case_variants[name] = spelt
        # A link may lead out of the root, and a file that only git has was deleted on purpose.
        elif root.resolve(spelt) == spelt and spelt.casefold() not in in_git:
            overlay.write(spelt, text)
    is_ours = CONFIG_FILE in overlay.pending
    mapped = [each for each in guesses if each.is_clear and is_ours]
    too_long = _over_budget(overlay, today)
    if too_long:
        set_disabled(overlay, [*root.config.disabled, *(entry.id for entry in too_long)])
    for each in mapped:
        set_value(overlay, each.setting, each.candidates[0])
    suggested = [each for each in guesses if each not in mapped]
    return Adoption(overlay, case_variants, mapped, suggested, too_long)


def _known_to_git(repository: Repository) -> set[str]:
    committed = repository.ask("ls-tree", "-r", "-z", "--name-only", "HEAD") or ""
    staged = repository.ask("ls-files", "-z") or ""
    return set(f"{committed}\0{staged}".casefold().split("\0"))


def _over_budget(overlay: Overlay, today: date) -> list[Entry]:
    """The fewest always-on entries to switch off for the rest to fit the budget.

    The largest go first, and Agent.md only if it alone is too long.
    """
    catalog = load_catalog(View(overlay.root), True, overlay.pending)
    off: list[Entry] = []
    while (selection := select(catalog, today)).used > BUDGET:
        always = selection.entries("always")
        room = BUDGET - sum(entry.size for entry in always if entry.scope == "packaged")
        worst = max(
            (entry for entry in always if entry.scope != "packaged"),
            key=lambda entry: (entry.size > room, entry.id.casefold() != "agent.md", entry.size),
        )
        off.append(worst)
        catalog = replace(catalog, disabled=(*catalog.disabled, worst.id))
    return off


def _suggestion(guess: Guess) -> str:
    named = [as_code(name) for name in guess.candidates[:NAMED_CANDIDATES]]
    if more := len(guess.candidates) - len(named):
        named.append(f"{more:,} more")
    return f"Your {WHAT_IT_HOLDS[guess.key]} may be in {' or '.join(named)}."
