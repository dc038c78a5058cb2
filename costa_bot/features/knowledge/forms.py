"""The owner's own edits to knowledge, from a verb or a form. They are committed at once."""

import hashlib
import json
from dataclasses import replace

from costa_bot.agents.entry import Entry
from costa_bot.engine.action import Action, Result
from costa_bot.engine.arguments import flag, free_text
from costa_bot.engine.budget import check_budget
from costa_bot.engine.outcome import Attachment, Outcome
from costa_bot.engine.snapshot import Snapshot
from costa_bot.engine.transaction import Transaction
from costa_bot.errors import CostaError
from costa_bot.root import layout
from costa_bot.root.markdown import as_code, escape_outside_code, literal
from costa_bot.root.starter import UNFILLED
from costa_bot.root.text import one_line, slug, with_line_ends


def make_agent(
    work: Transaction, name: str, about: str = "", when: str = "", text: str = ""
) -> Result:
    if not slug(name):
        raise CostaError("An agent's name needs a letter or a digit.")
    folder = f"{layout.AGENTS}/{slug(name)}"
    known = work.catalog.agent_named(name) or work.catalog.agent_named(folder)
    if known or work.root.walk(folder):
        where = literal(known.folder if known else folder)
        raise CostaError(f"That agent is there already. Add markdown files to {where}/.")
    described = {"name": name[0].upper() + name[1:], "description": about, "when_to_use": when}
    overlay = work.overlay
    overlay.write(
        f"{folder}/agent.json", json.dumps(described, indent=2, ensure_ascii=False) + "\n"
    )
    overlay.write(f"{folder}/overview.md", f"# {described['name']}\n\n{text or UNFILLED}\n")
    hint = " Put what it knows there as markdown, and say in its `agent.json` when to use it."
    return Result(
        f"Made `{folder}/`.{'' if text else hint}",
        data={"folder": folder},
        subject=f"Add the agent {name}",
    )


def editable_text(snapshot: Snapshot, id: str) -> tuple[str, str]:
    """An entry's whole file, and the version to hand back with an edit of it."""
    entry = snapshot.catalog.find(id)
    if entry.scope != "root":
        raise CostaError(f"{entry.id} is not in your root, so it cannot be edited here.")
    text = snapshot.root.read(entry.id) or ""
    return text, _version(text)


def entry_lines(snapshot: Snapshot) -> list[tuple[Entry, str]]:
    """The root's entries, agents' files first, each with a line of markdown about it."""

    def line(entry: Entry) -> str:
        state = snapshot.catalog.why_inactive(entry, snapshot.today) or entry.delivery
        return f"{as_code(entry.id)} ({literal(state)})\n{literal(one_line(entry.summary, 120))}"

    own = [entry for entry in snapshot.catalog.entries if entry.scope == "root"]
    return [(entry, line(entry)) for entry in sorted(own, key=lambda entry: entry.role != "agent")]


class _Form(Action):
    text_: str = flag("TEXT", default="")
    """What was typed in the form's large box. `text` is its subject."""

    def on_failure(self, failed: Outcome) -> Outcome:
        """The form has closed, so what was typed is handed back."""
        typed = (Attachment("not-saved.md", self.text_),) if self.text_ else ()
        return replace(failed, attachments=typed)


class AgentForm(_Form):
    """Make an agent in a form."""

    text: str = free_text("NAME")
    about: str = flag("TEXT", default="")
    when: str = flag("TEXT", default="")

    def run(self, work: Transaction) -> Result:
        return make_agent(work, one_line(self.text, 80), self.about, self.when, self.text_)


class EditForm(_Form):
    """Edit a file in a form. What cannot be saved as it stands becomes a proposal."""

    text: str = free_text("PATH")
    version: str | None = flag("HASH")

    def run(self, work: Transaction) -> Result:
        path, overlay = work.root.resolve(self.text) or "", work.overlay
        if layout.place_of(path) is None or self.version is None:
            raise CostaError("Edit a file from the Home tab, or with your editor.")
        current = overlay.read(path) or ""
        overlay.write(path, with_line_ends(self.text_.rstrip("\n") + "\n", like=current))
        try:
            if _version(current) != self.version:
                raise CostaError(f"{path} changed while you were editing it.")
            check_budget(work, work.catalog_after(overlay.pending), "Not saved")
        except CostaError as error:
            work.for_review.add(path)
            return Result(f"{escape_outside_code(str(error))} Your version waits as a proposal.")
        return Result(f"Saved {as_code(path)}.", subject=f"Edit {path} in Slack")


def _version(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:16]
