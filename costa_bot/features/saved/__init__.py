"""Other people's Slack messages: saving them, bringing them back, and drafting a reply."""

from costa_bot.engine.registry import Feature
from costa_bot.features.saved.canvases import FileCanvas
from costa_bot.features.saved.checks import token_findings
from costa_bot.features.saved.keeping import SavedDone, SavedFor
from costa_bot.features.saved.later import ImportLater
from costa_bot.features.saved.listing import PANEL, ListSaved
from costa_bot.features.saved.saving import DraftReply, Save

FEATURE = Feature(
    (ListSaved, Save, DraftReply, SavedFor, SavedDone, ImportLater, FileCanvas),
    panels=(PANEL,),
    checks=(token_findings,),
)
