"""Running git in the root, which may be a subfolder of a repository or a worktree."""

import os
import shutil
import signal
import subprocess
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path
from typing import cast

from filelock import FileLock, Timeout

from costa_bot.errors import CostaError
from costa_bot.root.text import one_line

# Hooks count towards this.
COMMAND_SECONDS = 30.0
# Editors' git plug-ins hold index.lock for a moment.
INDEX_LOCK_SECONDS = 3.0

COSTA_EMAIL = "costa@localhost"
AS_COSTA = {
    "GIT_AUTHOR_NAME": "COSTA",
    "GIT_AUTHOR_EMAIL": COSTA_EMAIL,
    "GIT_COMMITTER_NAME": "COSTA",
    "GIT_COMMITTER_EMAIL": COSTA_EMAIL,
}

_ENVIRONMENT = {
    # Otherwise a note named Q*.md would commit the owner's other edits.
    "GIT_LITERAL_PATHSPECS": "1",
    "GIT_OPTIONAL_LOCKS": "0",
    "GIT_TERMINAL_PROMPT": "0",
}
_OPTIONS = ("commit.gpgsign=false", "core.quotepath=false", "log.showSignature=false")
_UNFINISHED = {
    "rebase-merge": "rebase",
    "rebase-apply": "rebase",
    "MERGE_HEAD": "merge",
    "CHERRY_PICK_HEAD": "cherry-pick",
    "REVERT_HEAD": "revert",
}


class GitError(CostaError):
    """Git refused, in its own words."""


class Repository:
    """Holds no state that git changes, so threads can share it. Paths are relative to the root."""

    def __init__(self, root: Path) -> None:
        self.root = root

    def run(self, *args: str, stdin: bytes = b"", env: Mapping[str, str] | None = None) -> bytes:
        deadline = time.monotonic() + INDEX_LOCK_SECONDS
        while True:
            status, output, complaint = self._execute(args, stdin, env or {})
            if status == 0:
                return output
            if b"index.lock" not in complaint:
                said = one_line((complaint or output).decode(errors="replace"), 300)
                raise GitError(f"git {args[0]} refused: {said or 'it gave no reason'}")
            if time.monotonic() > deadline:
                raise GitError(
                    "Another program holds git's index.lock. If none is running, delete that file."
                )
            time.sleep(0.1)

    def text(self, *args: str, stdin: bytes = b"", env: Mapping[str, str] | None = None) -> str:
        return os.fsdecode(self.run(*args, stdin=stdin, env=env)).rstrip("\n")

    def ask(self, *args: str, env: Mapping[str, str] | None = None) -> str | None:
        """For commands that fail to say no."""
        try:
            return self.text(*args, env=env)
        except GitError:
            return None

    def names(self, *args: str) -> list[str]:
        """For commands given `-z`."""
        return [name for name in self.text(*args).split("\0") if name]

    def top(self) -> Path | None:
        """The work tree that the root is in, if any."""
        found = self.ask("rev-parse", "--show-toplevel")
        return Path(found).resolve() if found else None

    def create(self) -> None:
        self.run("init", "--quiet", "--initial-branch=main")

    def head(self) -> str | None:
        return self.ask("rev-parse", "--verify", "--quiet", "HEAD")

    def is_ignored(self, path: str) -> bool:
        # check-ignore rejects literal pathspecs. It expands no patterns, and ./ disarms a colon.
        env = {"GIT_LITERAL_PATHSPECS": "0"}
        return self.ask("check-ignore", "--quiet", "--", f"./{path}", env=env) is not None

    def obstacle(self) -> str | None:
        """Why a commit made now would disappear later, if it would."""
        for marker, operation in _UNFINISHED.items():
            if (self.git_dir / marker).exists():
                return f"A git {operation} is under way in the root. Finish or abort it."
        if self.ask("symbolic-ref", "--quiet", "HEAD") is None:
            return "The root's HEAD is detached. Switch to a branch."
        return None

    def as_owner(self) -> dict[str, str]:
        """Git's own identity for the owner, or a stand-in where none is set."""
        if self.ask("config", "user.name") and self.ask("config", "user.email"):
            return {}
        return {key: "Owner" if "NAME" in key else "owner@localhost" for key in AS_COSTA}

    @cached_property
    def git_dir(self) -> Path:
        found = self.ask("rev-parse", "--absolute-git-dir")
        if found is None:
            raise CostaError(f"{self.root} is not in a git repository. Run `costa init` on it.")
        return Path(found)

    @cached_property
    def prefix(self) -> str:
        """The root's path from the top of the work tree: empty, or ending in a slash."""
        return self.text("rev-parse", "--show-prefix")

    @cached_property
    def scratch(self) -> Path:
        """Beside the repository's own data, where every COSTA process finds it."""
        folder = self.git_dir / "costa"
        folder.mkdir(mode=0o700, exist_ok=True)
        return folder

    @contextmanager
    def locked(self) -> Iterator[None]:
        """Excludes other threads and processes. Not re-entrant."""
        try:
            with FileLock(self.scratch / "lock", timeout=4 * COMMAND_SECONDS):
                yield
        except Timeout:
            raise CostaError("Another COSTA is still writing to the root. Try again.") from None

    def _execute(
        self, args: tuple[str, ...], stdin: bytes, env: Mapping[str, str]
    ) -> tuple[int, bytes, bytes]:
        if shutil.which("git") is None:
            raise CostaError("git is not installed, or not on PATH. Install it.")
        from git import Git  # Slow to import, and many verbs never run git.

        command = ["git", *(word for option in _OPTIONS for word in ("-c", option)), *args]
        # In a session of its own, so that Ctrl-C cannot cut it short and a time-out ends its hooks.
        running = Git(self.root).execute(
            command,
            as_process=True,
            istream=subprocess.PIPE,
            env={**_ENVIRONMENT, **env},
            start_new_session=True,
        )
        process = cast("subprocess.Popen[bytes]", running.proc)
        try:
            output, complaint = process.communicate(stdin, timeout=COMMAND_SECONDS)
        except subprocess.TimeoutExpired:
            os.killpg(process.pid, signal.SIGTERM)
            raise GitError(
                f"git {args[0]} took over {COMMAND_SECONDS:.0f} seconds. Check your git hooks."
            ) from None
        return process.returncode, output, complaint
