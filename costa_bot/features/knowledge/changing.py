"""Changing the catalog. The owner's call is committed at once, and the model's is proposed."""

from typing import Annotated

from pydantic import BeforeValidator

from costa_bot.agents.entry import Entry, Priority
from costa_bot.agents.records import Record, RecordDelivery, RecordKind
from costa_bot.agents.selection import select
from costa_bot.agents.switches import set_enabled
from costa_bot.dates.spelling import say_day
from costa_bot.engine.action import Action, Result
from costa_bot.engine.arguments import Day, flag, free_text
from costa_bot.engine.budget import check_budget
from costa_bot.engine.snapshot import Snapshot
from costa_bot.engine.transaction import Transaction
from costa_bot.errors import CostaError, UsageError
from costa_bot.features.knowledge import browsing
from costa_bot.features.knowledge.forms import make_agent
from costa_bot.root import front_matter, layout
from costa_bot.root.markdown import as_code, literal
from costa_bot.root.private_mark import marks_private
from costa_bot.root.text import fold, one_line, slug

_FOLDED = BeforeValidator(fold)


class Agents(Action):
    """List the knowledge agents, or make one."""

    effect = "steer"
    group = "Knowledge"
    hint = "List, or make one."
    text: str = free_text("[new NAME]")

    def run(self, work: Transaction) -> Result:
        if not self.text:
            return browsing.list_agents(work, work.catalog.agents)
        if agent := work.catalog.agent_named(self.text):
            return browsing.list_agents(work, [agent])
        first, *rest = self.text.split()
        if fold(first) != "new" or not slug(name := one_line(" ".join(rest).strip('"“”'), 80)):
            raise UsageError("Use `agents` to list them, or `agents new NAME` to make one.")
        return make_agent(work, name)


class RememberRecord(Action, name="remember"):
    """Save a note, decision, constraint or instruction."""

    effect = "steer"
    group = "Knowledge"
    tool = "remember"
    text: str = free_text("TEXT")
    kind: Annotated[RecordKind, _FOLDED] | None = flag(
        "KIND", "note (the default), decision, constraint or instruction."
    )
    delivery: Annotated[RecordDelivery, _FOLDED] | None = flag(
        "WHEN", "always (the default for an instruction), ranked or manual."
    )
    priority: Annotated[Priority, _FOLDED] | None = flag("LEVEL", "critical, high, normal or low.")
    expires: Day | None = flag("DATE", "The last day on which it is used.")
    review_by: Day | None = flag("DATE", "From this day `doctor` asks you to check it.")

    def run(self, work: Transaction) -> Result:
        record = Record(
            self.text,
            self.kind or "note",
            self.delivery,
            self.priority,
            self.expires,
            self.review_by,
        )
        overlay = work.overlay
        text = record.as_file(work.today)
        if marks_private(text):
            raise CostaError("Not saved: `private: true` would keep this from the model for good.")
        if duplicate := record.duplicate_in(work.catalog, work.today):
            path, text = duplicate.id, overlay.read(duplicate.id) or ""
            for key, value in record.fields.items():
                if value and (key != "kind" or self.kind) and value != duplicate.page.text(key):
                    text = front_matter.patch(text, key, value)
        else:
            path = record.free_path(overlay)
        overlay.write(path, text)
        after = work.catalog_after(overlay.pending)
        check_budget(work, after, "Not saved")
        entry = after.find(path)
        when = {
            "always": "It is given with every request",
            "ranked": "It is given when a request bears on it",
            "manual": f"It is given when you write {as_code(f'@{entry.name}')}",
        }.get(entry.delivery, "It is read on demand")
        until = f", until {say_day(record.expires, work.today)}" if record.expires else ""
        review = (
            f" Review it by {say_day(record.review_by, work.today)}." if record.review_by else ""
        )
        again = "Updated" if overlay.changes().changes else "I already have"
        verb = again if duplicate else "Remembered"
        done = f"{verb} the {literal(entry.kind)} as {as_code(entry.name)}"
        said = f"{done}. {when}{until}.{review}"
        return Result(said, data={"id": path}, subject=f"Remember: {one_line(record.text, 60)}")


class Enable(Action):
    """Switch an entry or an agent on."""

    effect = "steer"
    group = "Knowledge"
    hint = "An entry or agent."
    harmless_twice = True
    text: str = free_text("ID")

    def run(self, work: Transaction) -> Result:
        return _switch(work, self.text, on=True)


class Disable(Action):
    """Switch an entry or an agent off."""

    effect = "steer"
    group = "Knowledge"
    hint = "An entry or agent."
    harmless_twice = True
    text: str = free_text("ID")

    def run(self, work: Transaction) -> Result:
        if fold(self.text) == "safety" and not work.catalog.matching(self.text):
            raise CostaError("Safety cannot be switched off. `list rules` shows what can.")
        return _switch(work, self.text, on=False)


def _switch(work: Transaction, name: str, on: bool) -> Result:
    work.check_trusted()  # Before its switches are read.
    catalog, overlay = work.catalog, work.overlay
    agent = None if catalog.matching(name) else catalog.agent_named(name)
    entries = catalog.files_of(agent) if agent else [catalog.find(name)]
    if not on:
        for entry in entries:
            _check_may_disable(work, entry)
    after = set_enabled(overlay, catalog, entries, on)
    if on:
        check_budget(work, after, "Not enabled")
    what = agent.folder if agent else entries[0].id
    changes = overlay.changes(f"{'Enable' if on else 'Disable'} {what}")
    enabled = [after.find(entry.id) for entry in entries if on]
    if stuck := next((entry for entry in enabled if not entry.enabled), None):
        raise CostaError(f"{stuck.id} is read-only here. Take `enabled: false` out of it by hand.")
    state = "on" if on else "off"
    said = f"is {state}" if changes.changes else f"was {state} already"
    lines = [f"{as_code(what)} {said}."]
    for entry in enabled:
        if reason := after.why_inactive(entry, work.today):
            lines.append(f"{as_code(entry.id)} is still not used: {literal(reason)}.")
    off = {entry.body for entry in entries if not on and entry.delivery == "always"}
    for copy in select(after, work.today).entries("always"):
        if copy.body in off:
            lines.append(f"{as_code(copy.id)} says the same, and is still on.")
    return Result(" ".join(lines), data={"id": what, "enabled": on}, subject=changes.subject)


def _check_may_disable(snapshot: Snapshot, entry: Entry) -> None:
    is_a_prompt = entry.name in snapshot.registry.actions or not entry.owner_may_invoke
    if entry.scope == "packaged" and entry.role == "command" and is_a_prompt:
        raise CostaError(
            f"`{entry.name}` is the prompt of a built-in verb, which needs one. To replace it, "
            f"write {layout.CATALOG}/commands/{entry.name}.md."
        )
