"""Reminders: lines of the task file that ring at a time."""

from costa_bot.engine.registry import Feature

FEATURE = Feature(())
