"""Writing and reading COSTA's commit messages, and reading a commit back as changes."""

import re
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import datetime

from costa_bot.git_sync.repository import AS_COSTA, Repository
from costa_bot.root.changes import Change, ChangeSet
from costa_bot.root.text import one_line

RUN = "Costa-Run"
UNDOES = "Costa-Undoes"
PROPOSAL = "Costa-Proposal"

UNCOMMITTED = "Edits not yet committed"
"""The subject of the parent that `commit_off_branch` makes to hold the owner's pending edits."""

_FORMAT = "%H%x1f%aI%x1f%s%x1f%b"
_TRAILER = re.compile(r"^(Costa-\w+): (\S+)[ \t\r]*$", re.MULTILINE)
_VERBS = {"Added": "Add", "Edited": "Edit", "Deleted": "Delete"}


@dataclass(frozen=True)
class Commit:
    sha: str
    at: datetime
    subject: str
    trailers: Mapping[str, str]


def message(changes: ChangeSet, trailers: Mapping[str, str]) -> str:
    """A commit message. The trailers come last, so that no subject or note can pass for one."""
    named = ", ".join(f"{_VERBS[each.action]} {each.path}" for each in changes.changes)
    paragraphs = (
        one_line(changes.subject or named, 100),
        # Indented, so that none of its lines is a trailer.
        "\n".join(f"  {line}" for line in changes.note.splitlines()),
        "\n".join(f"{key}: {value}" for key, value in trailers.items()),
    )
    text = "\n\n".join(filter(None, paragraphs)).replace("\0", "") + "\n"
    return text.encode(errors="replace").decode()


def read_log(repository: Repository, *args: str) -> list[Commit]:
    commits = []
    for record in repository.names("log", "-z", f"--format={_FORMAT}", *args):
        sha, at, rest = record.split("\x1f", 2)
        subject, _, body = rest.rpartition("\x1f")
        commits.append(Commit(sha, datetime.fromisoformat(at), subject, trailers_in(body)))
    return commits


def trailers_in(text: str) -> dict[str, str]:
    """COSTA's trailers, wherever a hook has left them.

    Git's own reading takes only the last paragraph, and follows the owner's settings.
    """
    paragraphs = (dict(_TRAILER.findall(each)) for each in reversed(text.split("\n\n")))
    return next((found for found in paragraphs if RUN in found), {})


def with_trailer(key: str) -> tuple[str, ...]:
    """Options for `read_log` that skip other commits, whatever the owner's `grep.patternType`."""
    return ("--basic-regexp", f"--grep=^{key}: ")


def content_at(repository: Repository, commit: str, path: str) -> bytes | None:
    """None where the commit has no such file."""
    is_a_file = repository.ask("cat-file", "-t", f"{commit}:{repository.prefix}{path}") == "blob"
    return repository.file_at(commit, path) if is_a_file else None


@contextmanager
def index_with(
    repository: Repository, start: str | None, files: Mapping[str, bytes | None]
) -> Iterator[dict[str, str]]:
    """The environment of a temporary index: a commit's or tree's files, with these in place."""
    with tempfile.TemporaryDirectory(dir=repository.scratch) as folder:
        index = {"GIT_INDEX_FILE": f"{folder}/index"}
        repository.run("read-tree", start or "--empty", env=index)
        for path, data in files.items():
            if data is None:
                repository.run("update-index", "--force-remove", "--", path, env=index)
                continue
            blob = repository.text("hash-object", "-w", "--stdin", f"--path={path}", stdin=data)
            entry = f"100644,{blob},{repository.prefix}{path}"
            repository.run("update-index", "--add", "--cacheinfo", entry, env=index)
        yield index


def tree_with(repository: Repository, start: str | None, files: Mapping[str, bytes | None]) -> str:
    with index_with(repository, start, files) as index:
        return repository.text("write-tree", env=index)


def commit_off_branch(repository: Repository, changes: Sequence[Change], text: str) -> str | None:
    """A commit on no branch that makes just these changes. None if git sees no change in them.

    HEAD, the index and the work tree are left alone, and no hook runs.
    """
    before = {change.path: change.before for change in changes}
    after = {change.path: change.after for change in changes}
    base = _commit_on(
        repository, repository.head(), before, f"{UNCOMMITTED}\n", repository.as_owner()
    )
    commit = _commit_on(repository, base, after, text, AS_COSTA)
    return None if commit == base else commit


def _commit_on(
    repository: Repository,
    parent: str | None,
    files: Mapping[str, bytes | None],
    text: str,
    identity: Mapping[str, str],
) -> str:
    """A new commit, or the parent itself if it already holds these files."""
    tree = tree_with(repository, parent, files)
    if parent and tree == repository.text("rev-parse", f"{parent}^{{tree}}"):
        return parent
    parents = ("-p", parent) if parent else ()
    return repository.text("commit-tree", tree, *parents, stdin=text.encode(), env=identity)


def paths_in(repository: Repository, commit: str) -> list[str]:
    """The root's files that a commit changes."""
    options = ("-r", "-z", "--no-renames", "--name-only", "--relative", "--no-commit-id")
    return repository.names("diff-tree", *options, commit)


def changes_between(repository: Repository, old: str, new: str) -> tuple[Change, ...]:
    """The root's files that differ between two commits."""
    found = repository.names(
        "diff-tree", "-r", "-z", "--no-renames", "--name-status", "--relative", old, new
    )
    return tuple(
        Change(
            path,
            None if status == "A" else repository.file_at(old, path),
            None if status == "D" else repository.file_at(new, path),
        )
        for status, path in zip(found[::2], found[1::2], strict=True)
    )
