"""In a shell, a date takes no word from the text that follows it."""

import shlex

import pytest

from costa_bot.assistant.registry import REGISTRY


@pytest.mark.parametrize(
    ("line", "day", "text"),
    [
        ('snooze --until tomorrow "morning standup"', "tomorrow", "morning standup"),
        ('remember --expires "5 Jan" "2027 budget is set"', "5 Jan", "2027 budget is set"),
        ('remember --expires "in 2 weeks" from now on, no', "in 2 weeks", "from now on, no"),
        ('search --since Jan "5 whys"', "Jan", "5 whys"),
        ("search --since Friday morning", "Friday", "morning"),
        ("search --since last week budget", "last week", "budget"),
        ("brief --date next monday", "next monday", ""),
    ],
)
def test_the_date_and_the_text(line, day, text):
    verb, *words = shlex.split(line)
    pieces, options = REGISTRY.actions[verb].signature().split(words)
    assert (" ".join(pieces), list(options.values())) == (text, [day])
