import pytest

from costa_bot.engine.written import write
from costa_bot.git_sync import history, proposals
from costa_bot.git_sync.apply import finish_interrupted
from costa_bot.git_sync.repository import Repository
from costa_bot.root.folder import Root
from costa_bot.root.overlay import Overlay


class Writer:
    """COSTA's side of a folder, with no model in between."""

    def __init__(self, folder):
        self.repository = Repository(folder.path)

    def plan(self, *paths, line="- ours"):
        overlay = Overlay(Root.open(self.repository.root))
        for path in paths:
            overlay.append(path, line)
        return overlay.changes()

    def write(self, changes, run="r1", review=()):
        return write(self.repository, changes, run, review)

    def add(self, *paths, run="r1", review=(), line="- ours"):
        return self.write(self.plan(*paths, line=line), run, review)

    def undo(self, name="", run="u1"):
        return history.undo(self.repository, name, run)[1]

    def waiting(self):
        return [each.id for each in proposals.waiting(self.repository)]

    def approve(self, name="r1"):
        return proposals.approve(self.repository, proposals.find(self.repository, name), "a1")

    def restart(self):
        finish_interrupted(Repository(self.repository.root))


@pytest.fixture
def writer(root):
    root.write("a.md", "one\ntwo\n")
    root.write("b.md", "other\n")
    root.commit()
    return Writer(root)
