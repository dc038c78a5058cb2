from datetime import time

import pytest

from costa_bot.errors import CostaError
from costa_bot.root.config_loading import parse_config


def weekly(typed):
    return parse_config(f'[schedule]\nweekly = "{typed}"').schedule.weekly


@pytest.mark.parametrize(
    "typed", ["fri 16:00", "Fridays at 4pm", "4 p.m. on Friday", "every Fri., 16.00", "FRI 4 PM"]
)
def test_the_weekly_time_is_read_as_people_type_it(typed):
    assert weekly(typed) == ("fri", time(16))


@pytest.mark.parametrize("typed", ["fri", "16:00", "fri 4:00", "mon,fri 16:00", "someday 16:00"])
def test_an_unclear_weekly_time_is_refused(typed):
    with pytest.raises(CostaError, match=r"schedule\.weekly"):
        weekly(typed)


async def test_the_weekly_review_is_set_and_switched_off(ask, root):
    assert "the weekly review" in (await ask("!set weekly fri 16:00")).text
    await ask("!set schedule.weekly off")
    assert parse_config(root.read("costa.toml")).schedule.weekly is None
