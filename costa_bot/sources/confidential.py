"""Where words said in a 1-on-1 can be, and keeping a run away from them."""

from costa_bot.root import layout
from costa_bot.root.text import slug
from costa_bot.root.view import Reach, View
from costa_bot.sources.dates import without_dates
from costa_bot.sources.people import Person
from costa_bot.sources.people.roster import ONE_ON_ONE


def is_one_on_one(view: View, path: str) -> bool:
    """An uploaded transcript of one is filed with the meeting notes, and only its name tells."""
    folder = view.root.config.folders.one_on_ones
    return layout.is_under(path, folder) or bool(ONE_ON_ONE.search(without_dates(path)))


def is_with(person: Person, path: str) -> bool:
    """Whether a file is among their 1-on-1s, or is named as a 1-on-1 with them."""
    words = slug(without_dates(path.rpartition("/")[2]), 255).split("-")
    is_named = set(person.slug.split("-")) <= set(words) and ONE_ON_ONE.search(without_dates(path))
    return path in person.files or bool(is_named)


def is_made_from_one_on_ones(view: View, path: str) -> bool:
    """Briefs, preps and evidence quote 1-on-1 notes."""
    is_evidence = layout.is_under(path, view.root.config.folders.documents) and "-evidence-" in path
    return is_evidence or layout.is_under(path, layout.BRIEFS)


def without_one_on_ones(view: View, but_those_of: Person | None = None) -> Reach:
    files = frozenset(but_those_of.files if but_those_of else ())
    # Their folder can be listed, and so can the one that holds everybody's.
    own = (
        files | {path.rpartition("/")[0] for path in files} | {view.root.config.folders.one_on_ones}
    )

    def reach(path: str) -> bool:
        if path in own:
            return True
        if is_one_on_one(view, path):
            return but_those_of is not None and is_with(but_those_of, path)
        return not is_made_from_one_on_ones(view, path)

    return reach
