"""Chat, the owner's own commands, and the verbs that steer a conversation."""

import asyncio
import re
from dataclasses import replace
from itertools import islice

from costa_bot.assembly.prompt import Plan
from costa_bot.engine import compaction
from costa_bot.engine.action import Action, Result
from costa_bot.engine.arguments import flag, free_text, switch
from costa_bot.engine.audience import seen_earlier
from costa_bot.engine.outcome import Button, Card
from costa_bot.engine.plans import chat_plan, command_plan
from costa_bot.engine.registry import Feature
from costa_bot.engine.transaction import Transaction
from costa_bot.engine.turn import converse
from costa_bot.errors import CostaError, UsageError, WhichError
from costa_bot.root import layout
from costa_bot.root.text import count

FILL_IN_FROM = 10
"""With fewer notes than this, there is too little to fill the starter files in from."""


class Chat(Action):
    """A message in plain words. The router picks it when no verb is named."""

    calls_model = True
    text: str = free_text("[TEXT]")

    async def perform(self, work: Transaction) -> Result:
        if not (self.text or work.request.pictures):
            raise UsageError("The message is empty.")
        result = self._with_answer_buttons(work, await converse(work, self.plan(work)))
        if work.children or work.overlay.pending or result.cards or result.drafts:
            return result
        return replace(result, cards=await asyncio.to_thread(_offer_to_fill_in, work))

    def plan(self, work: Transaction) -> Plan:
        return chat_plan(work, self.text)

    def _with_answer_buttons(self, work: Transaction, result: Result) -> Result:
        """If the model asked the owner to choose, makes each choice carry the original message."""
        card = result.cards[-1] if result.cards else Card("")
        if not any(each.verb == ChosenAnswer.name for each in card.actions):
            return result
        choices = tuple(replace(each, options={"to": work.request.text}) for each in card.actions)
        buttons = tuple(Button(c.label, "retry", work.run.id, {"choice": c.label}) for c in choices)
        cards = (*result.cards[:-1], replace(card, actions=buttons))
        return replace(result, cards=cards, choices=choices)


class ChosenAnswer(Chat, name="answer"):
    """Answer the model's question. The words go to chat, and are never read as a verb."""

    to: str = flag("TEXT", default="")

    async def perform(self, work: Transaction) -> Result:
        # An action that files the owner's message means that one, and not "Alex Chen".
        work.request = replace(work.request, text=self.to or work.request.text)
        return await super().perform(work)


class Which(Action):
    """Ask the owner to choose, with buttons."""

    effect = "read"
    for_chat = True
    hint = 'Buttons for your question, as "Alex Chen | Alex Romero".'
    text: str = free_text("CHOICES")

    def run(self, work: Transaction) -> Result:
        choices = filter(None, map(str.strip, re.split(r"[|\n]", self.text)))
        raise WhichError("Which one?", self.text, choices)


class Command(Action):
    """A command or skill of the owner's. The router picks it when no action has the name."""

    calls_model = True
    text: str = free_text("[ARGUMENTS]")
    called: str = flag("NAME", default="")

    async def perform(self, work: Transaction) -> Result:
        return await converse(work, await asyncio.to_thread(self.plan, work))

    def plan(self, work: Transaction) -> Plan:
        if command := work.registry.owners_commands(work).get(self.called):
            return command_plan(work, command, self.text)
        for entry in work.catalog.matching(self.called):
            if entry.role in ("command", "skill"):
                reason = work.catalog.why_inactive(entry, work.today) or "it is for the model alone"
                raise CostaError(f"{entry.id} cannot be run: {reason}.")
        raise work.registry.unknown(self.called, work.registry.owners_commands(work))


class New(Action):
    """Start the conversation afresh."""

    group = "Conversation"
    harmless_twice = True

    def run(self, work: Transaction) -> Result:
        work.store.conversations.reset(work.request.conversation)
        return Result("Starting afresh. Your files are as they were.")


class Compact(Action):
    """Summarise the conversation now."""

    group = "Conversation"
    calls_model = True
    logs_all_it_shows = True

    async def perform(self, work: Transaction) -> Result:
        folded = await work.run.unless_stopped(compaction.compact(work))
        if not folded:
            return Result("There is nothing new to summarise.")
        await asyncio.to_thread(work.view.judge, *seen_earlier(work))
        summary = work.store.conversations.history(work.request.conversation).summary
        return Result(
            f"Summarised {count(2 * folded, 'message')}. The transcript is kept.\n\n{summary}"
        )


class Stop(Action):
    """End the running turn, which then writes nothing."""

    group = "Conversation"
    jumps_queue = True
    text: str = free_text("[RUN]")
    quiet: bool = switch()

    async def perform(self, work: Transaction) -> Result:
        queues = work.services.queues
        if not self.text:
            stopped = queues.stop(work.request.conversation)
            return Result("Stopping." if stopped else "Nothing is running in this conversation.")
        if not queues.stop_run(self.text):
            return Result("That run is neither working nor waiting.")
        # After a button, the stopped run's own message says it all.
        return Result("" if self.quiet else "Stopping.")


def _offer_to_fill_in(work: Transaction) -> tuple[Card, ...]:
    """Offers, once, to fill in the empty starter files, if there are enough notes to do so."""
    marks, mark = work.store.marks, "offered fill-in"
    empty = [entry for entry in work.catalog.entries if entry.is_unfilled]
    if not (empty and work.trusted) or marks.get(mark):
        return ()
    notes = (
        p for p in work.root.walk() if p.endswith(layout.TEXT_SUFFIXES) and not layout.steers(p)
    )
    if len(list(islice(notes, FILL_IN_FROM))) < FILL_IN_FROM or not marks.claim(mark, work.run.id):
        return ()
    offer = "I know little of your role, team or style yet. I can propose that from your notes."
    return (Card(offer, (Button("Fill it in", "fill-in"),)),)


FEATURE = Feature((New, Compact, Stop, ChosenAnswer, Which))
