"""`unanswered`: Slack messages that wait for the owner's reply."""

from costa_bot.engine.registry import Feature
from costa_bot.features.unanswered.acting import UnansweredDismiss, UnansweredReply, UnansweredTask
from costa_bot.features.unanswered.listing import PANEL, ListUnanswered

FEATURE = Feature(
    (ListUnanswered, UnansweredReply, UnansweredTask, UnansweredDismiss), panels=(PANEL,)
)
