"""Changing the catalog. These are the owner's own verbs, so they write at once."""

from typing import TypeVar, get_args

from costa_bot.agents.entry import PRIORITIES, Entry
from costa_bot.agents.loader import load_catalog
from costa_bot.agents.records import Record, RecordDelivery, RecordKind
from costa_bot.agents.selection import select
from costa_bot.agents.switches import switch
from costa_bot.assistant.outcome import Outcome
from costa_bot.assistant.run import Run
from costa_bot.assistant.verbs import browsing
from costa_bot.assistant.verbs.budget import check_budget
from costa_bot.assistant.verbs.editing import make_agent
from costa_bot.assistant.verbs.verb import Args, Option, Verb
from costa_bot.errors import CostaError, UsageError
from costa_bot.root import front_matter, layout
from costa_bot.root.overlay import Overlay
from costa_bot.root.text import fold, literal, one_line, slug
from costa_bot.sources.dates import say_day

Word = TypeVar("Word", bound=str)

_KINDS: tuple[RecordKind, ...] = get_args(RecordKind)
_DELIVERIES: tuple[RecordDelivery, ...] = get_args(RecordDelivery)


def agents(run: Run, args: Args) -> Outcome:
    if not args.text:
        return browsing.list_agents(run, run.catalog.agents)
    if agent := run.catalog.agent_named(args.text):
        return browsing.list_agents(run, [agent])
    first, *rest = args.text.split()
    if fold(first) != "new" or not slug(name := one_line(" ".join(rest).strip('"“”'), 80)):
        raise UsageError("Use `agents` to list them, or `agents new NAME` to make one.")
    return make_agent(run, name)


def remember(run: Run, args: Args) -> Outcome:
    record = Record(
        args.text,
        _one_of(args, "kind", _KINDS) or "note",
        _one_of(args, "delivery", _DELIVERIES),
        _one_of(args, "priority", PRIORITIES),
        args.day("expires", run.today),
        args.day("review-by", run.today),
    )
    overlay = Overlay(run.root)
    text = record.as_file(run.today)
    if twin := record.twin_in(run.catalog, run.today):
        path, text = twin.id, overlay.read(twin.id) or ""
        for key, value in record.fields.items():
            if value and (key != "kind" or args.has("kind")) and value != twin.page.text(key):
                text = front_matter.patch(text, key, value)
    else:
        path = record.free_path(overlay)
    overlay.write(path, text)
    after = load_catalog(run.view, run.trusted, overlay.pending)
    check_budget(run, after, "Not saved")
    run.write(overlay.changes(f"Remember: {one_line(record.text, 60)}"))
    entry = after.find(path)
    when = {
        "always": "It is given with every request",
        "ranked": "It is given when a request bears on it",
        "manual": f"It is given when you write `@{entry.name}`",
    }.get(entry.delivery, "It is read on demand")
    until = f", until {say_day(record.expires, run.today)}" if record.expires else ""
    review = f" Review it by {say_day(record.review_by, run.today)}." if record.review_by else ""
    again = "Updated" if run.written.lines() else "I already have"
    done = f"{again if twin else 'Remembered'} the {literal(entry.kind)} as `{entry.name}`"
    said = f"{done}. {when}{until}.{review}"
    return run.outcome(said, data={"id": path})


def enable(run: Run, args: Args) -> Outcome:
    return _switch(run, args.text, on=True)


def disable(run: Run, args: Args) -> Outcome:
    if fold(args.text) == "safety" and not run.catalog.matching(args.text):
        raise CostaError("Safety cannot be switched off. `list rules` shows what can.")
    return _switch(run, args.text, on=False)


def _switch(run: Run, name: str, on: bool) -> Outcome:
    run.repository  # noqa: B018 - an untrusted root is refused before its switches are read.
    catalog, overlay = run.catalog, Overlay(run.root)
    agent = None if catalog.matching(name) else catalog.agent_named(name)
    entries = catalog.files_of(agent) if agent else [catalog.find(name)]
    if not on:
        for entry in entries:
            _check_optional(entry)
    after = switch(overlay, catalog, entries, on)
    if on:
        check_budget(run, after, "Not enabled")
    what = agent.folder if agent else entries[0].id
    changes = overlay.changes(f"{'Enable' if on else 'Disable'} {what}")
    held = [after.find(entry.id) for entry in entries if on]
    if stuck := next((entry for entry in held if not entry.enabled), None):
        raise CostaError(f"{stuck.id} is read-only here. Take `enabled: false` out of it by hand.")
    run.write(changes)
    state = "on" if on else "off"
    lines = [f"`{what}` is {state}." if changes.changes else f"`{what}` was {state} already."]
    for entry in held:
        if reason := after.why_inactive(entry, run.today):
            lines.append(f"`{entry.id}` is still not used: {literal(reason)}.")
    off = {entry.body for entry in entries if not on and entry.delivery == "always"}
    for copy in select(after, run.today).entries("always"):
        if copy.body in off:
            lines.append(f"`{copy.id}` says the same, and is still on.")
    return run.outcome(" ".join(lines), data={"id": what, "enabled": on})


def _check_optional(entry: Entry) -> None:
    from costa_bot.assistant.verbs.table import VERBS  # The table imports this module.

    is_a_prompt = entry.name in VERBS or not entry.owner_may_invoke
    if entry.scope == "packaged" and entry.role == "command" and is_a_prompt:
        raise CostaError(
            f"`{entry.name}` is the prompt of a built-in verb, which needs one. To replace it, "
            f"write {layout.CATALOG}/commands/{entry.name}.md."
        )


def _one_of(args: Args, option: str, allowed: tuple[Word, ...]) -> Word | None:
    found = next((word for word in allowed if word == fold(args.get(option))), None)
    if args.has(option) and found is None:
        typed = literal(args.get(option))
        raise UsageError(f"--{option} {typed} is not known. Use one of {', '.join(allowed)}.")
    return found


_RECORD = (
    Option("kind", "KIND", "note (the default), decision, constraint or instruction."),
    Option("delivery", "WHEN", "always (the default for an instruction), ranked or manual."),
    Option("priority", "LEVEL", "critical, high, normal or low."),
    Option("expires", "DATE", "The last day on which it is used."),
    Option("review-by", "DATE", "From this day `doctor` asks you to check it."),
)

VERBS = (
    Verb("agents", "List the knowledge agents, or make one.", agents, "[new NAME]"),
    Verb("list", "What steers the model, or one kind of it.", browsing.list_entries, "[KIND]"),
    Verb("show", "One entry, as it is in its file.", browsing.show, "ID"),
    Verb(
        "remember", "Save a note, decision, constraint or instruction.", remember, "TEXT", _RECORD
    ),
    Verb("enable", "Switch an entry or an agent on.", enable, "ID", harmless_twice=True),
    Verb("disable", "Switch an entry or an agent off.", disable, "ID", harmless_twice=True),
)
