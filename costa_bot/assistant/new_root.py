"""`costa init`: making a root."""

import secrets
from collections.abc import Mapping
from datetime import datetime
from pathlib import Path

from costa_bot.assistant.outcome import Outcome
from costa_bot.assistant.written import write
from costa_bot.errors import CostaError
from costa_bot.git_sync.repository import Repository
from costa_bot.root.folder import Root
from costa_bot.root.overlay import Overlay
from costa_bot.root.trust import trust
from costa_bot.settings import Settings

_STARTER = Path(__file__).parent.parent / "starter"


def init(
    settings: Settings, *, sample: bool = False, in_repo: bool = False, own_repo: bool = False
) -> Outcome:
    """Adds the files that are missing, and changes none that is there.

    Inside a larger repository, `in_repo` joins it and `own_repo` starts another.
    """
    path = settings.costa_root
    settings.state_folder()
    if path.exists() and not path.is_dir():
        raise CostaError(f"{path} is a file. Name a folder.")
    if sample and not is_unused(path):
        raise CostaError(f"{path} already has files. Give --sample a new or empty folder.")
    _check_not_in_a_larger_repository(path, in_repo or own_repo)
    path.mkdir(parents=True, exist_ok=True)
    root, repository = Root.open(path), Repository(path)
    files = starter_files()
    if sample:
        from costa_bot.sample.files import sample_files  # icalendar is slow to import.

        files |= sample_files(datetime.now(root.config.zone))
    changes = _missing(root, files).changes("Start a COSTA root")
    if own_repo or repository.top() is None:
        repository.create()
    trust(settings.costa_home, path)
    run = secrets.token_hex(4)
    written = write(repository, changes, run, ())
    if written.obstacle:
        text = f"The root at {path} is not ready. Fix this, and run `costa init` again."
        return Outcome(run, "failed", text, footer=tuple(written.lines()))
    if sample:
        text = f"Made a sample root at {path}. Everyone and everything in it is fictional."
    elif changes.changes:
        text = f"Your root is {path}. Fill in Agent.md and the files in context/agents/."
    else:
        text = f"Your root is {path}. Nothing was missing, so nothing changed."
    return Outcome(run, "done", text, commit=written.applied.commit, footer=tuple(written.lines()))


def is_unused(path: Path) -> bool:
    """A repository with no commits counts as empty: an interrupted `init` leaves one."""
    names = {each.name for each in path.iterdir()} if path.exists() else set()
    return not names or (names == {".git"} and Repository(path).head() is None)


def starter_files() -> dict[str, str]:
    files = sorted(file for file in _STARTER.rglob("*") if file.is_file())
    return {file.relative_to(_STARTER).as_posix(): file.read_text("utf-8") for file in files}


def _missing(root: Root, files: Mapping[str, str]) -> Overlay:
    """Nothing is written through a link, which may lead out of the root."""
    overlay = Overlay(root)
    for name, text in files.items():
        if root.resolve(name) == name and not root.locate(name).exists():
            overlay.write(name, text)
    return overlay


def _check_not_in_a_larger_repository(path: Path, allowed: bool) -> None:
    existing = next(folder for folder in (path, *path.parents) if folder.is_dir())
    top = Repository(existing).top()
    if top not in (None, path) and not allowed:
        raise CostaError(
            f"{path} is inside the git repository at {top}, so your notes would be committed "
            "there. Choose another folder, or pass --in-repo if you want that."
        )
