import pytest

from costa_bot.root import stamps
from costa_bot.root.folder import Root
from costa_bot.root.view import View, everywhere
from costa_bot.search.filters import Filters
from costa_bot.search.finding import Asked
from costa_bot.search.index import SearchIndex
from tests.harness.folder import Folder


class Archive(Folder):
    """A bare folder of notes, and its index."""

    def __init__(self, path, state):
        super().__init__(path)
        self.index = SearchIndex(state)
        self.index_file = state / "search.db"

    def view(self, reach=everywhere):
        return View(Root.open(self.path), reach)

    def search(self, query, reach=everywhere, limit=5, **options):
        waiting = {key: options.pop(key) for key in ("on_progress", "should_stop") & options.keys()}
        asked = Asked([query], Filters(**options), limit)
        return self.index.find(self.view(reach), asked, **waiting).hits

    def paths(self, query, **options):
        return [hit.path for hit in self.search(query, **options)]


@pytest.fixture
def archive(tmp_path):
    (tmp_path / "state").mkdir()
    notes = Archive(tmp_path.resolve() / "notes", tmp_path / "state")
    notes.write("costa.toml", "format = 1\n")
    return notes


@pytest.fixture
def settled(monkeypatch):
    """As if every file had been written long ago, so that its stamp is trusted."""
    monkeypatch.setattr(stamps, "SETTLE_NS", -1)
