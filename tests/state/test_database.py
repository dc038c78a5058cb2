import sqlite3
import stat

import pytest

from costa_bot.errors import CostaError
from costa_bot.settings import Settings
from costa_bot.state.store import Store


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
