"""Making a root, or adopting a folder of notes as one."""

from costa_bot.engine.registry import Feature
from costa_bot.features.starting import offers

FEATURE = Feature((), panels=(offers.PANEL,), checks=(offers.check_layout,))
