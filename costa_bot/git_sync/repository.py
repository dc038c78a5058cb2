"""`Repository`: git as seen from the root, which may be a subfolder or a worktree."""

import os
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path

from filelock import FileLock, Timeout

from costa_bot.errors import CostaError
from costa_bot.git_sync.process import COMMAND_SECONDS, WITH_PATTERNS, Exit, GitError, run_git
from costa_bot.root.text import one_line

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

_UNFINISHED = {
    "rebase-merge": "rebase",
    "rebase-apply": "rebase",
    "MERGE_HEAD": "merge",
    "CHERRY_PICK_HEAD": "cherry-pick",
    "REVERT_HEAD": "revert",
}


class BusyError(GitError):
    """The same command may work later."""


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
        deadline = time.monotonic() + INDEX_LOCK_SECONDS
        while True:
            status, output, complaint = self.attempt(*args, stdin=stdin, env=env)
            if status == 0:
                return output
            if b"index.lock" not in complaint:
                said = one_line((complaint or output).decode(errors="replace"), 300)
                raise GitError(f"git {args[0]} refused: {said or 'it gave no reason'}")
            if time.monotonic() > deadline:
                raise BusyError(
                    "Another program holds git's index.lock. If none is running, delete that file."
                )
            time.sleep(0.1)

    def text(self, *args: str, stdin: bytes = b"", env: Mapping[str, str] | None = None) -> str:
        return os.fsdecode(self.run(*args, stdin=stdin, env=env)).rstrip("\n")

    def ask(self, *args: str, env: Mapping[str, str] | None = None) -> str | None:
        """The command's text, or None if it fails, which is how many commands say no."""
        try:
            return self.text(*args, env=env)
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

    def refs(self, folder: str) -> dict[str, str]:
        """What each ref below a folder points at, oldest first, by the rest of its name."""
        layout = "--format=%(refname) %(objectname)"
        lines = self.text("for-each-ref", "--sort=committerdate", layout, folder).split("\n")
        return dict(line.removeprefix(folder).partition(" ")[::2] for line in lines if line)

    def contains(self, commit: str, earlier: str) -> bool:
        return self.ask("merge-base", "--is-ancestor", earlier, commit) is not None

    def file_at(self, commit: str, path: str) -> bytes:
        """The bytes that a checkout would give, with line ends and filters applied."""
        return self.run("cat-file", "--filters", f"{commit}:{self.prefix}{path}")

    def is_ignored(self, path: str) -> bool:
        # check-ignore rejects literal pathspecs. It expands no patterns, and ./ disarms a colon.
        return self.ask("check-ignore", "--quiet", "--", f"./{path}", env=WITH_PATTERNS) is not None

    def obstacle(self) -> str | None:
        """Why a commit made now would disappear later, if it would."""
        for marker, operation in _UNFINISHED.items():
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
        return run_git(self.root, args, stdin, env or {})


def unwritable(error: OSError) -> CostaError:
    return CostaError(
        f"The root cannot be written to: {error.strerror}. Check its free space and permissions."
    )
