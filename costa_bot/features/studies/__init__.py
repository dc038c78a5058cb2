"""Long jobs: the model reads notes in batches, and only what code has checked is kept."""

from costa_bot.engine.registry import Feature
from costa_bot.features.studies.debrief import Debrief
from costa_bot.features.studies.digest import Digest
from costa_bot.features.studies.evidence import Evidence
from costa_bot.features.studies.learn import Learn
from costa_bot.features.studies.proposed import AcceptPromise, AcceptPromises

FEATURE = Feature((Evidence, Digest, Debrief, Learn, AcceptPromise, AcceptPromises))
