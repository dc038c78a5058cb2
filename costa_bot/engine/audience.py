"""Warning the owner when a draft for one person was written beside another's 1-on-1 notes."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from costa_bot.engine.transaction import Transaction
from costa_bot.notes.confidential import Confidences, is_made_for, is_made_from_one_on_ones
from costa_bot.notes.people import Person
from costa_bot.root.view import View
from costa_bot.state.conversations import Turn
from costa_bot.state.store import Store
from costa_bot.tools.workspace import Draft

NAMED_FILES = 10

_VERBS_WITH_HISTORY = ("chat", "command", "upload", "answer")


def seen_earlier(work: Transaction) -> tuple[str, ...]:
    """The sources of the conversation. Folded turns count, as a summary may keep what they saw."""
    turns = work.store.conversations.transcript(work.request.conversation)
    if turns and work.request.follows:
        turns += _turns_before(work.store, turns[0].run)
    return tuple(dict.fromkeys(source for turn in turns for source in turn.sources))


def with_warnings(view: View, drafts: Sequence[Draft], seen: Iterable[str]) -> tuple[Draft, ...]:
    """Marks each draft that was written with somebody else's 1-on-1 among the `seen` files."""
    if not drafts:
        return ()
    held, seen = Confidences(view), sorted(set(seen))
    return tuple(replace(draft, warning=_warning(view, held, draft, seen)) for draft in drafts)


def _turns_before(store: Store, run: str) -> tuple[Turn, ...]:
    """A thread starts from one answer, which may repeat what came before it outside the thread."""
    parent, original = store.runs.get(run), store.conversations.turn_of(run)
    if parent is None or original is None or parent.verb not in _VERBS_WITH_HISTORY:
        return ()
    outside = store.conversations.transcript(parent.conversation)
    return tuple(turn for turn in outside if turn.id < original.id)


def _warning(view: View, held: Confidences, draft: Draft, seen: list[str]) -> str | None:
    # For a group, a stranger or an unclear name, everybody's notes are somebody else's.
    named = held.people.matching(draft.to)
    reader = named[0] if len(named) == 1 else None
    others = [path for path in seen if _is_somebody_elses(view, held, path, reader)]
    if not others:
        return None
    more = f" and {len(others) - NAMED_FILES} more" if len(others) > NAMED_FILES else ""
    return (
        f"Check the draft to {draft.to} before sending. It was written with other people's "
        f"1-on-1 notes in view: {', '.join(others[:NAMED_FILES])}{more}."
    )


def _is_somebody_elses(view: View, held: Confidences, path: str, reader: Person | None) -> bool:
    if is_made_from_one_on_ones(view, path):
        return reader is None or not is_made_for(reader, path)
    return held.is_one_on_one(path) and (reader is None or held.party_to(path) != reader)
