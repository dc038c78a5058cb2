"""The verb table. `/costa VERB`, `!VERB`, `costa VERB` and their help all come from it."""

import asyncio
import re
from difflib import get_close_matches

from costa_bot.agents.entry import CALLABLE_NAME, Entry
from costa_bot.agents.index import argument_hint
from costa_bot.assistant.artefacts import shareable_agenda
from costa_bot.assistant.outcome import Outcome
from costa_bot.assistant.request import Request
from costa_bot.assistant.run import Run
from costa_bot.assistant.studies import learn, proposed
from costa_bot.assistant.verbs import (
    artefacts,
    audit,
    commands,
    conversation,
    day,
    editing,
    files,
    follow_up,
    history,
    knowledge,
    later,
    messages,
    promises,
    recall,
    saved_for,
    shell,
)
from costa_bot.assistant.verbs.verb import Args, Verb
from costa_bot.errors import CostaError, UsageError
from costa_bot.root.text import fold

_CALL = re.compile(rf"\s*(?:!|/costa\s+)({CALLABLE_NAME})\s*(.*)", re.DOTALL)


def named_verb(request: Request) -> tuple[str | None, str]:
    """The verb that a request names, if any, and the rest of its text."""
    if request.verb is not None:
        return fold(request.verb), request.text
    call = _CALL.fullmatch(request.text)
    return (fold(call[1]), call[2]) if call else (None, request.text)


def route(request: Request) -> tuple[Verb, Args]:
    name, text = named_verb(request)
    if name is None:
        return conversation.CHAT, Args(text.strip())
    if verb := VERBS.get(name):
        return verb, verb.args(text, request.options)
    return _OWNERS_COMMAND, Args(text.strip(), {"name": name})


def owners_commands(run: Run) -> dict[str, Entry]:
    """The commands and skills that can be called by name. Built-in verbs are reserved."""
    found = run.catalog.invocable(run.today).items()
    return {name: e for name, e in found if name not in VERBS and e.owner_may_invoke}


async def _run_owners_command(run: Run, args: Args) -> Outcome:
    name, known = args.get("name"), await asyncio.to_thread(owners_commands, run)
    if name in known:
        return await commands.run_command(run, known[name], args.text)
    for entry in run.catalog.matching(name):
        if entry.role in ("command", "skill"):
            reason = run.catalog.why_inactive(entry, run.today) or "it is for the model alone"
            raise CostaError(f"{entry.id} cannot be run: {reason}.")
    raise _unknown(name, known)


def _unknown(name: str, known: dict[str, Entry]) -> UsageError:
    listed = [verb.name for verbs in GROUPS.values() if verbs is not shell.VERBS for verb in verbs]
    near = get_close_matches(name, [*listed, *known], n=1)
    otherwise = "`help` lists them. To chat, write in the DM or use `costa ask`."
    hint = f"Did you mean `{near[0]}`?" if near else otherwise
    return UsageError(f"There is no verb `{name}`. {hint}")


def show_help(run: Run, args: Args) -> Outcome:
    try:
        known = owners_commands(run)
    except CostaError:
        known = {}  # Help is most needed when the root is missing or broken.
    own = {
        name: f"- `{f'{name} {argument_hint(entry)}'.strip()}` {entry.summary}"
        for name, entry in sorted(known.items())
    }
    if name := fold(args.text.lstrip("!")):
        if name not in VERBS and name not in own:
            raise _unknown(name, known)
        return run.outcome(own.get(name) or verb_help(VERBS[name]))
    groups = {
        title: [f"- `{verb.short_usage}` {verb.help}" for verb in verbs]
        for title, verbs in GROUPS.items()
        if verbs is not shell.VERBS
    }
    groups["Commands and skills"] = list(own.values())
    lists = ("\n".join([f"**{title}**", *lines]) for title, lines in groups.items() if lines)
    intro = "Write to me to chat. Run a verb with `/costa VERB`, or `!VERB` in a message or thread."
    return run.outcome("\n\n".join([intro, *lists]))


def verb_help(verb: Verb) -> str:
    flags = "".join(f"\n- `{option.usage}` {option.help}" for option in verb.options)
    return f"`{verb.usage}`\n\n{verb.help}\n{flags}".strip()


_HELP = Verb("help", "List the verbs, or explain one.", show_help, "[VERB]", jumps_queue=True)
_OWNERS_COMMAND = Verb("command", "", _run_owners_command, thinks=True)

GROUPS: dict[str, tuple[Verb, ...]] = {
    "Artefacts": artefacts.VERBS,
    "The day": day.VERBS,
    "Promises": promises.VERBS,
    "Recall": recall.VERBS,
    "Knowledge": (*knowledge.VERBS, learn.VERB),
    "Audit": audit.VERBS,
    "History": history.VERBS,
    "Conversation": (*conversation.VERBS, _HELP),
    "Shell only": shell.VERBS,
}
# Shortcuts, buttons, forms and the schedule call these. They are not listed.
_UNLISTED = (
    *messages.VERBS,
    *files.VERBS,
    *editing.VERBS,
    *later.VERBS,
    *saved_for.VERBS,
    *follow_up.VERBS,
    *proposed.VERBS,
    shareable_agenda.VERB,
)

VERBS = {verb.name: verb for verbs in (*GROUPS.values(), _UNLISTED) for verb in verbs}
