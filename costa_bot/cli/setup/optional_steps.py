"""Set-up's questions about the owner and their vault. A script need not answer any."""

import asyncio
from functools import partial

from costa_bot.assistant.costa import Costa
from costa_bot.cli.setup.interview import Interview
from costa_bot.engine.outcome import Button
from costa_bot.engine.request import Request
from costa_bot.errors import CostaError
from costa_bot.features.starting.folder_guesses import Guess, guess_layout
from costa_bot.features.starting.offers import WHAT_IT_HOLDS, Offer, privacy_offers, set_button
from costa_bot.notes.people import load_people
from costa_bot.root.folder import Root
from costa_bot.root.markdown import unescaped
from costa_bot.root.view import View

LISTED = 9
_NO = ("n", "no", "none", "skip")


def ask_about_owner(interview: Interview) -> None:
    interview.terminal.say("\nYou and your notes (optional)", "bold")
    # The manager is best looked for once the folders are known, but a script cannot tell how many
    # questions those will take.
    if interview.is_interactive:
        _ask_layout(interview)
    _ask_name(interview)
    _ask_manager(interview)
    if not interview.is_interactive:
        _ask_layout(interview)


def _ask_name(interview: Interview) -> None:
    held = _view(interview).root.config.name

    def accept(answer: str) -> str:
        if not answer or answer == held:
            return "Kept." if held else "Skipped."
        return _run(interview, set_button("", "name", answer))

    interview.ask("Your name, as it is in meeting notes", held or "Enter skips", accept)


def _ask_manager(interview: Interview) -> None:
    people = load_people(_view(interview)).all
    held = ", ".join(each.name for each in people if each.relation == "manager" and not each.left)

    def accept(answer: str) -> str:
        if not answer or answer == held or answer.lower() in _NO:
            return "Kept." if held else "Skipped."
        return _run(interview, Button("", "person", answer, {"relation": "manager"}))

    interview.ask("Your manager's name", held or "Enter skips", accept)


def _ask_layout(interview: Interview) -> None:
    """Asks about what `init` was unsure of, or may not decide. One answer can settle another."""
    asked: set[str] = set()
    while guess := next((g for g in guess_layout(_view(interview)) if g.key not in asked), None):
        asked.add(guess.key)
        choices = (f"{n}. {path}" for n, path in enumerate(guess.candidates[:LISTED], 1))
        interview.say(f"Your {WHAT_IT_HOLDS[guess.key]} may be in:  {'  '.join(choices)}")
        default = "1" if guess.is_clear else "Enter skips"
        interview.ask("A number, another path, or none", default, partial(_use, interview, guess))
    for offer in list(privacy_offers(_view(interview))):
        question = f"{offer.path} seems to be about HR or pay. Keep it from the model?"
        interview.ask(question, "yes", partial(_hide, interview, offer))


def _use(interview: Interview, guess: Guess, answer: str) -> str:
    if answer.lower() in _NO or not (answer or guess.is_clear):
        return "Skipped. `costa doctor` offers it again."
    numbered = {str(number): path for number, path in enumerate(guess.candidates, 1)}
    path = numbered.get("1" if answer.lower() in ("", "y", "yes") else answer, answer)
    there = _view(interview).root.locate(path)
    if not (there.is_file() if guess.key == "tasks" else there.is_dir()):
        raise CostaError(f"There is no {path} in the root. Give a number, or a path inside it.")
    return _run(interview, set_button("", guess.setting, path))


def _hide(interview: Interview, offer: Offer, answer: str) -> str:
    if answer.lower() in ("", "y", "yes"):
        return _run(interview, offer.button)
    if answer.lower() not in _NO:
        raise CostaError("Answer yes or no.")
    _run(interview, set_button("", "not_offered", offer.path))
    return "The model may read it."


def _view(interview: Interview) -> View:
    return View(Root.open(interview.settings.costa_root))


def _run(interview: Interview, button: Button) -> str:
    async def run() -> str:
        async with Costa(settings=interview.settings) as costa:
            outcome = await costa.run(Request.of(button))
        if outcome.status != "done":
            raise CostaError(outcome.error or outcome.text)
        return " ".join(outcome.footer) if outcome.proposal else unescaped(outcome.text)

    return asyncio.run(run())
