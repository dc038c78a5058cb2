"""What else counts as a word of the question: its other spellings and endings, and aliases."""

import re
import sqlite3
from itertools import pairwise

from Stemmer import Stemmer

from costa_bot.notes.people import People
from costa_bot.notes.people.pages import merged, page_of
from costa_bot.notes.reading import read_note
from costa_bot.root import layout
from costa_bot.root.view import View
from costa_bot.search.filters import Condition, names_of
from costa_bot.search.query import Query
from costa_bot.search.tables import NOTES
from costa_bot.search.words import UNSPACED, keywords, plain, spelled_out

_LANGUAGES = ("german", "french", "spanish", "italian", "swedish", "russian", "greek")
_LONGEST_ENDING = 3
# A shorter stem begins too many other words, and in Latin letters English ones too.
_SHORTEST_STEM, _SHORTEST_LATIN_STEM = 4, 5


def people_with_pages(db: sqlite3.Connection, view: View) -> People:
    """Only a page gives aliases. The whole roster would have a new process read every note."""
    root, folders = view.root, view.root.config.folders
    paths = {path for (path,) in db.execute("SELECT path FROM files WHERE has_identity")}
    paths.update(root.walk(folders.people), root.walk(layout.PEOPLE))
    texts = (path for path in sorted(paths) if path.casefold().endswith(layout.TEXT_SUFFIXES))
    notes = filter(None, (read_note(view, path) for path in texts))
    return People(merged((page, n) for n in notes if (page := page_of(n, n.path, folders))))


def with_aliases(query: Query, people: People) -> Query:
    """A word that names one person, alone or with the next, stands for all their names."""
    forms: dict[str, list[str]] = {}
    words = list(query.written)
    # Pairs come first: "Sam Lee" is one man, though "Lee" alone is somebody else.
    for named in (*pairwise(words), *zip(words)):
        found = people.matching(" ".join(named))
        if len(found) == 1 and forms.keys().isdisjoint(named):
            names = [plain(name) for name in names_of(people, found[0]) if keywords(name)]
            forms |= dict.fromkeys(named, names)
    return query.also(forms)


def with_other_forms(db: sqlite3.Connection, query: Query, condition: Condition) -> Query:
    """The index stems English. A word that is not, or is not found, gets endings of its own."""
    query = query.also({term: [spelled_out(word)] for term, word in query.written.items()})
    return query.also(
        {
            term: _other_endings(db, word)
            for term, word in query.written.items()
            if not (word.isascii() and is_found(db, query, term, condition))
        }
    )


def is_found(db: sqlite3.Connection, query: Query, term: str, condition: Condition) -> bool:
    """Within the condition, so that the answer tells nothing of a file that is out of reach."""
    values = {**condition.values, "match": query.match(term)}
    # The last notes to be indexed are tried first, since they are the likeliest to be recent.
    ranges = (NOTES, condition.secondary)
    queries = (condition.matching(ids, "words.rowid DESC", 1) for ids in ranges)
    return any(db.execute(sql, values).fetchone() for sql in queries)


def _other_endings(db: sqlite3.Connection, word: str) -> list[str]:
    """The indexed words that start with its stem, in whichever language cuts it shortest."""
    if not word.isalpha() or re.search(f"[{UNSPACED}]", word):
        return []
    shortest = _SHORTEST_LATIN_STEM if plain(word).isascii() else _SHORTEST_STEM
    stems = (plain(Stemmer(language, 0).stemWord(word)) for language in _LANGUAGES)
    if not (stem := min((each for each in stems if len(each) >= shortest), key=len, default="")):
        return []
    sql = "SELECT term FROM vocabulary WHERE term >= ? AND term < ? AND length(term) <= ?"
    rows = db.execute(sql, (stem, f"{stem}\uffff", len(stem) + _LONGEST_ENDING))
    return [term for (term,) in rows]
