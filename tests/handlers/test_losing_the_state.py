"""The state is damaged or deleted, and the owner is still answered."""

import shutil
import sqlite3
import stat
from contextlib import closing

import pytest

from costa_bot.settings import Settings
from costa_bot.state.store import Store
from tests.servers.script import say


def damage(table):
    file = Settings.load().state_folder() / "state.db"
    with closing(sqlite3.connect(file)) as db:
        [(size,)] = db.execute("PRAGMA page_size")
        [(page,)] = db.execute("SELECT rootpage FROM sqlite_master WHERE name = ?", [table])
    with file.open("r+b") as opened:
        opened.seek((page - 1) * size)
        opened.write(b"\xff" * size)


@pytest.mark.parametrize("table", ["inbox", "marks", "runs", "texts"])
async def test_damage_in_the_middle_costs_only_what_it_hit(bot, model, table):
    model.otherwise = say("Noted.")
    await bot.dm("the offsite is in Lisbon")
    await bot.stop()
    damage(table)
    await bot.start()
    await bot.settled()
    assert "Noted." in (await bot.dm("where is it?")).text
    assert "Lisbon" in model.last.everything
    assert (Settings.load().state_folder() / "state.damaged").exists()


@pytest.mark.parametrize("whole_folder", [True, False])
async def test_deleted_while_serving_it_forgets_the_chat_and_misses_nothing(
    bot, model, root, whole_folder
):
    model.otherwise = say("Noted.")
    await bot.dm("the offsite is in Lisbon")
    await bot.dm("!todo book flights")
    folder = Settings.load().state_folder()
    shutil.rmtree(folder.parent) if whole_folder else (folder / "state.db").unlink()
    assert "Noted." in (await bot.dm("where is it?")).text
    assert "Lisbon" not in model.last.everything
    assert "flights" in (await bot.dm("!search flights")).text
    assert stat.S_IMODE(folder.parent.stat().st_mode) == 0o700
    await bot.stop()
    bot.message("!todo sent while away")
    await bot.start()
    await bot.settled()
    tasks = root.read("tasks.md")
    assert (tasks.count("book flights"), tasks.count("sent while away")) == (1, 1)


def test_the_shell_and_the_bot_end_up_in_the_same_new_file():
    folder = Settings.load().state_folder()
    with closing(Store(folder)) as bot:
        bot.inbox.add("owed", {"type": "message"})
        shutil.rmtree(folder)
        with closing(Store(folder)) as shell:
            shell.marks.set("by", "the shell")
            assert bot.marks.get("by") == "the shell"
            assert shell.inbox.unanswered() == [("owed", {"type": "message"})]
