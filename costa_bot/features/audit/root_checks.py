"""`doctor`'s look at the settings, the repository and the working files."""

from collections.abc import Iterator

from costa_bot.engine.findings import Finding
from costa_bot.engine.snapshot import Snapshot
from costa_bot.errors import CostaError
from costa_bot.git_sync import proposals, status
from costa_bot.root import layout
from costa_bot.root.config import CONFIG_FILE, Folders
from costa_bot.root.config_loading import private_warnings
from costa_bot.root.text import count
from costa_bot.search.index import SearchIndex
from costa_bot.settings import SETTINGS_FILE


def check_settings(snapshot: Snapshot) -> Iterator[Finding]:
    settings = snapshot.settings
    if not snapshot.services.has_model:
        message = "It is not set, so chat is off and briefs hold the computed facts only. Set it."
        yield Finding("warning", "ANTHROPIC_API_KEY", message)
    for name in ("SLACK_BOT_TOKEN", "SLACK_APP_TOKEN", "COSTA_OWNER"):
        if not getattr(settings, name.lower()):
            yield Finding("info", name, "It is not set. `costa serve` needs it: run `costa setup`.")
    file = settings.costa_home / SETTINGS_FILE
    if file.exists() and file.stat().st_mode & 0o077:
        yield Finding("warning", str(file), "Others can read it. Run `chmod 600` on it.")


def check_config(snapshot: Snapshot) -> Iterator[Finding]:
    config = snapshot.root.config
    for key in config.unknown_keys():
        yield Finding("warning", CONFIG_FILE, f"`{key}` is not a known key. Fix or remove it.")
    for message in private_warnings(snapshot.root.path):
        yield Finding("warning", CONFIG_FILE, message)
    for key in sorted(config.folders.model_fields_set & set(Folders.model_fields)):
        if not snapshot.root.locate(folder := getattr(config.folders, key)).is_dir():
            message = f"`folders.{key}` is {folder}, which is not there. Check its spelling."
            yield Finding("warning", CONFIG_FILE, message)


def check_git(snapshot: Snapshot) -> Iterator[Finding]:
    if not snapshot.trusted:
        message = "It is not trusted: its entries are not used, and nothing is written. "
        yield Finding("error", ".", message + "If it is yours, run `costa trust`.")
        return
    repository = snapshot.repository
    if obstacle := repository.obstacle():
        yield Finding("warning", ".git", f"{obstacle} Until then, changes wait as proposals.")
    if (repository.git_dir / "index.lock").exists():
        message = "Changes wait as proposals while it is there. If no git is running, delete it."
        yield Finding("warning", ".git/index.lock", message)
    if edited := status.uncommitted(repository):
        message = f"{count(len(edited), 'file')} with uncommitted edits. Commit them to keep them."
        yield Finding("info", ".", message)
    if waiting := proposals.waiting(repository):
        yield Finding("info", ".", f"{count(len(waiting), 'proposal')} to review: see `proposals`.")


def check_working_files(snapshot: Snapshot) -> Iterator[Finding]:
    try:
        snapshot.root.read(snapshot.root.tasks)
    except CostaError as error:
        yield Finding("warning", snapshot.root.tasks, str(error))
    agenda = snapshot.agenda(snapshot.today, 7)
    for problem in (*agenda.problems, *agenda.notes):
        yield Finding("warning", layout.CALENDARS, problem)


def check_search(snapshot: Snapshot) -> Iterator[Finding]:
    for path, reason in SearchIndex(snapshot.store.folder).skipped(snapshot.view):
        yield Finding("info", path, f"Search skips it. {reason}")
    if snapshot.root.locate(templates := snapshot.root.config.folders.templates).is_dir():
        yield Finding("info", templates, "Search skips it: it holds templates.")
