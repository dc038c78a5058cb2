"""Reviewing, undoing and syncing what COSTA has written."""

from costa_bot.engine.registry import Feature
from costa_bot.features.history.review import (
    PANEL,
    Approve,
    Log,
    Proposals,
    Reject,
    Undo,
    check_interrupted,
)
from costa_bot.features.history.sync import SyncRemote

FEATURE = Feature(
    (Proposals, Approve, Reject, Undo, Log, SyncRemote),
    panels=(PANEL,),
    checks=(check_interrupted,),
)
