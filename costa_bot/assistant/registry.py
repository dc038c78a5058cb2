"""Every feature, in the order in which `help` lists its verbs."""

from costa_bot.assistant import shell_verbs
from costa_bot.engine.registry import Registry
from costa_bot.features import (
    audit,
    briefs,
    calendar,
    chat,
    files,
    help,
    history,
    journal,
    knowledge,
    people,
    reminders,
    routines,
    saved,
    search,
    settings,
    starting,
    studies,
    tasks,
    unanswered,
)

# The verbs of the first release. An owner's command keeps its name against any other, so this
# list never grows.
_RESERVED = """
    accept-promise accept-promises add agenda agent-form agents approve ask ask-for-note brief
    catchup chat compact digest disable doctor done edit-form enable eod evidence export file-note
    help import-later init journal learn list log manifest meeting new note owe people prep preview
    proposals raise reject remember reply save saved saved-done saved-for search serve setup
    share-agenda show snooze stop sync tasks todo trust undo upload usage waiting why
"""

REGISTRY = Registry(
    (
        briefs.FEATURE,
        calendar.FEATURE,
        tasks.FEATURE,
        journal.FEATURE,
        people.FEATURE,
        saved.FEATURE,
        unanswered.FEATURE,
        reminders.FEATURE,
        routines.FEATURE,
        settings.FEATURE,
        starting.FEATURE,
        search.FEATURE,
        knowledge.FEATURE,
        studies.FEATURE,
        audit.FEATURE,
        history.FEATURE,
        chat.FEATURE,
        help.FEATURE,
        shell_verbs.FEATURE,
        files.FEATURE,
    ),
    _RESERVED.split(),
)
