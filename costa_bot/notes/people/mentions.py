"""The parts of a text that are about one person."""

import re

from costa_bot.notes.people import People, Person
from costa_bot.notes.people.roster import words_of

GAP = "\n\n[…]\n\n"
"""Stands between words that are not together in the file. No quote may cross it."""


# A list belongs to the line that introduces it, which may be just a name.
_PARAGRAPH_BREAK = re.compile(r"\n[ \t\r]*+\n\s*+(?![-*+] )|\n(?=#{1,6}[ \t])")
_HEADING = re.compile(r"(#{1,6})[ \t].*")
# Alone and in lower case, these are words and not names.
_EVERYDAY = re.compile(
    r"(?<!\S)(?:will|may|mark|bill|hope|max|grant|drew|art|grace)(?![\w@/-]|\.\w)"
)
_POSSESSIVE = re.compile(r"['’]s\b")


class Mentions:
    def __init__(self, people: People, person: Person) -> None:
        first = words_of(person.name)[:1]
        names = {*person.names, *map(words_of, (*person.emails, person.slack))} - {()}
        # A first name that two people share may be either of them.
        if people.matching(" ".join(first)) == [person]:
            names.add(first)
        self._names = [f" {' '.join(name)} " for name in names]
        self._namesakes = [
            spelled
            for other in people.all
            for name in other.names - names
            if other != person
            and (spelled := f" {' '.join(name)} ")
            and any(own in spelled for own in self._names)
        ]

    def are_in(self, text: str) -> bool:
        text = _EVERYDAY.sub("-", _POSSESSIVE.sub("", text))
        words = f" {' '.join(words_of(text))} "
        for namesake in self._namesakes:
            words = words.replace(namesake, " - ")
        return any(name in words for name in self._names)

    def paragraphs(self, text: str) -> str:
        """Those that name the person, and all that is under a heading that does."""
        if not self.are_in(text):
            return ""
        kept, under = [], 0
        for paragraph in _PARAGRAPH_BREAK.split(text):
            heading = _HEADING.match(paragraph)
            if heading and not 0 < under < len(heading[1]):
                under = len(heading[1]) if self.are_in(heading[0]) else 0
            kept.append(paragraph.strip() if under or self.are_in(paragraph) else "")
        return re.sub(r"\n{3,}", GAP, "\n\n".join(kept).strip())
