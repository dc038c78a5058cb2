"""`Repository`: git as seen from the root, which may be a subfolder or a worktree."""

import errno
import hashlib
import os
import re
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path
from typing import TypeVar

from filelock import FileLock, Timeout

from costa_bot.errors import CostaError
from costa_bot.git_sync.process import COMMAND_SECONDS, WITH_PATTERNS, Exit, GitError, run_git
from costa_bot.root.text import one_line

T = TypeVar("T")

# Editors' git plug-ins hold index.lock for a moment.
INDEX_LOCK_SECONDS = 3.0

COSTA_EMAIL = "costa@localhost"
AS_COSTA = {
    "GIT_AUTHOR_NAME": "COSTA",
    "GIT_AUTHOR_EMAIL": COSTA_EMAIL,
    "GIT_COMMITTER_NAME": "COSTA",
    "GIT_COMMITTER_EMAIL": COSTA_EMAIL,
}


BRANCHES = "costa/proposal/"
PROPOSAL_REFS = f"refs/heads/{BRANCHES}"

_OPERATION_MARKERS = {
    "rebase-merge": "rebase",
    "rebase-apply": "rebase",
    "MERGE_HEAD": "merge",
    "CHERRY_PICK_HEAD": "cherry-pick",
    "REVERT_HEAD": "revert",
}
_LOCK_IS_HELD = re.compile(rb"index\.lock': File exists")
_DISK_FULL = re.compile(
    rb"No space left|quota exceeded|Out of diskspace|nable to write new[ _]index file"
)


class BusyError(GitError):
    """Another program holds the index, so the same command may work in a moment."""


class DiskFullError(CostaError):
    def __init__(self) -> None:
        super().__init__("The disk is full. Free some space, then try again.")


class SecretError(CostaError):
    def __init__(self, path: str, setting: str) -> None:
        super().__init__(
            f"{path} holds your {setting}, so COSTA will not commit it. Take that out."
        )


class Repository:
    """Holds no state that git changes, so threads can share it. Paths are relative to the root."""

    def __init__(
        self, root: Path, secret_in: Callable[[bytes], str | None] = lambda data: None
    ) -> None:
        self.root = root
        self.secret_in = secret_in
        """Names the setting whose value is in a file, which is then not committed."""

    def run(self, *args: str, stdin: bytes = b"", env: Mapping[str, str] | None = None) -> bytes:
        """The command's output. Raises `GitError` if it fails, after waiting for index.lock."""
        return retry_while_busy(lambda: self.run_once(*args, stdin=stdin, env=env))

    def run_once(
        self, *args: str, stdin: bytes = b"", env: Mapping[str, str] | None = None
    ) -> bytes:
        """As `run`, but raises `BusyError` at once, for a caller that must first reread files."""
        status, stdout, stderr = self.attempt(*args, stdin=stdin, env=env)
        if status == 0:
            return stdout
        if _DISK_FULL.search(stderr):
            raise DiskFullError
        if _LOCK_IS_HELD.search(stderr):
            raise BusyError(
                "Another program holds git's index.lock. If none is running, delete that file."
            )
        said = one_line((stderr or stdout).decode(errors="replace"), 300)
        raise GitError(f"git {args[0]} refused: {said or 'it gave no reason'}")

    def text(self, *args: str, stdin: bytes = b"", env: Mapping[str, str] | None = None) -> str:
        return os.fsdecode(self.run(*args, stdin=stdin, env=env)).rstrip("\n")

    def ask(self, *args: str) -> str | None:
        """The command's text, or None if it fails, which is how many commands say no."""
        try:
            return self.text(*args)
        except GitError:
            return None

    def names(self, *args: str) -> list[str]:
        """The output of a command given `-z`, split."""
        return [name for name in self.text(*args).split("\0") if name]

    def top(self) -> Path | None:
        """The work tree that the root is in, if any."""
        found = self.ask("rev-parse", "--show-toplevel")
        return Path(found).resolve() if found else None

    def create(self) -> None:
        self.run("init", "--quiet", "--initial-branch=main")

    def head(self) -> str | None:
        return self.ask("rev-parse", "--verify", "--quiet", "HEAD")

    def parent_of(self, commit: str) -> str | None:
        return self.ask("rev-parse", "--verify", "--quiet", f"{commit}^")

    def empty_tree(self) -> str:
        """What to compare with where there is no commit yet."""
        return self.text("mktree")

    def refs(self, folder: str) -> dict[str, str]:
        """What each ref below a folder points at, oldest first, by the rest of its name."""
        fields = "--format=%(refname) %(objectname)"
        lines = self.text("for-each-ref", "--sort=committerdate", fields, folder).split("\n")
        return dict(line.removeprefix(folder).partition(" ")[::2] for line in lines if line)

    def contains(self, commit: str, earlier: str) -> bool:
        """Whether `earlier` is that commit or one of its ancestors."""
        return self.ask("merge-base", "--is-ancestor", earlier, commit) is not None

    def file_at(self, commit: str, path: str) -> bytes:
        """The bytes that a checkout would give, with line ends and filters applied."""
        return self.run("cat-file", "--filters", f"{commit}:{self.prefix}{path}")

    def is_ignored(self, path: str) -> bool:
        """Whether git would not record a change there, so that nothing could bring the file back.

        Besides .gitignore, that is so in a submodule or another repository, and for a file marked
        `assume-unchanged` or `skip-worktree`.
        """
        folders = (self.root / folder for folder in Path(path).parents[:-1])
        if any(os.path.lexists(folder / ".git") for folder in folders):
            return True
        # check-ignore rejects literal pathspecs, but expands no patterns. Without the ./ it would
        # read a leading colon as pathspec magic.
        checked = self.attempt("check-ignore", "--quiet", "--", f"./{path}", env=WITH_PATTERNS)
        if checked.status == 0 or b"is in submodule" in checked.stderr:
            return True
        mark = (self.ask("ls-files", "-v", "--", path) or "")[:1]
        return mark == "S" or mark.islower()

    def obstacle(self) -> str | None:
        """Why a commit made now would disappear later, if it would."""
        for marker, operation in _OPERATION_MARKERS.items():
            if (self.git_dir / marker).exists():
                return f"A git {operation} is under way in the root. Finish or abort it."
        if (branch := self.ask("symbolic-ref", "--quiet", "HEAD")) is None:
            return "The root's HEAD is detached. Switch to a branch."
        if branch.startswith(PROPOSAL_REFS):
            return "A proposal's branch is checked out in the root. Switch back to your own."
        return None

    def as_owner(self) -> dict[str, str]:
        """Git's own identity for the owner, or a stand-in where none is set."""
        if self.ask("config", "user.name") and self.ask("config", "user.email"):
            return {}
        return {key: "Owner" if "NAME" in key else "owner@localhost" for key in AS_COSTA}

    @cached_property
    def git_dir(self) -> Path:
        try:
            return Path(self.text("rev-parse", "--absolute-git-dir"))
        except GitError as error:
            if "not a git repository" not in str(error):
                raise
        raise CostaError(f"{self.root} is not in a git repository. Run `costa init` on it.")

    @cached_property
    def prefix(self) -> str:
        """The root's path from the top of the work tree: empty, or ending in a slash."""
        return self.text("rev-parse", "--show-prefix")

    @cached_property
    def key(self) -> str:
        """Tells this root's records from those of other roots in the same repository."""
        return hashlib.sha256(os.fsencode(self.prefix)).hexdigest()[:8]

    @cached_property
    def scratch(self) -> Path:
        """COSTA's folder beside the repository's own data, where every process finds it."""
        folder = self.git_dir / "costa"
        folder.mkdir(mode=0o700, exist_ok=True)
        return folder

    @contextmanager
    def locked(self) -> Iterator[None]:
        """Excludes other threads and processes. Not re-entrant."""
        try:
            held = FileLock(self.scratch / "lock", timeout=4 * COMMAND_SECONDS).acquire()
        except Timeout:
            raise CostaError("Another COSTA is still writing to the root. Try again.") from None
        except OSError as error:
            raise unwritable(error) from None
        with held:
            yield

    def attempt(self, *args: str, stdin: bytes = b"", env: Mapping[str, str] | None = None) -> Exit:
        """Runs git once, for callers that judge the status themselves."""
        try:
            return run_git(self.root, args, stdin, env or {})
        except OSError as error:
            if is_disk_full(error):  # Git's input goes through a temporary file.
                raise DiskFullError from None
            raise


def retry_while_busy(step: Callable[[], T]) -> T:
    """Repeats the step while another program holds index.lock, for a few seconds."""
    deadline = time.monotonic() + INDEX_LOCK_SECONDS
    while True:
        try:
            return step()
        except BusyError:
            if time.monotonic() > deadline:
                raise
            time.sleep(0.1)


def is_disk_full(error: BaseException) -> bool:
    return isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT)


def unwritable(error: OSError) -> CostaError:
    if is_disk_full(error):
        return DiskFullError()
    return CostaError(f"The root cannot be written to: {error.strerror}. Check its permissions.")
