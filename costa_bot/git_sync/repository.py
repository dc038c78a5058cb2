"""Running git in the root, which may be a subfolder of a repository or a worktree."""

import os
import shutil
import signal
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from functools import cached_property
from pathlib import Path
from typing import BinaryIO, cast

from filelock import FileLock, Timeout

from costa_bot.errors import CostaError
from costa_bot.root.text import one_line

# Hooks count towards this.
COMMAND_SECONDS = 30.0
NETWORK_SECONDS = 120.0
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
# Set when COSTA is itself run by a hook, and then they name some other repository or commit.
_NOT_INHERITED = (
    "GIT_DIR",
    "GIT_WORK_TREE",
    "GIT_INDEX_FILE",
    "GIT_COMMON_DIR",
    "GIT_OBJECT_DIRECTORY",
    "GIT_AUTHOR_DATE",
)
_OPTIONS = (
    "commit.gpgsign=false",
    "core.quotepath=false",
    "log.showSignature=false",
    "log.follow=false",
    "i18n.logOutputEncoding=UTF-8",
)
BRANCHES = "costa/proposal/"

_UNFINISHED = {
    "rebase-merge": "rebase",
    "rebase-apply": "rebase",
    "MERGE_HEAD": "merge",
    "CHERRY_PICK_HEAD": "cherry-pick",
    "REVERT_HEAD": "revert",
}


class GitError(CostaError):
    """Git refused, in its own words."""


class BusyError(GitError):
    """The same command may work later."""


class Repository:
    """Holds no state that git changes, so threads can share it. Paths are relative to the root."""

    def __init__(
        self, root: Path, secret_in: Callable[[bytes], str | None] = lambda data: None
    ) -> None:
        self.root = root
        self.secret_in = secret_in
        """Names the setting whose value is in a file, which is then not committed."""

    def run(self, *args: str, stdin: bytes = b"", env: Mapping[str, str] | None = None) -> bytes:
        deadline = time.monotonic() + INDEX_LOCK_SECONDS
        while True:
            status, output, complaint = self.attempt(args, stdin, env or {})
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

    def refs(self, folder: str) -> dict[str, str]:
        """What each ref below a folder points at, oldest first, by the rest of its name."""
        layout = "--format=%(refname) %(objectname)"
        lines = self.text("for-each-ref", "--sort=committerdate", layout, folder).split("\n")
        return dict(line.removeprefix(folder).partition(" ")[::2] for line in lines if line)

    def contains(self, commit: str, earlier: str) -> bool:
        return self.ask("merge-base", "--is-ancestor", earlier, commit) is not None

    def is_ignored(self, path: str) -> bool:
        # check-ignore rejects literal pathspecs. It expands no patterns, and ./ disarms a colon.
        env = {"GIT_LITERAL_PATHSPECS": "0"}
        return self.ask("check-ignore", "--quiet", "--", f"./{path}", env=env) is not None

    def obstacle(self) -> str | None:
        """Why a commit made now would disappear later, if it would."""
        for marker, operation in _UNFINISHED.items():
            if (self.git_dir / marker).exists():
                return f"A git {operation} is under way in the root. Finish or abort it."
        if (branch := self.ask("symbolic-ref", "--quiet", "HEAD")) is None:
            return "The root's HEAD is detached. Switch to a branch."
        if branch.startswith(f"refs/heads/{BRANCHES}"):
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
        """Beside the repository's own data, where every COSTA process finds it."""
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

    def attempt(
        self, args: tuple[str, ...], stdin: bytes, env: Mapping[str, str]
    ) -> tuple[int, bytes, bytes]:
        """The exit status, output and complaint, for callers that judge those themselves."""
        if shutil.which("git") is None:
            raise CostaError("git is not installed, or not on PATH. Install it.")
        from git import Git  # Slow to import, and many verbs never run git.

        command = ["git", *(word for option in _OPTIONS for word in ("-c", option)), *args]
        if unset := [name for name in _NOT_INHERITED if name in os.environ and name not in env]:
            # GitPython can add to the environment, but not take from it.
            command = ["env", *(word for name in unset for word in ("-u", name)), *command]
        with _as_file(stdin) as source:
            # In its own session, so that Ctrl-C cannot cut it short and a time-out ends its hooks.
            running = Git(self.root).execute(
                command,
                as_process=True,
                istream=source,
                env={**_ENVIRONMENT, **env},
                start_new_session=True,
            )
        return _wait_for(cast("subprocess.Popen[bytes]", running.proc), args[0])


def unwritable(error: OSError) -> CostaError:
    return CostaError(
        f"The root cannot be written to: {error.strerror}. Check its free space and permissions."
    )


@contextmanager
def _as_file(data: bytes) -> Iterator[BinaryIO | None]:
    """`communicate` stops feeding a pipe after its first time-out, so input comes from a file."""
    if not data:
        yield None
        return
    with tempfile.TemporaryFile() as file:
        file.write(data)
        file.seek(0)
        yield file


def _wait_for(process: "subprocess.Popen[bytes]", name: str) -> tuple[int, bytes, bytes]:
    seconds, suspect = COMMAND_SECONDS, "your git hooks"
    if name in ("fetch", "push"):
        seconds, suspect = NETWORK_SECONDS, "the connection, and that git needs no password"
    deadline = time.monotonic() + seconds
    while (status := process.poll()) is not None or time.monotonic() < deadline:
        try:
            output, complaint = process.communicate(timeout=0.2)
        except subprocess.TimeoutExpired as partial:
            # git has gone, and something that a hook left running holds its pipes.
            if status is not None:
                return status, partial.stdout or b"", partial.stderr or b""
        else:
            return process.returncode, output, complaint
    # Asked first, git removes its own lock files. A hook may not listen.
    for how in (signal.SIGTERM, signal.SIGKILL):
        with suppress(ProcessLookupError, PermissionError, subprocess.TimeoutExpired):
            os.killpg(process.pid, how)
            process.wait(timeout=2)
    raise GitError(f"git {name} took over {seconds:.0f} seconds. Check {suspect}.")
