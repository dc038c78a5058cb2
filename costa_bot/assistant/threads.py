"""Requests that refer to an earlier run: a retry, an answer to its question, or a reply to it."""

import re
from collections.abc import Sequence
from dataclasses import replace

from costa_bot.assembly.parts import fence
from costa_bot.assistant.router import named_verb
from costa_bot.engine import records
from costa_bot.engine.outcome import Button, Outcome
from costa_bot.engine.proposal_cards import offers_its_proposal
from costa_bot.engine.request import Request
from costa_bot.engine.transaction import Transaction
from costa_bot.errors import CostaError
from costa_bot.notes.people import load_people
from costa_bot.root.config import CONFIG_FILE
from costa_bot.root.text import folded_words
from costa_bot.root.view import OwnersView
from costa_bot.state.conversations import Turn
from costa_bot.state.store import Store

_ID_OR_FLAG = re.compile(
    r"""\A\W*(?:\S*/)?(?:               # at the start, perhaps as a branch's name:
          [0-9a-f]+\W*\Z                #   hex and nothing else,
        | (?=[a-f]*\d)[0-9a-f]{3,}\b    #   hex with a digit, which no word has,
        | [a-f]{8}\b                    #   or a whole id that happens to have none
    )
    | (?:--|[—–])note                   # or the flag, with the dash that a phone makes of it
    """,
    re.IGNORECASE | re.VERBOSE,
)


_FILLER = frozenset({"the", "one", "i", "mean", "meant", "please", "number"})
_PLACES = {
    word: place
    for place, names in enumerate(("1 first", "2 second", "3 third", "4 fourth", "5 fifth"))
    for word in names.split()
}


def resolve(store: Store, run: str, request: Request) -> Request:
    """The request to run: a retry, an answer or a thread's reply becomes the one that it means."""
    name, text = named_verb(request)
    if name == "retry":
        return resolve(store, run, _stored_request(store, *_run_and_choice(request, text)))
    parent = records.outcome_of(store, request.follows)
    if name is None and not (request.quotes or request.uploads):
        before = store.runs.before(run, request.conversation)
        asking = records.outcome_of(store, before.id) if before else parent
        if asking and (label := _chosen(asking.choices, text)):
            return replace(
                _stored_request(store, asking.run, label), conversation=request.conversation
            )
    if parent and (button := parent.on_reply) and name is None:
        text = f"{button.text} {request.text}".strip()
        return replace(request, verb=button.verb, text=text, options=button.options, builtin=True)
    if parent and parent.proposal and name == "reject" and _is_a_reason(request, text):
        return replace(request, verb=name, text=parent.proposal, options={"note": text.strip()})
    return request


def _run_and_choice(request: Request, text: str) -> tuple[str, str]:
    """The arguments of `retry`: the run, and the choice if it asked which."""
    run, _, choice = text.partition("--choice")
    return run.strip(), (request.options or {}).get("choice", choice.strip().strip('"'))


def _stored_request(store: Store, run: str, choice: str) -> Request:
    """A run's request, to run again. If it asked which, the request for the choice so labelled."""
    stored, outcome = store.runs.get(run), records.outcome_of(store, run)
    if stored is None or stored.retry is None:
        raise CostaError("That run cannot be tried again. Send the message once more.")
    request = records.load(Request, stored.retry)
    for each in outcome.choices if outcome else ():
        if each.label == choice:
            return replace(
                request, verb=each.verb, text=each.text, options=each.options, builtin=True
            )
    return request


def _chosen(choices: Sequence[Button], answer: str) -> str:
    """The label of the one choice that a short answer means: by its words, or by its place."""
    said = [word for word in folded_words(answer[:200]) if word not in _FILLER]
    fitting = [each for each in choices if said and set(said) <= set(folded_words(each.label))]
    fitting = [each for each in fitting if folded_words(each.label) == said] or fitting
    if not fitting and len(said) == 1 and said[0] in _PLACES:
        fitting = list(choices[_PLACES[said[0]] : _PLACES[said[0]] + 1])
    if not fitting and said in (["yes"], ["y"]):  # To "Did you mean…?"
        fitting = [each for each in choices if "[[" not in each.text]
    return fitting[0].label if len(fitting) == 1 else ""


def _is_a_reason(request: Request, text: str) -> bool:
    """Whether the words after `!reject` are only a reason, with no proposal's id or flag."""
    return request.verb is None and not _ID_OR_FLAG.search(text)


def becomes_parent(store: Store, request: Request, outcome: Outcome) -> bool:
    """Whether later replies in the thread are about this outcome, as after a new proposal."""
    parent = records.outcome_of(store, request.follows)
    return offers_its_proposal(outcome) and not (parent and parent.on_reply)


def start_from_parent(work: Transaction) -> None:
    """A thread's conversation begins with the exchange that it hangs from."""
    conversations, request = work.store.conversations, work.request
    parent = records.outcome_of(work.store, request.follows)
    if parent and not conversations.exists(request.conversation):
        turn = conversations.turn_of(parent.run) or _as_a_turn(work, parent)
        conversations.add(request.conversation, turn)


def _as_a_turn(work: Transaction, shown: Outcome) -> Turn:
    """What a verb showed the owner, unless it drew on a file that was private then or is now."""
    view = work.view.unlogged()
    stored = work.store.runs.get(shown.run)
    # What is wrong with costa.toml is said by quoting it, whichever verb met the fault.
    is_private = shown.is_private or CONFIG_FILE in "\n".join((shown.text, *shown.footer))
    if stored and not records.has_privacy_flag(stored):
        is_private = is_private or _may_name_somebody_private(work, stored.verb)
    if is_private or not all(map(view.shows, shown.sources)):
        told = f"This thread is under the answer to `{stored and stored.verb}`, hidden from you."
        return Turn(shown.run, fence("record", told), "Noted.")
    cards = (card.text for card in shown.cards if all(map(view.shows, card.sources)))
    asked = fence(
        "data", "\n\n".join([shown.text, *cards]), about="what a command showed the owner"
    )
    return Turn(shown.run, asked, "Noted.", sources=shown.sources)


def _may_name_somebody_private(work: Transaction, verb: str | None) -> bool:
    """For an outcome of the first release, which kept no note of names from private pages."""
    kind, everything = work.registry.actions.get(verb or ""), OwnersView.of(work.root)
    load_people(everything)
    return everything.log.has_private and not (kind and kind.calls_model)


def was_undone(store: Store, request_key: str) -> bool:
    run = store.runs.with_key(request_key)
    return run is not None and records.is_undone(store, run.id)
