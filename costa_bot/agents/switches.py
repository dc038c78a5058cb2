"""Switching entries on and off: in their front matter where possible, else in costa.toml."""

from collections.abc import Sequence
from dataclasses import replace

from costa_bot.agents.catalog import Catalog
from costa_bot.agents.entry import Entry
from costa_bot.root import front_matter
from costa_bot.root.config_edits import set_disabled
from costa_bot.root.overlay import Overlay


def set_enabled(overlay: Overlay, catalog: Catalog, entries: Sequence[Entry], on: bool) -> Catalog:
    """Makes the edits in the overlay, and returns the catalog as it will then be."""
    disabled = list(catalog.disabled)
    patched: dict[str, Entry] = {}
    for entry in entries:
        if not on and catalog.is_switched_off(entry):
            continue
        if entry.enabled != on and _switches_in_front_matter(overlay, entry, on):
            text = overlay.read(entry.id) or ""
            overlay.write(entry.id, front_matter.patch(text, "enabled", str(on).lower()))
            patched[entry.id] = replace(entry, enabled=on)
        elif not on:
            disabled.append(entry.id)
    if on:
        disabled = [kept for name in disabled for kept in _without(catalog, name, entries)]
    if disabled != list(catalog.disabled):
        set_disabled(overlay, disabled)
    after = tuple(patched.get(entry.id, entry) for entry in catalog.entries)
    return replace(catalog, entries=after, disabled=tuple(disabled))


def _switches_in_front_matter(overlay: Overlay, entry: Entry, on: bool) -> bool:
    """Whether the switch belongs in the entry's own front matter, and not in costa.toml."""
    if entry.scope != "root":
        return False
    if on:
        return True  # It carries the line already.
    is_for_another_tool = entry.role == "instructions" and entry.id.casefold() != "agent.md"
    is_a_link = overlay.root.resolve(entry.id) != entry.id
    return not (is_for_another_tool or is_a_link or front_matter.is_unclosed(entry.body))


def _without(catalog: Catalog, name: str, freed: Sequence[Entry]) -> list[str]:
    """What stays in `disabled` for a name, which may stand for more entries than those `freed`."""
    meant = catalog.meant_by(name)
    rest = [entry.id for entry in meant if entry not in freed]
    return [name] if len(rest) == len(meant) else rest
