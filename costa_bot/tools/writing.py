"""Tools that change files. Nothing reaches the disk until the turn ends well."""

from pydantic import Field

from costa_bot.assembly.parts import restored
from costa_bot.errors import CostaError
from costa_bot.root import front_matter
from costa_bot.root.overlay import check_length
from costa_bot.root.text import appended, one_line, slug, with_line_ends
from costa_bot.tools.tool import FileTool
from costa_bot.tools.workspace import Draft, Workspace


class WriteFile(FileTool):
    """Create a .md or .txt file, or replace one that you have read whole in this turn."""

    name = "write_file"
    path: str
    content: str

    def step(self) -> str:
        return f"Writing {self.path}"

    def apply(self, workspace: Workspace) -> str:
        path = _writable(workspace, self.path)
        workspace.check_read_whole(path)
        before = workspace.overlay.read(path)
        workspace.write(path, _spelled_like(self.content, before or ""))
        return _done(workspace, path, "Created" if before is None else "Replaced")


class EditFile(FileTool):
    """Replace `old`, which must occur exactly once, with `new`."""

    name = "edit_file"
    path: str
    old: str
    new: str

    def step(self) -> str:
        return f"Editing {self.path}"

    def apply(self, workspace: Workspace) -> str:
        path = _writable(workspace, self.path)
        text = _existing(workspace, path)
        old, new = _spelled_like(self.old, text), _spelled_like(self.new, text)
        if old not in text:  # A file may mix its line ends.
            old, new = self.old, self.new
        if not old or old not in text:
            raise CostaError(f"That text is not in {path}. Read the file and copy it exactly.")
        if text.find(old) != text.rfind(old):  # Unlike `count`, this sees overlapping copies.
            raise CostaError(f"That text is in {path} more than once. Give more of it.")
        workspace.write(path, text.replace(old, new))
        return _done(workspace, path, "Edited")


class AppendFile(FileTool):
    """Add lines to the end of a new or existing file."""

    name = "append_file"
    path: str
    content: str

    def step(self) -> str:
        return f"Adding to {self.path}"

    def apply(self, workspace: Workspace) -> str:
        if not self.content:
            raise CostaError("There is nothing to add: `content` is empty.")
        path = _writable(workspace, self.path)
        before = workspace.overlay.read(path)
        workspace.write(path, appended(before or "", self.content))
        return _done(workspace, path, "Created" if before is None else "Added to the end of")


class DeleteFile(FileTool):
    """Delete a file that you have read whole in this turn."""

    name = "delete_file"
    path: str

    def step(self) -> str:
        return f"Deleting {self.path}"

    def apply(self, workspace: Workspace) -> str:
        path = _writable(workspace, self.path)
        _existing(workspace, path)
        workspace.check_read_whole(path)
        workspace.delete(path)
        return _done(workspace, path, "Deleted")


class WriteDraft(FileTool):
    """Hand the owner a message in their voice, to copy and send. `text` is the message alone."""

    name = "draft"
    to: str
    text: str
    subject: str = ""
    revises: bool | None = Field(None, description="Whether it replaces your last one to them.")

    def step(self) -> str:
        return f"Drafting a message to {self.to}"

    def apply(self, workspace: Workspace) -> str:
        to, text, today = one_line(self.to, 80), self.text.strip(), workspace.now.date()
        if not text:
            raise CostaError("The draft has no text.")
        if same := [each for each in workspace.drafts if (each.to, each.text) == (to, text)]:
            return f"That draft is saved already, as {same[0].path}."
        folder = workspace.view.root.config.folders.documents
        stem = f"{folder}/{today}-{slug(f'draft {to} {self.subject}')}"
        earlier = workspace.draft_to_replace(to, self.revises)
        path = workspace.writable(earlier or workspace.overlay.free_name(stem))
        fields = {"to": to, "subject": one_line(self.subject), "date": str(today)}
        workspace.write(path, front_matter.compose(fields, text))
        workspace.drafts.append(Draft(to, text, path))
        saved = f"Saved as {path}{', in place of the earlier draft' if earlier else ''}"
        return f"{saved}. The owner gets it as a message of its own, so do not repeat it."


def _writable(workspace: Workspace, path: str) -> str:
    check_length(path)  # First, as each of its folders is looked up on disk.
    return workspace.writable(path)


def _spelled_like(text: str, file: str) -> str:
    """The model's text with the file's own line ends and tags, which a read had normalised."""
    return with_line_ends(restored(text, file), file)


def _existing(workspace: Workspace, path: str) -> str:
    text = workspace.overlay.read(path)
    if text is None:
        raise CostaError(f"There is no file {path}.")
    return text


def _done(workspace: Workspace, path: str, what: str) -> str:
    notice = workspace.review_notice([path])
    return f"Proposed a change to {path}.\n{notice}" if notice else f"{what} {path}."
