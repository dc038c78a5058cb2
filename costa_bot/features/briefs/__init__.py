"""Briefs and preps: code gathers the facts, and the model phrases them."""

from costa_bot.engine.registry import Feature
from costa_bot.features.briefs.brief import Brief
from costa_bot.features.briefs.catchup import Catchup
from costa_bot.features.briefs.eod import Eod
from costa_bot.features.briefs.meeting import Meeting
from costa_bot.features.briefs.prep import Prep
from costa_bot.features.briefs.schedule import due_jobs
from costa_bot.features.briefs.shareable_agenda import ShareAgenda

FEATURE = Feature((Brief, Eod, Prep, Meeting, Catchup, ShareAgenda), jobs=due_jobs)
