"""Requests that lean on an earlier run: a retry of it, or a reply in its thread."""

import re
from dataclasses import replace

from costa_bot.assembly.parts import fence
from costa_bot.assistant import records
from costa_bot.assistant.cards.proposals import offers_its_proposal
from costa_bot.assistant.outcome import Outcome
from costa_bot.assistant.request import Request
from costa_bot.assistant.run import Run
from costa_bot.assistant.verbs.table import named_verb
from costa_bot.errors import CostaError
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


def resolve(store: Store, request: Request) -> Request:
    """The request that this one stands for."""
    name, text = named_verb(request)
    if name == "retry":
        failed = store.runs.get(text)
        if failed is None or failed.retry is None:
            raise CostaError("That run cannot be tried again. Send the message once more.")
        return resolve(store, records.load(Request, failed.retry))
    parent = records.outcome_of(store, request.follows)
    if parent and (action := parent.on_reply) and name is None:
        text = f"{action.text} {request.text}".strip()
        return replace(request, verb=action.verb, text=text, options=action.options)
    if parent and parent.proposal and name == "reject" and _is_a_reason(request, text):
        return replace(request, verb=name, text=parent.proposal, options={"note": text.strip()})
    return request


def _is_a_reason(request: Request, text: str) -> bool:
    """Whether the words after `!reject` are only a reason, with no proposal's id or flag."""
    return request.verb is None and not _ID_OR_FLAG.search(text)


def becomes_parent(store: Store, request: Request, outcome: Outcome) -> bool:
    """Whether later replies in the thread are about this outcome, as after a new proposal."""
    parent = records.outcome_of(store, request.follows)
    return offers_its_proposal(outcome) and not (parent and parent.on_reply)


def start_from_parent(run: Run) -> None:
    """A thread's conversation begins with the exchange that it hangs from."""
    conversations, request = run.store.conversations, run.request
    parent = records.outcome_of(run.store, request.follows)
    if parent is None or conversations.exists(request.conversation):
        return
    turn = conversations.turn_of(parent.run)
    # The owner's own verbs may show private files, which must not reach the model this way.
    if turn is None and all(map(run.view.shows, parent.sources)):
        cards = (card.text for card in parent.cards if all(map(run.view.shows, card.sources)))
        shown = "\n\n".join([parent.text, *cards])
        asked = fence("data", shown, about="what a command showed the owner")
        turn = Turn(parent.run, asked, "Noted.", sources=parent.sources)
    if turn:
        conversations.add(request.conversation, turn)
