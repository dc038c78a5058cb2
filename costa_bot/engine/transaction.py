"""`Transaction`: a snapshot with the edits that an action makes. Its caller commits them."""

from dataclasses import replace
from functools import cached_property

from costa_bot.agents.provenance import with_source_run
from costa_bot.engine.request import Request
from costa_bot.engine.run import Run
from costa_bot.engine.services import Services
from costa_bot.engine.snapshot import Snapshot
from costa_bot.engine.written import Written, write
from costa_bot.errors import CostaError, StoppedError
from costa_bot.git_sync.repository import SecretError
from costa_bot.root.overlay import Overlay
from costa_bot.root.view import View

MAX_CHILDREN = 3


class Transaction(Snapshot):
    def __init__(self, services: Services, run: Run, *, sees_private: bool = False) -> None:
        super().__init__(services, run.request.sent_at, sees_private=sees_private)
        self.run = run
        self.request = run.request
        self.by_model = False
        """The model asked for the action, and not the owner."""
        self.for_review: set[str] = set()
        """The edited paths that wait as a proposal."""
        self.revising: str | None = None
        """The proposal that the edits started from, and so replace."""
        self.children: list[Request] = []
        self.copies: set[str] = set()
        """The edited paths that only keep a copy of the answer, which stands without them."""
        self.unsaved = ""
        """Why such a copy could not be made."""

    @cached_property
    def overlay(self) -> Overlay:
        return Overlay(self.view.root)

    def start_after(self, request: Request) -> None:
        """Has a request run as a child of this one, once this one is committed."""
        if request in self.children:
            return
        if len(self.children) == MAX_CHILDREN:
            raise CostaError(f"One message starts at most {MAX_CHILDREN} briefs, preps or studies.")
        self.children.append(request)

    def for_model(self, view: View, overlay: Overlay) -> "Transaction":
        """For one action that the model calls: its view, and edits on top of the turn's so far."""
        nested = Transaction(self.services, self.run)
        nested.root, nested.now, nested.by_model = self.root, self.now, True
        nested.view = replace(view, log=nested.log)
        nested.overlay = Overlay(view.root, overlay)
        return nested

    def commit(self, subject: str = "") -> Written:
        """Commits the edits, and parks those `for_review`. It blocks, so call it from a thread."""
        if "overlay" not in vars(self):  # Nothing was edited, and the root may be missing.
            return Written()
        self._log_edited()
        changes = self.overlay.changes(subject)
        if not (changes.changes or self.revising):
            return Written()
        if self.run.stop.is_set():
            raise StoppedError
        for change in changes.changes:
            # The file as it is now would be committed too, as the owner's.
            both = (change.before or b"") + (change.after or b"")
            if setting := self.services.redactor.setting_in(both):
                raise SecretError(change.path, setting)
        if self.run.receipt:
            changes = with_source_run(changes, self.run.id)
        return write(self.repository, changes, self.run.id, list(self.for_review), self.revising)

    def _log_edited(self) -> None:
        """What is said of an edit may quote the file, so it counts as read."""
        view, looked_at = self.view.public, self.overlay.looked_at
        replace(view, pending=self.overlay.pending).judge(*self.overlay.pending)
        self.log.has_private = self.log.has_private or not all(map(view.shows, looked_at))
