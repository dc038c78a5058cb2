"""Seeing what the model is told, what it was told, and what is amiss. No model is called."""

from costa_bot.engine.registry import Feature
from costa_bot.features.audit import catalog_checks, root_checks
from costa_bot.features.audit.doctor import Doctor
from costa_bot.features.audit.preview import Preview
from costa_bot.features.audit.usage import ShowUsage
from costa_bot.features.audit.why import Why

_CHECKS = (
    root_checks.check_settings,
    root_checks.check_config,
    root_checks.check_git,
    root_checks.check_working_files,
    root_checks.check_search,
    catalog_checks.check_entries,
    catalog_checks.check_links,
    catalog_checks.check_misplaced,
    catalog_checks.check_sizes,
    catalog_checks.check_agents,
)


FEATURE = Feature((Preview, Why, Doctor, ShowUsage), checks=_CHECKS)
