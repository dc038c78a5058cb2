from costa_bot.assistant import warm_up
from costa_bot.search.finding import Asked
from costa_bot.search.index import SearchIndex
from tests.servers.local import until


async def test_a_large_archive_is_indexed_apart_with_no_model_call(costa, model, root, monkeypatch):
    monkeypatch.setattr(warm_up, "INDEXED_AT_ONCE", 1)
    root.write("meeting-notes/2027-01-05-vendor.md", "We chose Beaconly.\n")
    index = costa.store.folder / "search.db"
    await costa.warm_up()
    await until(lambda: index.exists() and b"We chose Beaconly" in index.read_bytes(), "the index")
    [hit] = SearchIndex(index.parent).find(costa.snapshot().view, Asked(["Beaconly"])).hits
    assert (hit.path, model.requests) == ("meeting-notes/2027-01-05-vendor.md", [])
