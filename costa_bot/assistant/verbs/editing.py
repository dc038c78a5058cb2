"""The owner's own edits to knowledge, from a verb or a form. They are committed at once."""

import hashlib
import json
from collections.abc import Callable
from functools import partial

from costa_bot.agents.loader import load_catalog
from costa_bot.assistant.outcome import Attachment, Outcome
from costa_bot.assistant.run import Run
from costa_bot.assistant.verbs.budget import check_budget
from costa_bot.assistant.verbs.verb import Args, Verb
from costa_bot.errors import CostaError
from costa_bot.root import layout
from costa_bot.root.overlay import Overlay
from costa_bot.root.text import one_line, slug, with_line_ends

_UNFILLED = "<!-- Not filled in yet. Replace this comment with what COSTA should know. -->"


def make_agent(run: Run, name: str, about: str = "", when: str = "", text: str = "") -> Outcome:
    if not slug(name):
        raise CostaError("An agent's name needs a letter or a digit.")
    folder = f"{layout.AGENTS}/{slug(name)}"
    known = run.catalog.agent_named(name) or run.catalog.agent_named(folder)
    if known or run.root.walk(folder):
        where = known.folder if known else folder
        raise CostaError(f"That agent is there already. Add markdown files to {where}/.")
    described = {"name": name[0].upper() + name[1:], "description": about, "when_to_use": when}
    overlay = Overlay(run.root)
    overlay.write(
        f"{folder}/agent.json", json.dumps(described, indent=2, ensure_ascii=False) + "\n"
    )
    overlay.write(f"{folder}/overview.md", f"# {described['name']}\n\n{text or _UNFILLED}\n")
    run.write(overlay.changes(f"Add the agent {name}"))
    hint = " Put what it knows there as markdown, and say in its `agent.json` when to use it."
    return run.outcome(f"Made `{folder}/`.{'' if text else hint}", data={"folder": folder})


def editable_text(run: Run, id: str) -> tuple[str, str]:
    """An entry's whole file, and the version to hand back with an edit of it."""
    entry = run.catalog.find(id)
    if entry.scope != "root":
        raise CostaError(f"{entry.id} is not in your root, so it cannot be edited here.")
    text = run.root.read(entry.id) or ""
    return text, _version(text)


def _from_form(save: Callable[[Run, Args], Outcome], run: Run, args: Args) -> Outcome:
    try:
        return save(run, args)
    except CostaError as error:
        # The form has closed, so what was typed is handed back.
        typed = (Attachment("not-saved.md", args.get("text")),) if args.get("text") else ()
        return run.outcome(str(error), "failed", attachments=typed)


def _save_agent(run: Run, args: Args) -> Outcome:
    return make_agent(run, one_line(args.text, 80), *map(args.get, ("about", "when", "text")))


def _save_edit(run: Run, args: Args) -> Outcome:
    """What cannot be saved as it stands becomes a proposal."""
    path, overlay = run.root.resolve(args.text) or "", Overlay(run.root)
    if layout.place_of(path) is None or not args.has("version"):
        raise CostaError("Edit a file from the Home tab, or with your editor.")
    current = overlay.read(path) or ""
    overlay.write(path, with_line_ends(args.get("text").rstrip("\n") + "\n", like=current))
    try:
        if _version(current) != args.get("version"):
            raise CostaError(f"{path} changed while you were editing it.")
        check_budget(run, load_catalog(run.view, run.trusted, overlay.pending), "Not saved")
    except CostaError as error:
        run.write(overlay.changes(), for_review=[path])
        return run.outcome(f"{error} Your version waits as a proposal.")
    run.write(overlay.changes(f"Edit {path} in Slack"))
    return run.outcome(f"Saved `{path}`.")


def _version(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:16]


VERBS = (
    Verb("agent-form", "Make an agent in a form.", partial(_from_form, _save_agent), "NAME"),
    Verb("edit-form", "Edit a file in a form.", partial(_from_form, _save_edit), "PATH"),
)
