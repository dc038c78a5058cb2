"""Making a root, or adopting a folder of notes as one."""

from costa_bot.engine.registry import Feature

FEATURE = Feature(())
