"""An action as the `run` tool describes it: one line in every request, and all of it on demand."""

import json
from collections.abc import Mapping

from costa_bot.engine.action import Action


def summary_line(kind: type[Action]) -> str:
    signature = kind.signature()
    flags = " ".join(each.name for each in signature.model_flags)
    usage = signature.short_usage + (f" ({flags})" if flags else "")
    return f"{usage}: {kind.hint or signature.help}"


def full_help(kind: type[Action]) -> str:
    """Its arguments and examples, spelled as calls to `run`."""
    signature = kind.signature()
    options = signature.model_flags
    takes_a_date = any(each.takes == "DATE" for each in options)
    examples = (signature.split(each) for each in signature.examples)
    lines = (
        f"{kind.name}: {signature.help}",
        kind.hint,
        f"Form: {_call(kind.name, signature.takes, {each.name: each.takes for each in options})}",
        *(f"- {each.name}: {each.help}" for each in options),
        "A DATE is YYYY-MM-DD, or as the owner said it." if takes_a_date else "",
        *(f"Example: {_call(kind.name, ' '.join(text), given)}" for text, given in examples),
    )
    return "\n".join(filter(None, lines))


def _call(verb: str, text: str, flags: Mapping[str, str]) -> str:
    options = {name: value or True for name, value in flags.items()}  # A switch has no value.
    call = {"verb": verb, "text": text, "options": options}
    return json.dumps({key: value for key, value in call.items() if value}, ensure_ascii=False)
