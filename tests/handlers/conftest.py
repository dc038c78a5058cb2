import pytest

from costa_bot.handlers import connection
from costa_bot.handlers.inbound import answering, catch_up


@pytest.fixture(autouse=True)
def short_pauses(monkeypatch):
    monkeypatch.setattr(answering, "DELIVERY_PAUSES", (0, 0, 0, 0))
    monkeypatch.setattr(connection, "PAUSES", (0.01,))
    monkeypatch.setattr(catch_up, "RETRY_SECONDS", 0.01)
