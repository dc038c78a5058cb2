"""Switching entries on and off: one line in the file if it is ours, else in costa.toml."""

from collections.abc import Sequence
from dataclasses import replace

from costa_bot.agents.catalog import Catalog
from costa_bot.agents.entry import Entry
from costa_bot.root import front_matter
from costa_bot.root.config import CONFIG_FILE, FORMAT
from costa_bot.root.overlay import Overlay
from costa_bot.root.text import with_line_ends


def switch(overlay: Overlay, catalog: Catalog, entries: Sequence[Entry], on: bool) -> Catalog:
    """Makes the edits in the overlay, and returns the catalog as it will then be."""
    disabled = list(catalog.disabled)
    patched: dict[str, Entry] = {}
    for entry in entries:
        if not on and catalog.is_switched_off(entry):
            continue
        if entry.enabled != on and _is_ours(overlay, entry, on):
            text = overlay.read(entry.id) or ""
            overlay.write(entry.id, front_matter.patch(text, "enabled", str(on).lower()))
            patched[entry.id] = replace(entry, enabled=on)
        elif not on:
            disabled.append(entry.id)
    if on:
        disabled = [kept for name in disabled for kept in _without(catalog, name, entries)]
    if disabled != list(catalog.disabled):
        _write_disabled(overlay, catalog.disabled, disabled)
    after = tuple(patched.get(entry.id, entry) for entry in catalog.entries)
    return replace(catalog, entries=after, disabled=tuple(disabled))


def _is_ours(overlay: Overlay, entry: Entry, on: bool) -> bool:
    if entry.scope != "root":
        return False
    if on:
        return True  # It carries the line already.
    another_tools = entry.role == "instructions" and entry.id.casefold() != "agent.md"
    is_a_link = overlay.root.resolve(entry.id) != entry.id
    return not (another_tools or is_a_link or front_matter.is_unclosed(entry.body))


def _without(catalog: Catalog, name: str, freed: Sequence[Entry]) -> list[str]:
    """A name may stand for several entries, and those not asked for stay off."""
    meant = catalog.meant_by(name)
    rest = [entry.id for entry in meant if entry not in freed]
    return [name] if len(rest) == len(meant) else rest


def _write_disabled(overlay: Overlay, before: Sequence[str], after: Sequence[str]) -> None:
    import tomlkit  # Slow to import, and only needed here.

    text = overlay.read(CONFIG_FILE) or f"format = {FORMAT}\n"
    document = tomlkit.parse(text)
    listed = document.get("disabled")
    if isinstance(listed, list):
        # In place, so that the owner's comments and layout stay.
        for name in before:
            if name not in after:
                listed.remove(name)
        listed.extend(name for name in after if name not in before)
    else:
        document["disabled"] = list(after)
    overlay.write(CONFIG_FILE, with_line_ends(tomlkit.dumps(document), like=text))
