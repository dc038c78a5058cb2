"""Warning the owner when a draft for one person was written beside another's 1-on-1 notes."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from costa_bot.root.view import View
from costa_bot.sources.confidential import is_made_from_one_on_ones, is_one_on_one, is_with
from costa_bot.sources.people import People, Person, load_people
from costa_bot.tools.workspace import Draft

NAMED_FILES = 10


def with_warnings(view: View, drafts: Sequence[Draft], seen: Iterable[str]) -> tuple[Draft, ...]:
    """`seen` is every file whose words were in the model's context, from the receipts."""
    if not drafts:
        return ()
    people, seen = load_people(view), sorted(set(seen))
    return tuple(replace(draft, warning=_warning(view, people, draft, seen)) for draft in drafts)


def _warning(view: View, people: People, draft: Draft, seen: list[str]) -> str | None:
    # For a group, a stranger or an unclear name, everybody's notes are somebody else's.
    named = people.matching(draft.to)
    reader = named[0] if len(named) == 1 else None
    others = [path for path in seen if _is_somebody_elses(view, path, reader)]
    if not others:
        return None
    more = f" and {len(others) - NAMED_FILES} more" if len(others) > NAMED_FILES else ""
    return (
        f"Check the draft to {draft.to} before sending. It was written with other people's "
        f"1-on-1 notes in view: {', '.join(others[:NAMED_FILES])}{more}."
    )


def _is_somebody_elses(view: View, path: str, reader: Person | None) -> bool:
    if is_one_on_one(view, path):
        return reader is None or not is_with(reader, path)
    is_theirs = reader is not None and path.removesuffix(".md").endswith(reader.slug)
    return is_made_from_one_on_ones(view, path) and not is_theirs
