"""Seeing what the model is told, what it was told, and what is amiss. No model is called."""

from costa_bot.engine.registry import Feature
from costa_bot.features.audit.doctor import Doctor
from costa_bot.features.audit.preview import Preview
from costa_bot.features.audit.usage import ShowUsage
from costa_bot.features.audit.why import Why

FEATURE = Feature((Preview, Why, Doctor, ShowUsage))
