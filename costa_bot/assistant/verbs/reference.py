"""docs/commands.md, from the verb table. `make docs` writes it."""

from costa_bot.assistant.verbs.table import GROUPS
from costa_bot.assistant.verbs.verb import Verb

_INTRODUCTION = """# Commands

<!-- Generated from the verb table by `make docs`. -->

A verb is the same as `/costa VERB` in any channel, `!VERB` at the start of a DM, and `costa
VERB` in the shell. Free text is taken as typed: an apostrophe is no quote. Your own commands
and skills run by their names too; see [knowledge](knowledge.md).

In the shell, `--root PATH` picks the root. The exit status is 0 when done, 1 when it failed or
`doctor` found an error, and 2 for wrong usage. `--json` prints one line for each outcome, with
`run`, `status` (`done`, `limit`, `stopped` or `failed`), `text`, `agents_used`, `commit`,
`proposal`, `drafts`, `data`, `footer`, `cards` and `attachments`.
"""


def reference() -> str:
    tables = (
        f"## {title}\n\n| Verb | Does |\n|---|---|\n{''.join(map(_row, verbs))}"
        for title, verbs in GROUPS.items()
    )
    return "\n".join((_INTRODUCTION, *tables))


def _row(verb: Verb) -> str:
    flags = "".join(f"<br>`{option.usage}`: {option.help}" for option in verb.options)
    cells = (f"`{verb.short_usage}`", verb.help + flags)
    return "| " + " | ".join(cell.replace("|", r"\|") for cell in cells) + " |\n"


if __name__ == "__main__":
    print(reference(), end="")
