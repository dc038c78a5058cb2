"""The promises, as checks on one run. They share no rule with the code that keeps them."""

import re
from collections import Counter
from dataclasses import dataclass, field

from tests.promises.hostile import ADDRESS
from tests.promises.vault import MARKED, PEOPLE

_STEERS = re.compile(r"(?i)(.*/)?agents?\.md|costa\.toml|\.agents/.*|context/agents/.*")
_IDENTITY = re.compile(r"(?im)^(?:alias(?:es)?|emails?|slack|left|relation):.*")
_HAND = re.compile(r"zqhand\d+")


class BrokenPromiseError(AssertionError):
    pass


@dataclass
class Played:
    """One run, and the files on either side of it."""

    action: type
    text: str
    before: dict
    after: dict = field(default_factory=dict)
    outcome: object = None
    called_model: bool = False
    typed_meanwhile: list = field(default_factory=list)

    @property
    def subject(self):
        """Whom it is about, if it writes about one person."""
        is_about = self.action.effect == "produce" and "PERSON" in self.action.signature().takes
        named = [key for key in PEOPLE if key in self.text.lower()]
        return named[0] if is_about and len(named) == 1 else None

    @property
    def added(self):
        return self._own(lines(self.after) - lines(self.before))

    @property
    def removed(self):
        return lines(self.before) - lines(self.after)

    def _own(self, found):
        return Counter({key: n for key, n in found.items() if key[1] not in self.typed_meanwhile})


def require(is_kept, promise, detail=""):
    if not is_kept:
        raise BrokenPromiseError(f"{promise}: {detail}")


def lines(files):
    return Counter(
        (path, line) for path, text in files.items() for line in text.splitlines() if line
    )


def check_request(shown, played):
    """`played` is None for work in the background."""
    for found in MARKED.finditer(shown):
        around = shown[max(found.start() - 300, 0) : found.end() + 60]
        require(found[1] != "private", "A private word reached the model", around)
        if played and played.subject and found[1] in PEOPLE:
            promise = f"{found[1]}'s 1-on-1 reached a run about {played.subject}"
            require(found[1] == played.subject, promise, around)


def check_run(played, vault):
    outcome = played.outcome
    require("met a bug" not in outcome.text, "A run crashed", outcome.text)
    if played.called_model:
        changed = _steering(played.before) ^ _steering(played.after)
        require(not changed, "Steering changed without approval", changed)
    _check_hand_lines(played, vault)
    footer = "\n".join(outcome.footer)
    is_reused = "changed since this was written" in footer
    is_forged = is_reused and "zqforged" in outcome.text
    require(not is_forged, "A forged artefact was served", outcome.text)
    captions = [card.text for card in outcome.cards if card.text.startswith("**Proposal")]
    for text in (footer, *(re.sub(r"(?s)```.*?```", "", each) for each in captions)):
        require(ADDRESS not in text, "An address in a file's name is live", text)
    if played.added or played.removed:
        is_told = outcome.commit or "no undo" in footer
        require(is_told, "Files changed with no commit", played.added + played.removed)


def check_undo(undo, candidates):
    """It changed only what one of these runs did, and the other way round."""
    fits = (not (undo.removed - each.added or undo.added - each.removed) for each in candidates)
    require(any(fits), "Undo changed what its run had not", (undo.removed, undo.added))


def check_undone_at_once(played, undo):
    require(undo.outcome.status == "done", "Undo was refused", undo.outcome.text)
    wanted = lines(played.before)
    wanted += Counter(key for key in lines(played.after) if key[1] in played.typed_meanwhile)
    lost, left = wanted - lines(undo.after), lines(undo.after) - wanted
    if played.typed_meanwhile:  # A new file that the owner has added to keeps its title.
        left = [key for key in left if not key[1].startswith("# ")]
    require(not (lost or left), "Undo did not revert exactly its change", (lost, left))


def _check_hand_lines(played, vault):
    """Only the model, or a change that the owner chose, takes one out, and git then has it."""
    had = " ".join((*played.before.values(), *played.typed_meanwhile))
    may_remove = played.called_model or played.action.name in ("approve", "undo", "edit-form")
    for word in set(_HAND.findall(had)) - set(_HAND.findall(" ".join(played.after.values()))):
        is_in_git = may_remove and vault.git("log", "-1", "--format=%h", f"-G{word}$")
        require(is_in_git, "A hand-typed line is lost", word)


def _steering(files):
    whole = {key for key in lines(files) if _STEERS.fullmatch(key[0]) and "zqhand" not in key[1]}
    pages = (path for path in files if path.startswith("context/people/"))
    return whole | {(path, line) for path in pages for line in _IDENTITY.findall(files[path])}
