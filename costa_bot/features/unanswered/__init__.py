"""`unanswered`: Slack messages that wait for the owner's reply."""

from costa_bot.engine.registry import Feature

FEATURE = Feature(())
