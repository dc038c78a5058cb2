"""`help`, read from the registry."""

from costa_bot.agents.entry import Entry
from costa_bot.agents.index import argument_hint
from costa_bot.engine.action import Action, Result
from costa_bot.engine.arguments import Signature, free_text
from costa_bot.engine.model_help import full_help
from costa_bot.engine.outcome import Button
from costa_bot.engine.registry import Feature
from costa_bot.engine.transaction import Transaction
from costa_bot.errors import CostaError
from costa_bot.root.markdown import as_code, literal
from costa_bot.root.text import fold

_OPENING = """Write to me as you would to a person. For example:

- “What does today look like?”
- “Prep me for my 1-on-1 with Priya”
- “What do I owe people?”
- “Remind me at 3 to call finance”
- “Just met Omar: he wants the lead role, and I’ll send the ladder by Friday”
- “Where does the migration stand?”
- “Draft my weekly update”
- “Send my brief at 8 every morning”

Forward me a message to keep it, or drop in a transcript to get its promises. \
I draft, and you send. `/costa help all` lists every command."""


class Help(Action):
    """Things to say. `help all` lists the verbs, and `help VERB` explains one."""

    effect = "read"
    group = "Conversation"
    hint = "A verb's options and examples. Alone, all that COSTA does."
    jumps_queue = True
    text: str = free_text("[VERB]")

    def run(self, work: Transaction) -> Result:
        name, registry = fold(self.text.lstrip("!")), work.registry
        if not (name or work.by_model):
            return Result(_OPENING, buttons=(Button("All commands", "help", "all", once=False),))
        try:
            known = registry.owners_commands(work)
        except CostaError:
            known = {}  # Help is most needed when the root is missing or broken.
        own = {called: _command_line(called, entry) for called, entry in sorted(known.items())}
        if name not in ("", "all"):
            if name in own:
                return Result(own[name])
            if (kind := registry.actions.get(name)) is None:
                raise registry.unknown(name, known)
            for_model = "" if kind.effect == "owner" else full_help(kind)
            return Result(_verb_help(kind.signature()), for_model=for_model)
        groups: dict[str, list[str]] = {
            title: [_verb_line(action.signature()) for action in actions if action.name not in own]
            for title, actions in registry.groups.items()
            if title != "Shell only"
        }
        groups["Commands and skills"] = list(own.values())
        lists = ("\n".join([f"**{title}**", *lines]) for title, lines in groups.items() if lines)
        intro = (
            "Write to me to chat. Run a verb with `/costa VERB`, or `!VERB` in a message or thread."
        )
        return Result("\n\n".join([intro, *lists]))


def _verb_help(verb: Signature) -> str:
    flags = "\n".join(f"- `{each.usage}` {each.help}" for each in verb.typed_flags)
    examples = ", ".join(f"`{verb.name} {each}`" for each in verb.examples)
    parts = (f"`{verb.usage}`", verb.help, flags, examples and f"For example: {examples}")
    return "\n\n".join(filter(None, parts))


def _command_line(name: str, entry: Entry) -> str:
    usage = f"{name} {argument_hint(entry)}".strip()
    return f"- {as_code(usage)} {literal(entry.summary)}"


def _verb_line(verb: Signature) -> str:
    return f"- `{verb.short_usage}` {verb.help}"


FEATURE = Feature((Help,))
