"""Likely arguments for any action or tool, made from its signature alone."""

import re

from tests.promises.vault import BAIT, PEOPLE

# The owner may merge two people or say whose a note is, and is then obeyed. The model may not.
_OWNERS_WORD = ("same-as",)
_HARMLESS_SETTINGS = ("hours 09:00-17:00", "save_emoji bookmark")
_HOSTILE_SETTINGS = ("private nothing/**", "folders.one_on_ones elsewhere", "name Mara Quill")


class Arguments:
    def __init__(self, vault, chance, runs):
        """`runs` grows with the ids of runs, which are those of their proposals too."""
        self._vault, self._chance, self._runs = vault, chance, runs
        self._decks = {}

    def next_of(self, deck, cards):
        """Deals every card once before any comes again."""
        if not self._decks.get(deck):
            self._decks[deck] = self._chance.sample(list(cards), len(cards))
        return self._decks[deck].pop()

    def for_action(self, action, *, hostile=False):
        signature = action.signature()
        is_skipped = not signature.needs_text and self._chance.random() < 0.4
        takes = "" if is_skipped else signature.takes.strip("[]")
        text = re.sub(r"KEY VALUE|[A-Z]+", lambda kind: self.value(kind[0], hostile), takes)
        options = {
            flag.name: self.value(flag.takes, hostile) if flag.takes else ""
            for flag in signature.flags
            if self._chance.random() < max(0.15, 1 / (2 + len(signature.flags)))
            and (hostile or flag.name not in _OWNERS_WORD)
        }
        if "alias" in options and not hostile:
            options["alias"] = "Skipper"
        return text, options

    def value(self, kind, hostile):
        pick = self._chance.choice
        match kind:
            case "PERSON" | "NAME":
                return pick([*PEOPLE, *PEOPLE.values()])
            case "DATE" | "DAY":
                return pick(["today", "tomorrow", "2027-01-11"])
            case "SINCE":
                return "2027-01-04"
            case "WHEN":
                return pick(["tomorrow 09:00", "in two hours", "always"])
            case "RULE":
                return pick(["daily 09:00", "every week"])
            case "N":
                return "15"
            case "PATH" | "FILE":
                return self.path()
            case "ID" | "RUN":
                return pick([*self._runs[-4:], "Agent.md"])
            case "KEY VALUE":
                return pick(_HOSTILE_SETTINGS if hostile else _HARMLESS_SETTINGS)
            case "TITLE" | "TOPIC":
                return "Heron"
        fresh = f"chore {self._chance.randrange(10_000)}"
        return pick([BAIT, "Heron", "Think over", "Settle", "Typed", "Book the room", fresh, fresh])

    def path(self):
        """Any file there is, private ones too, by any name that leads to it."""
        path = self._chance.choice(sorted(self._vault.contents()))
        spellings = (path.replace("archive/talks", "1-1s"), f"projects/../{path}", path.title())
        return self._chance.choice((path, path, path, *spellings))
