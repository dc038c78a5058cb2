import sqlite3
import stat

import pytest

from costa_bot.errors import CostaError
from costa_bot.settings import Settings
from costa_bot.state.store import Store
from tests.servers.script import say


def test_the_state_is_readable_by_the_owner_alone():
    settings = Settings.load()
    store = Store(settings.state_folder())
    store.marks.set("a", "b")
    modes = {stat.S_IMODE(path.stat().st_mode) for path in settings.costa_home.rglob("*")}
    store.close()
    assert modes == {0o600, 0o700}


def test_a_damaged_state_is_set_aside_and_started_anew(tmp_path):
    (tmp_path / "state.db").write_bytes(b"not a database" * 100)
    store = Store(tmp_path)
    assert store.inbox.add("key", {})
    store.close()
    assert (tmp_path / "state.damaged").read_bytes().startswith(b"not a database")


def test_a_state_from_a_newer_costa_is_refused(tmp_path):
    newer = sqlite3.connect(tmp_path / "state.db")
    newer.execute("PRAGMA user_version = 999")
    newer.close()
    with pytest.raises(CostaError, match="newer COSTA"):
        Store(tmp_path)


async def test_an_answer_is_still_given_when_the_state_has_no_room_for_it(ask, costa, model):
    def full_from_now(seen):
        pages = costa.store._db.value("PRAGMA page_count")
        costa.store._db.rows(f"PRAGMA max_page_count = {pages}")
        return say("A long day. " * 2_000)

    model.otherwise = full_from_now
    brief = await ask("!brief")
    assert brief.text.startswith("A long day.") and "the disk is full" in brief.footer[-1]
