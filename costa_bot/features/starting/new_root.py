"""`costa init`: making a root, or adopting a folder of notes as one."""

from collections.abc import Iterator
from dataclasses import replace
from datetime import datetime
from pathlib import Path

from costa_bot.cards.events import say_problem
from costa_bot.engine.outcome import Outcome
from costa_bot.engine.run import new_run_id
from costa_bot.engine.written import write
from costa_bot.errors import CostaError
from costa_bot.features.starting.adoption import adopt
from costa_bot.features.starting.inventory import take_inventory
from costa_bot.features.starting.offers import layout_offers, privacy_offers
from costa_bot.git_sync.apply import Applied
from costa_bot.git_sync.repository import Repository
from costa_bot.root import layout
from costa_bot.root.config import CONFIG_FILE, Config
from costa_bot.root.config_loading import MissingConfigError
from costa_bot.root.folder import Root
from costa_bot.root.markdown import literal
from costa_bot.root.starter import starter_files
from costa_bot.root.trust import check_mounted, trust
from costa_bot.root.view import View
from costa_bot.settings import Settings


def init(
    settings: Settings, *, sample: bool = False, in_repo: bool = False, own_repo: bool = False
) -> Outcome:
    """Adds the files that are missing, and changes none of the owner's notes.

    Inside a larger repository, `in_repo` joins it and `own_repo` starts another.
    """
    path = settings.costa_root
    settings.state_folder()  # Refuses a COSTA_HOME inside the root before anything is made.
    check_mounted(path, settings.costa_home)
    if path.exists() and not path.is_dir():
        raise CostaError(f"{path} is a file. Name a folder.")
    if sample and not is_unused(path):
        raise CostaError(f"{path} already has files. Give --sample a new or empty folder.")
    _check_not_in_a_larger_repository(path, in_repo or own_repo)
    path.mkdir(parents=True, exist_ok=True)
    repository = Repository(path)
    root, lost = _open(path)
    now, files = datetime.now(root.config.zone), starter_files()
    if sample:
        from costa_bot.sample.files import sample_files  # icalendar is slow to import.

        files |= sample_files(now)
    is_new, needs_git = is_unused(path), own_repo or repository.top() is None
    adoption = adopt(root, files, now.date(), None if needs_git else repository)
    if lost and CONFIG_FILE not in adoption.overlay.pending:
        raise CostaError(f"{CONFIG_FILE} is deleted. Put it back: `git restore {CONFIG_FILE}`.")
    if needs_git:
        repository.create()
    trust(settings.costa_home, path)
    run = new_run_id()
    written = write(repository, adoption.overlay.changes("Start a COSTA root"), run, ())
    if written.obstacle:
        error = CostaError(
            f"The root at {path} is not ready. Fix this, and run `costa init` again."
        )
        return replace(Outcome.of_error(run, error), footer=tuple(written.lines()))
    trust(settings.costa_home, path)  # Again, so that the record knows of costa.toml.
    root = Root.open(path)
    found, sensitive = take_inventory(root, settings, now.date()), list(privacy_offers(View(root)))
    if sample:
        where = literal(str(path))
        said = [f"Made a sample root at {where}. Everyone and everything in it is fictional."]
        said += _how_to_reach(path)
    else:
        said = [*_what_was_written(repository, written.applied), *adoption.remarks()]
    if lost and not is_new:
        said.append(f"{CONFIG_FILE} was missing. The new one keeps no folder private.")
    if needs_git and not is_new:
        said.append(
            "The folder is now a git repository, with none of your notes in it. To commit them, "
            "list what must stay out in .gitignore, then run `git add --all` and `git commit`."
        )
    said += [f"{literal(each.path)}: {literal(each.reason)}" for each in sensitive]
    said += [*map(say_problem, found.calendar_problems), found.summary()]
    data = found.as_data() | adoption.as_data() | {"sensitive": [each.path for each in sensitive]}
    buttons = tuple(
        each.button for each in (*sensitive, *layout_offers(View(root), adoption.suggested))
    )
    text = "\n\n".join(said)
    return Outcome(run, "done", text, commit=written.applied.commit, data=data, actions=buttons)


def is_unused(path: Path) -> bool:
    """Whether the folder is missing or empty. An interrupted `init` leaves an empty repository."""
    names = {each.name for each in path.iterdir()} if path.exists() else set()
    return not names or (names == {".git"} and Repository(path).head() is None)


def _open(path: Path) -> tuple[Root, bool]:
    """The root, and whether it has lost the settings that it once had."""
    try:
        return Root.open(path), False
    except MissingConfigError:
        return Root(path.resolve(), Config()), True


def _what_was_written(repository: Repository, applied: Applied) -> Iterator[str]:
    yield f"Your root is {literal(str(repository.root))}."
    yield from _how_to_reach(repository.root)
    paths = [change.path for change in applied.changes]
    if not paths:
        yield "Nothing was missing, so nothing changed."
        return
    agents = f"{layout.AGENTS}/"
    named = dict.fromkeys(
        agents if layout.is_under(path, layout.AGENTS) else path for path in paths
    )
    commit = f" (commit {applied.commit[:7]})" if applied.commit else ""
    blanks = " and ".join(name for name in ("Agent.md", agents) if name in named)
    yield f"Wrote {', '.join(named)}{commit}." + (f" Fill in {blanks}." if blanks else "")
    if ignored := [path for path in paths if repository.is_ignored(path)]:
        yield (
            f"Git ignores {', '.join(ignored)}. An ignored file is not committed, has no undo, "
            "and is read-only to the model. Check your .gitignore."
        )


def _how_to_reach(root: Path) -> Iterator[str]:
    if root != Settings.load().costa_root:
        yield "To use it, set COSTA_ROOT to that folder, or pass --root."


def _check_not_in_a_larger_repository(path: Path, allowed: bool) -> None:
    existing = next(folder for folder in (path, *path.parents) if folder.is_dir())
    top = Repository(existing).top()
    if top not in (None, path) and not allowed:
        raise CostaError(
            f"{path} is inside the git repository at {top}, so your notes would be committed "
            "there. Choose another folder, or pass --in-repo if you want that."
        )
