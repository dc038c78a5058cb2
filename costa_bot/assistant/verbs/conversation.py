"""Chat, and the verbs that steer a conversation."""

from datetime import timedelta

from costa_bot.assembly.parts import Part, fence, quote_part
from costa_bot.assembly.prompt import Plan
from costa_bot.assistant import compaction
from costa_bot.assistant.outcome import Outcome
from costa_bot.assistant.run import Run
from costa_bot.assistant.turn import converse
from costa_bot.assistant.verbs.verb import Args, Verb
from costa_bot.errors import UsageError
from costa_bot.root.text import count

LATE = timedelta(minutes=15)


def chat_plan(run: Run, words: str) -> Plan:
    material = [quote_part(quote) for quote in run.request.quotes]
    if run.now - run.asked_at > LATE:
        material.append(Part(fence("record", f"Sent on {run.asked_at:%A %Y-%m-%d at %H:%M}.")))
    return Plan("chat", words, material=tuple(material), access="all", with_history=True)


async def chat(run: Run, args: Args) -> Outcome:
    if not args.text:
        raise UsageError("The message is empty.")
    return await converse(run, chat_plan(run, args.text))


def new(run: Run, args: Args) -> Outcome:
    run.store.conversations.reset(run.request.conversation)
    return run.outcome("Starting afresh. Your files are as they were.")


async def compact(run: Run, args: Args) -> Outcome:
    folded = await run.unless_stopped(compaction.compact(run, keep=0))
    if not folded:
        return run.outcome("There is nothing new to summarise.")
    summary = run.store.conversations.history(run.request.conversation).summary
    said = f"Summarised {count(2 * folded, 'message')}. The transcript is kept."
    return run.outcome(f"{said}\n\n{summary}")


async def stop(run: Run, args: Args) -> Outcome:
    stopped = run.services.queues.stop(run.request.conversation)
    return run.outcome("Stopping." if stopped else "Nothing is running in this conversation.")


CHAT = Verb("chat", "", chat, thinks=True)
VERBS = (
    Verb("new", "Start the conversation afresh.", new, harmless_twice=True),
    Verb("compact", "Summarise the conversation now.", compact, thinks=True),
    Verb("stop", "End the running turn, which then writes nothing.", stop, jumps_queue=True),
)
