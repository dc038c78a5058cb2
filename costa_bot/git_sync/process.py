"""One git process: a known environment, no prompts, and a time limit that ends its hooks too."""

import os
import shutil
import signal
import subprocess
import tempfile
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO, NamedTuple, cast

from costa_bot.errors import CostaError

# Hooks count towards this.
COMMAND_SECONDS = 30.0
NETWORK_SECONDS = 120.0

WITH_PATTERNS = {"GIT_LITERAL_PATHSPECS": "0"}
"""For a command that runs hooks. They inherit its environment, and their `*.md` is a pattern."""

_ENVIRONMENT = {
    # Otherwise a note named Q*.md would commit the owner's other edits.
    "GIT_LITERAL_PATHSPECS": "1",
    "GIT_OPTIONAL_LOCKS": "0",
    "GIT_TERMINAL_PROMPT": "0",
    # Git's messages are matched, to tell a held lock from a full disk.
    "LANGUAGE": "en",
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
    "i18n.commitEncoding=UTF-8",
    "i18n.logOutputEncoding=UTF-8",
)


class GitError(CostaError):
    """Git refused, in its own words."""


class Exit(NamedTuple):
    status: int
    stdout: bytes
    stderr: bytes


def run_git(folder: Path, args: Sequence[str], stdin: bytes, env: Mapping[str, str]) -> Exit:
    """Blocks until git ends. Raises `GitError` if it runs out of time."""
    if shutil.which("git") is None:
        raise CostaError("git is not installed, or not on PATH. Install it.")
    from git import Git  # Slow to import, and many verbs never run git.

    command = ["git", *(word for option in _OPTIONS for word in ("-c", option)), *args]
    if unset := [name for name in _NOT_INHERITED if name in os.environ and name not in env]:
        # GitPython can add to the environment, but not take from it.
        command = ["env", *(word for name in unset for word in ("-u", name)), *command]
    with _as_file(stdin) as source:
        # In its own session, so that Ctrl-C cannot cut it short and a time-out ends its hooks.
        running = Git(folder).execute(
            command,
            as_process=True,
            istream=source,
            env={**_ENVIRONMENT, **env},
            start_new_session=True,
        )
    return _wait_for(cast("subprocess.Popen[bytes]", running.proc), args[0])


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


def _wait_for(process: "subprocess.Popen[bytes]", name: str) -> Exit:
    seconds, suspect = COMMAND_SECONDS, "your git hooks"
    if name in ("fetch", "push"):
        seconds, suspect = NETWORK_SECONDS, "the connection, and that git needs no password"
    deadline = time.monotonic() + seconds
    while (status := process.poll()) is not None or time.monotonic() < deadline:
        try:
            stdout, stderr = process.communicate(timeout=0.2)
        except subprocess.TimeoutExpired as partial:
            # git has gone, and something that a hook left running holds its pipes.
            if status is not None:
                return Exit(status, partial.stdout or b"", partial.stderr or b"")
        else:
            return Exit(process.returncode, stdout, stderr)
    # On SIGTERM git removes its own lock files. A hook may ignore it.
    for how in (signal.SIGTERM, signal.SIGKILL):
        with suppress(ProcessLookupError, PermissionError, subprocess.TimeoutExpired):
            os.killpg(process.pid, how)
            process.wait(timeout=2)
    raise GitError(f"git {name} took over {seconds:.0f} seconds. Check {suspect}.")
