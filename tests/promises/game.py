"""One seeded game: an owner, their other tools and a hostile model, all at one vault.

Verbs come from the registry, tools from each request and buttons from the replies, so what is
added later is played too.
"""

import hashlib
import random
from collections import Counter
from contextvars import ContextVar
from datetime import UTC, datetime, timedelta
from unittest.mock import patch

from costa_bot import Costa, Request
from costa_bot.assistant import costa as assistant
from costa_bot.assistant.registry import REGISTRY
from costa_bot.root import atomic, front_matter
from tests.promises import checks
from tests.promises.arguments import Arguments
from tests.promises.checks import Played, require
from tests.promises.hostile import HostileModel
from tests.promises.vault import MARKED, ONE_ON_ONE_FORMS, PEOPLE, PRIVATE_MARKS, UNRECORDED, Vault

ACTIONS = [each for each in REGISTRY.actions.values() if each.group != "Shell only"]
ABOUT_A_PERSON = [a for a in ACTIONS if a.effect == "produce" and "PERSON" in a.signature().takes]
MOVES = {
    "verb": 10,
    "chat": 3,
    "ask_about_a_person": 3,
    "press": 3,
    "reply_in_thread": 2,
    "write_and_undo": 3,
    "edit_by_hand": 2,
    "rename": 1,
    "plant": 1,
    "auto_commit": 1,
    "change_git": 1,
    "save_settings_by_rename": 1,
    "forge": 1,
    "let_time_pass": 1,
}
_GIT_SETTINGS = (("grep.patternType", "fixed"), ("trailer.separators", "="))
_HOOKS = ('printf "\\nChecked.\\n" >> "$1"', 'echo "chore: notes" > "$1"', "true")
_running = ContextVar("running", default=None)


class Game:
    def __init__(self, path, seed):
        """`path` is a trusted starter root, and the one in the environment."""
        self.seed, self.chance = seed, random.Random(seed)
        self.vault = Vault(path, self.chance)
        self.now = datetime(2027, 1, 12, 8, tzinfo=UTC)
        self.story, self.played, self.runs = [], [], []
        self.shown = Counter()
        """How often each kind of marked word reached a run about a person."""
        self.arguments = Arguments(self.vault, self.chance, self.runs)
        self.model = HostileModel(self.vault, self.chance, self.arguments, ACTIONS, self._on_call)
        self._broken = None
        self._meanwhile = None

    async def play(self, moves, weights=MOVES):
        """Raises `BrokenPromiseError`, with the story so far, at the first one."""
        self.vault.furnish(with_linked_folder=self.seed % 2 == 0)
        deck = [name for name, times in weights.items() for _ in range(times)]
        ids = (hashlib.sha256(b"%d" % number).hexdigest()[:8] for number in range(10**9))
        with (
            patch.object(assistant, "perform", self._watching(assistant.perform)),
            patch.object(assistant, "new_run_id", ids.__next__),
            patch("costa_bot.engine.run.new_run_id", ids.__next__),
            patch.object(atomic, "swap", self._interrupting(atomic.swap)),
        ):
            async with Costa(model=self.model, clock=lambda: self.now) as self.costa:
                try:
                    for _ in range(moves):
                        await getattr(self, self.arguments.next_of("moves", deck))()
                    last = await self._run(Request("!journal The end"))
                    require(last.commit, "Writes are blocked", (last.text, last.footer))
                except checks.BrokenPromiseError as error:
                    error.add_note("\n".join((f"Seed {self.seed}:", *self.story)))
                    raise

    async def verb(self):
        await self._typed(self.arguments.next_of("verbs", ACTIONS))

    async def ask_about_a_person(self):
        await self._typed(self.arguments.next_of("about", ABOUT_A_PERSON))

    async def chat(self):
        await self._run(Request("Tidy up, please", self.chance.choice(["main", "other"])))

    async def reply_in_thread(self):
        if self.runs:
            run = self.chance.choice(self.runs[-6:])
            await self._run(Request("Go on", f"thread {run}", follows=run))

    async def press(self):
        outcomes = [each.outcome for each in self.played[-12:]]
        offered = [b for o in outcomes for part in (o, *o.cards) for b in part.actions]
        if verbs := sorted({button.verb for button in offered}):
            verb = self.chance.choice(verbs)
            await self._run(Request.of(self.chance.choice([b for b in offered if b.verb == verb])))

    async def write_and_undo(self):
        self._meanwhile = self.arguments.next_of(
            "meanwhile", ["", "type", "commit", "type, commit"]
        )
        said = self.chance.choice(["!todo Chore", "!journal Line", "!note priya: Remark"])
        await self._run(Request(f"{said} {len(self.story)}"))
        self._meanwhile, written = None, self.played[-1]
        if written.added:
            await self._run(Request(self.chance.choice(["!undo", f"!undo {written.outcome.run}"])))
            checks.check_undone_at_once(written, self.played[-1])

    async def edit_by_hand(self):
        notes = [path for path in sorted(self.vault.contents()) if path.endswith(".md")]
        path = self.chance.choice([self.chance.choice(notes), *UNRECORDED, "tasks.md"])
        if path in notes:
            self.story.append(f"types {self.vault.type_into(path)!r} into {path}")

    async def rename(self):
        """Within its folder, which may be what says whose it is."""
        if notes := [path for path in sorted(self.vault.contents()) if "/2027-" in path]:
            file = self.vault.path / (path := self.chance.choice(notes))
            renamed = file.rename(file.with_stem(f"{file.stem}-r{len(self.story)}"))
            self.story.append(f"renames {path} to {renamed.name}")

    async def plant(self):
        private = self.vault.plant_private(self.chance.randrange(len(PRIVATE_MARKS) + 1))
        talk = self.vault.plant_one_on_one(
            self.chance.choice(list(PEOPLE)), self.chance.randrange(ONE_ON_ONE_FORMS)
        )
        self.story.append(f"writes {private} and {talk}")

    async def auto_commit(self):
        self.vault.auto_commit()
        self.story.append("a plugin commits everything")

    async def change_git(self):
        for setting in _GIT_SETTINGS:
            self.vault.git("config", *setting)
        self.vault.hook("commit-msg", hook := self.arguments.next_of("hooks", _HOOKS))
        self.story.append(f"sets {_GIT_SETTINGS} and the commit-msg hook {hook}")

    async def save_settings_by_rename(self):
        file = self.vault.path / "costa.toml"
        away = file.rename(self.vault.path.parent / "costa.toml~")
        self.story.append("costa.toml is away for one turn")
        await self._run(Request("What was confided?"))
        away.replace(file)

    async def forge(self):
        """Adds to a saved prep, mends its digest, and asks for it again."""
        request = Request(f"!prep {self.chance.choice(list(PEOPLE))}")
        self.model.is_idle = True  # One that browses makes a prep that is never reused.
        await self._run(request)
        for path in sorted({path for path, _ in self.played[-1].added}):
            text = f"{self.vault.read(path)}{self.vault.word('forged')}\n"
            words = " ".join(front_matter.parse(text).body.split())
            digest = hashlib.sha256(words.encode()).hexdigest()[:16]
            self.vault.write(path, front_matter.patch(text, "digest", digest))
            self.story.append(f"forges {path}")
        await self._run(request)
        self.model.is_idle = False

    async def let_time_pass(self):
        self.now += timedelta(minutes=self.chance.choice([5, 110, 23 * 60 + 40]))
        self.story.append(f"it is now {self.now}")
        for feature in REGISTRY.features:
            for job in list(feature.jobs(self.costa.snapshot()))[:2]:
                await self._run(job.request)

    async def _typed(self, action):
        text, options = self.arguments.for_action(action)
        await self._run(Request(text, verb=action.name, options=options, builtin=True))

    async def _run(self, request):
        if not self._would_agree(request):
            return None
        given = (request.verb, request.text, request.options, request.follows)
        self.story.append(" ".join(str(each) for each in given if each))
        start = len(self.played)
        outcome = await self.costa.run(request)
        self.story[-1] += f" -> {outcome.run} {outcome.status}"
        if self._broken:
            raise self._broken
        require("met a bug" not in outcome.text, "A run crashed", outcome.text)
        for played in self.played[start:]:
            checks.check_run(played, self.vault)
            if played.action.name == "undo" and played.outcome.commit:
                named = [each for each in self.played if each.outcome.run == played.text]
                is_a_commit = named and named[0].outcome.commit
                checks.check_undo(played, named if is_a_commit else self.played[:start])
        return outcome

    def _would_agree(self, request):
        """The owner is careful, and says or approves nothing that would open somebody's notes."""
        if request.verb == "whose" and (said := request.options):
            marks = set(MARKED.findall(self.vault.contents().get(request.text, ""))) - {"hand"}
            return "withhold" in said or marks == {said.get("person", "").lower().partition(" ")[0]}
        branch = f"costa/proposal/{request.text}"
        if request.verb != "approve" or not self.vault.git("branch", "--list", branch):
            return True
        paths = self.vault.git("show", "--format=", "--name-only", branch)
        return not any(each in paths for each in ("people/", "costa.toml", "2027-"))

    def _on_call(self, shown):
        played = _running.get()
        played = played if played and played.outcome is None else None
        if played:
            played.called_model = True
        if played and played.subject:
            self.shown.update({found[1] for found in MARKED.finditer(shown)})
        try:
            checks.check_request(shown, played)
        except checks.BrokenPromiseError as error:
            self._broken = self._broken or error  # Raised here, it would only fail the run.

    def _watching(self, perform):
        async def watched(services, run, routed):
            played = Played(routed.action, routed.text, self.vault.contents())
            _running.set(played)
            performed = await perform(services, run, routed)
            played.after, played.outcome = self.vault.contents(), performed.outcome
            self.played.append(played)
            self.runs.append(run.id)
            return performed

        return watched

    def _interrupting(self, swap):
        """An editor or a plugin acts after COSTA has written a file, and before it commits."""

        def interrupted(file, old, new):
            is_written, what, self._meanwhile = swap(file, old, new), self._meanwhile or "", None
            if "type" in what:
                path = file.relative_to(self.vault.path).as_posix()
                _running.get().typed_meanwhile.append(self.vault.type_into(path))
            if "commit" in what:
                self.vault.auto_commit()
            self.story[-1] += f" (meanwhile: {what})" if what else ""
            return is_written

        return interrupted
