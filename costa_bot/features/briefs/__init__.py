"""Briefs and preps: code gathers the facts, and the model phrases them."""

from costa_bot.engine.registry import Feature
from costa_bot.features.briefs.brief import Brief
from costa_bot.features.briefs.catchup import Catchup
from costa_bot.features.briefs.eod import Eod
from costa_bot.features.briefs.meeting import Meeting
from costa_bot.features.briefs.prep import Prep
from costa_bot.features.briefs.project import Project, RefreshProject
from costa_bot.features.briefs.schedule import due_jobs
from costa_bot.features.briefs.shareable_agenda import ShareAgenda
from costa_bot.features.briefs.update import Update
from costa_bot.features.briefs.weekly import Weekly

FEATURE = Feature(
    (Brief, Eod, Prep, Meeting, Catchup, Weekly, Update, Project, RefreshProject, ShareAgenda),
    jobs=due_jobs,
)
