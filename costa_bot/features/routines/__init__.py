"""Routines: command files that run on a schedule."""

from costa_bot.engine.registry import Feature
from costa_bot.features.routines.changing import AddRoutine, PauseRoutine, ResumeRoutine
from costa_bot.features.routines.listing import Routines, check_routines
from costa_bot.features.routines.running import RunRoutine, due_jobs

FEATURE = Feature(
    (AddRoutine, Routines, RunRoutine, PauseRoutine, ResumeRoutine),
    jobs=due_jobs,
    checks=(check_routines,),
)
