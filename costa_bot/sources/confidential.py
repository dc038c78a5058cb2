"""Where words said in a 1-on-1 can be, and keeping a run away from them."""

from costa_bot.root import layout
from costa_bot.root.view import Reach, View
from costa_bot.sources.people import Person


def is_made_from_one_on_ones(view: View, path: str) -> bool:
    """Briefs, preps and evidence quote 1-on-1 notes."""
    is_evidence = layout.is_under(path, view.root.config.folders.documents) and "-evidence-" in path
    return is_evidence or layout.is_under(path, layout.BRIEFS)


def without_one_on_ones(view: View, but_those_of: Person | None = None) -> Reach:
    folder = view.root.config.folders.one_on_ones
    files = frozenset(but_those_of.files if but_those_of else ())
    own = files | {path.rpartition("/")[0] for path in files}

    def reach(path: str) -> bool:
        return path in own or not (
            layout.is_under(path, folder) or is_made_from_one_on_ones(view, path)
        )

    return reach
