"""Looking through and changing what steers the model."""

from costa_bot.engine.registry import Feature
from costa_bot.features.knowledge.browsing import PANEL, ListEntries, Show
from costa_bot.features.knowledge.changing import Agents, Disable, Enable, RememberRecord
from costa_bot.features.knowledge.forms import AgentForm, EditForm

FEATURE = Feature(
    (Agents, ListEntries, Show, RememberRecord, Enable, Disable, AgentForm, EditForm),
    panels=(PANEL,),
)
