import pytest

from costa_bot.assistant import scheduler
from tests.servers.local import until
from tests.servers.script import say
from tests.servers.slack import USER_TOKEN


def bookmark(number):
    where = {"channel": {"id": "C0ENG", "name": "eng"}, "ts": f"{1_600_000_000 + number}.000100"}
    return {"user": "U0PRIYA", "text": f"Bookmark {number}.", **where}


@pytest.fixture(autouse=True)
def opted_in(slack, monkeypatch):
    monkeypatch.setattr(scheduler, "TICK_SECONDS", 0.02)
    monkeypatch.setenv("SLACK_USER_TOKEN", USER_TOKEN)
    slack.later = [bookmark(number) for number in range(130)]


async def test_the_first_import_keeps_all_and_shows_few_and_later_ones_are_new(
    bot, slack, model, root, clock
):
    await until(lambda: bot.unread().messages, "the first import")
    assert "Saved 130 messages" in (await bot.settled()).text
    assert (len(root.files("saved/*.md")), len(root.files("saved/later/*.md"))) == (5, 125)
    model.otherwise = say("Yes.")
    await bot.dm("anything saved?")
    assert model.last.system.count("Bookmark") == 5
    assert "Bookmark 129." in model.last.system

    (root.path / root.files("saved/*.md")[0]).unlink()
    slack.later.append(bookmark(-5))
    clock.advance(days=20)
    await until(lambda: bot.unread().messages, "the next import")
    assert "Saved 1 message " in (await bot.settled()).text
    await bot.dm("and now?")
    assert model.last.system.count("Bookmark") == 1
    assert "Bookmark -5." in model.last.system
