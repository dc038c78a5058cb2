"""`doctor`'s look at the catalog."""

import re
from collections.abc import Iterator
from datetime import date

from costa_bot.agents.catalog import Catalog
from costa_bot.agents.entry import CALLABLE_NAME, Entry
from costa_bot.agents.knowledge_agents import Agent
from costa_bot.agents.loader import PACKAGED
from costa_bot.agents.selection import BUDGET, PRELOAD_BUDGET, select
from costa_bot.engine.findings import Finding
from costa_bot.engine.snapshot import Snapshot
from costa_bot.errors import CostaError
from costa_bot.git_sync.status import last_changed
from costa_bot.root.config import CONFIG_FILE
from costa_bot.root.globs import matcher
from costa_bot.root.layout import AGENTS, CATALOG, is_under, place_of
from costa_bot.root.text import fold

STALE_DAYS = 180

_PROSE_BUT_NOT_MARKDOWN = (".txt", ".markdown", ".pdf", ".docx")


def check_entries(snapshot: Snapshot) -> Iterator[Finding]:
    catalog = snapshot.catalog
    problems = list(catalog.problems)
    for entry in catalog.entries:
        if entry.scope != "packaged" and not catalog.is_switched_off(entry):
            problems += catalog.follow_needs(entry)[1]
            yield from _check_dates(catalog, entry, snapshot.today)
            yield from _check_use(entry)
            yield from _check_verb(snapshot, entry)
            yield from _check_needs(catalog, entry, snapshot.today)
    yield from _check_names(catalog, snapshot.today)
    yield from (Finding("warning", each.path, each.message) for each in dict.fromkeys(problems))
    for name in catalog.disabled:
        if not catalog.matching(name):
            yield Finding(
                "warning", CONFIG_FILE, f"`disabled` names {name}, which is no entry. Take it out."
            )


def check_links(snapshot: Snapshot) -> Iterator[Finding]:
    """Linked folders, which are not loaded. Skill installers often make them."""
    for top in map(snapshot.root.locate, (CATALOG, AGENTS)):
        for path in [top] if top.is_symlink() else top.rglob("*"):
            if path.is_symlink() and path.is_dir():
                message = "It is a linked folder, and those are not loaded. Copy it here."
                yield Finding("warning", path.relative_to(snapshot.root.path).as_posix(), message)


def check_misplaced(snapshot: Snapshot) -> Iterator[Finding]:
    """Markdown that is one folder away from where the loader looks."""
    ids = (entry.id for entry in snapshot.catalog.entries)
    skills = [id.rpartition("/")[0] for id in ids if id.casefold().endswith("/skill.md")]
    for path in sorted((*snapshot.root.walk(AGENTS), *snapshot.root.walk(f"{CATALOG}/skills"))):
        if place_of(path) or not path.casefold().endswith(".md") or not snapshot.view.shows(path):
            continue
        if is_under(path, AGENTS):
            yield Finding("warning", path, f"It is not loaded. Move it to {AGENTS}/NAME/.")
        elif not is_under(path, *skills):
            remedy = f"A skill is {CATALOG}/skills/NAME/SKILL.md."
            yield Finding("warning", path, f"It is not loaded. {remedy}")


def check_sizes(snapshot: Snapshot) -> Iterator[Finding]:
    selection = select(snapshot.catalog, snapshot.today)
    if selection.overflow:
        largest = max(selection.entries("always"), key=lambda entry: entry.size)
        yield Finding("error", largest.id, selection.overflow)
    if left := selection.unlisted:
        remedy = "Raise the priority of those that matter, or disable some."
        yield Finding("warning", CATALOG, f"{left} entries do not fit in the index. {remedy}")


def check_agents(snapshot: Snapshot) -> Iterator[Finding]:
    for agent in snapshot.catalog.agents:
        if not any(agent.holds(entry.id) for entry in snapshot.catalog.entries):
            yield Finding("warning", agent.folder, "It has no readable markdown. Add a .md file.")
            continue
        yield from _check_unlisted(snapshot, agent)
        if snapshot.trusted and (changed := last_changed(snapshot.repository, agent.folder)):
            age = (snapshot.today - changed).days
            if age > STALE_DAYS:
                message = f"It is stale: unchanged for {age} days. Check that it is still true."
                yield Finding("warning", agent.folder, message)


def _check_unlisted(snapshot: Snapshot, agent: Agent) -> Iterator[Finding]:
    for path in sorted(snapshot.root.walk(agent.folder)):
        if path.casefold().endswith(_PROSE_BUT_NOT_MARKDOWN) and snapshot.view.shows(path):
            message = "An agent lists only its .md files. Save it as one, or name it in one."
            yield Finding("info", path, message)


def _check_dates(catalog: Catalog, entry: Entry, today: date) -> Iterator[Finding]:
    if entry.expires and entry.expires < today:
        message = f"It expired on {entry.expires}. Delete it, or move `expires`."
        yield Finding("warning", entry.id, message)
    elif successor := entry.superseded_by:
        if catalog.matching(successor):
            yield Finding("info", entry.id, f"It is superseded by {successor}. You can delete it.")
        else:
            message = f"It is superseded by {successor}, which is no entry. Fix `superseded_by`."
            yield Finding("warning", entry.id, message)
    elif entry.review_by and entry.review_by <= today:
        message = f"Its review was due on {entry.review_by}. Check it, and move `review_by`."
        yield Finding("warning", entry.id, message)


def _check_needs(catalog: Catalog, entry: Entry, today: date) -> Iterator[Finding]:
    if catalog.why_inactive(entry, today):
        return
    for name in entry.needs:
        reasons = [catalog.why_inactive(needed, today) for needed in catalog.matching(name)]
        if reasons and all(reasons) and not catalog.agent_named(name):
            yield Finding(
                "warning", entry.id, f"It needs {name}, which is {reasons[0]}. Fix `needs`."
            )


def _check_use(entry: Entry) -> Iterator[Finding]:
    limit = PRELOAD_BUDGET if entry.delivery in ("listed", "manual") else BUDGET
    if entry.size > limit:
        message = f"It is oversized: {entry.size:,} bytes, and {limit:,} can be given. Split it."
        yield Finding("warning", entry.id, message)
    try:
        matcher(entry.globs)
    except CostaError as error:
        yield Finding("warning", entry.id, f"Its globs match nothing. {error}")
    if entry.role == "skill" and not entry.description:
        message = "It has no description, so it is not offered to the model. Add `description:`."
        yield Finding("warning", entry.id, message)
    if entry.role == "rule" and entry.delivery == "listed" and not entry.description:
        remedy = "Add `alwaysApply: true`, `globs:` or `description:`."
        yield Finding("warning", entry.id, f"The model sees only its name. {remedy}")
    if entry.delivery == "scoped" and entry.role != "instructions" and not entry.globs:
        yield Finding("warning", entry.id, "It is scoped, and names no paths. Add `globs:`.")


def _check_names(catalog: Catalog, today: date) -> Iterator[Finding]:
    winners = catalog.invocable(today)
    for entry in catalog.entries:
        if not entry.owner_may_invoke or catalog.why_inactive(entry, today):
            continue
        if not re.fullmatch(CALLABLE_NAME, entry.name):
            message = "Its name cannot be typed as a verb. Rename it to one word, or use hyphens."
            yield Finding("warning", entry.id, message)
        elif (winner := winners[fold(entry.name)]) is not entry and entry.scope == winner.scope:
            yield Finding("warning", entry.id, f"`{entry.name}` runs {winner.id}. Rename one.")


def _check_verb(snapshot: Snapshot, entry: Entry) -> Iterator[Finding]:
    """A command or skill with a verb's name. One of the two cannot be run."""
    name, registry = fold(entry.name), snapshot.registry
    if not (entry.owner_may_invoke and name in registry.actions):
        return
    prompt = f"{PACKAGED}/commands/{name}.md"
    if not registry.outranks(entry):
        message = f"`{name}` runs this, and not the built-in verb. Rename it to have both."
        yield Finding("warning", entry.id, message)
    elif entry.role != "command" or all(each.id != prompt for each in snapshot.catalog.entries):
        message = f"`{entry.name}` is a built-in verb, so it cannot be run by name. Rename it."
        yield Finding("warning", entry.id, message)
