"""Writing and reading COSTA's commit messages, and reading a commit back as changes."""

import tempfile
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime

from costa_bot.git_sync.repository import Repository
from costa_bot.root.changes import Change, ChangeSet
from costa_bot.root.text import one_line

RUN = "Costa-Run"
UNDOES = "Costa-Undoes"
PROPOSAL = "Costa-Proposal"

_FORMAT = "%H%x1f%aI%x1f%s%x1f%(trailers:only,unfold)"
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
        # git stops looking for trailers at a line of dashes, so the note is indented.
        "\n".join(f"  {line}" for line in changes.note.splitlines()),
        "\n".join(f"{key}: {value}" for key, value in trailers.items()),
    )
    text = "\n\n".join(filter(None, paragraphs)).replace("\0", "") + "\n"
    return text.encode(errors="replace").decode()


def read_log(repository: Repository, *args: str) -> list[Commit]:
    commits = []
    for record in repository.names("log", "-z", f"--format={_FORMAT}", *args):
        sha, at, rest = record.split("\x1f", 2)
        subject, _, block = rest.rpartition("\x1f")
        trailers = dict(line.partition(": ")[::2] for line in block.splitlines())
        commits.append(Commit(sha, datetime.fromisoformat(at), subject, trailers))
    return commits


def content_at(repository: Repository, commit: str, path: str) -> bytes | None:
    """None where the commit has no such file."""
    is_a_file = repository.ask("cat-file", "-t", f"{commit}:{repository.prefix}{path}") == "blob"
    return repository.file_at(commit, path) if is_a_file else None


def tree_with(repository: Repository, start: str | None, files: Mapping[str, bytes | None]) -> str:
    """A commit's or tree's files with these in their place. The owner's index is not used."""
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
        return repository.text("write-tree", env=index)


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
