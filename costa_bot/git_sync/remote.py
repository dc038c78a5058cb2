"""The only git commands that use the network. Never call them under the write lock."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from costa_bot.errors import CostaError
from costa_bot.git_sync import verdicts
from costa_bot.git_sync.process import WITH_PATTERNS, GitError
from costa_bot.git_sync.repository import Repository
from costa_bot.root.text import one_line

# git has no terminal here, but each of these could still open a window and wait for a password.
_UNATTENDED = {"GIT_ASKPASS": "", "SSH_ASKPASS_REQUIRE": "never", "GCM_INTERACTIVE": "never"}
_AFTER_THE_SCHEME = re.compile(r"(?<=://)\S+")
_NEEDS_A_LOGIN = re.compile(r"prompts disabled|Authentication failed|Permission denied \(")


@dataclass(frozen=True)
class Remote:
    repository: Repository
    name: str

    @property
    def copies(self) -> str:
        """Where the remote's refs are kept as last fetched, apart from the owner's own copies."""
        return f"refs/costa/remotes/{self.name}/"

    def check(self) -> None:
        """Refuses an unknown remote, whose name git would take for a folder's path."""
        if self.name not in self.repository.text("remote").split("\n"):
            raise CostaError(
                f"git has no remote called {self.name}. "
                f"Run `git remote add {self.name} URL` in the root."
            )

    def fetch(self) -> None:
        wanted = [f"+refs/heads/*:{self.copies}heads/*"]
        wanted += (f"+{verdicts.ref('*', kind)}:{self.copies}{kind}/*" for kind in verdicts.KINDS)
        self._call("fetch", ("--prune", "--no-prune-tags", "--no-tags"), wanted)

    def push(self, refspecs: Sequence[str]) -> None:
        """Pushes all of the refspecs or none."""
        together = ("--atomic",) if len(refspecs) > 1 else ()
        if refspecs:
            self._call("push", ("--no-follow-tags", *together), refspecs)

    def _call(self, command: str, options: Sequence[str], refspecs: Sequence[str]) -> None:
        args = (command, "--quiet", "--recurse-submodules=no", *options, "--", self.name, *refspecs)
        env = {**_UNATTENDED, **WITH_PATTERNS}
        status, stdout, stderr = self.repository.attempt(*args, env=env)
        if status == 0:
            return
        said = without_credentials((stdout + stderr).decode(errors="replace"))
        message = f"git {command} failed for {self.name}: {one_line(said, 300)}"
        if _NEEDS_A_LOGIN.search(said):
            message += " COSTA types no password. Set up an SSH key or a git credential helper."
        raise GitError(message)


def without_credentials(text: str) -> str:
    """Leaves only the host of each URL, since a token can stand in any other part."""

    def host(address: re.Match[str]) -> str:
        rest = address[0].rpartition("@")[2]
        return re.split(r"[/?#']", rest)[0] + ("'" if "'" in rest else "")

    return _AFTER_THE_SCHEME.sub(host, text)
