"""Routines: command files that run on a schedule."""

from costa_bot.engine.registry import Feature

FEATURE = Feature(())
