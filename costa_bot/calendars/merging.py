"""Several calendars as one: a meeting that is in two of them counts once."""

from collections.abc import Iterable, Sequence

from costa_bot.calendars.events import Event, Expansion, revision_key
from costa_bot.root.text import fold

Identity = tuple[str, float, float]


def merged(expansions: Sequence[Expansion]) -> tuple[tuple[Event, ...], tuple[Event, ...]]:
    """The events that are on and those that are cancelled, each as its latest revision has it."""
    latest = dict(sorted(pair for each in expansions for pair in each.revisions.items()))
    seen: set[Identity] = set()

    def new_among(events: Iterable[Event], source: Expansion) -> list[Event]:
        fresh = [
            event
            for event in events
            if latest.get(key := revision_key(event), 0) <= source.revisions.get(key, 0)
            and seen.isdisjoint(_identities(event))
        ]
        seen.update(identity for event in fresh for identity in _identities(event))
        return fresh

    on = [event for each in expansions for event in new_among(each.events, each)]
    cancelled = [event for each in expansions for event in new_among(each.cancelled, each)]
    return _in_order(on), _in_order(cancelled)


def _in_order(events: Iterable[Event]) -> tuple[Event, ...]:
    # Times in one zone compare by the clock, which shows one hour twice in autumn.
    return tuple(sorted(events, key=lambda event: (event.start.timestamp(), event)))


def _identities(event: Event) -> list[Identity]:
    start, end = event.start.timestamp(), event.end.timestamp()
    return [(name, start, end) for name in (event.occurrence, fold(event.title))]
