"""docs/commands.md, from the registry. `make docs` writes it."""

from costa_bot.assistant.registry import REGISTRY
from costa_bot.engine.action import Action

_INTRODUCTION = """# Commands

<!-- Generated from the registry by `make docs`. -->

```text
/costa prep Priya          in any Slack channel
!prep Priya                at the start of a DM, or in `costa chat`
costa prep Priya --json    in the shell
```

[A plain sentence](chat.md) reaches most verbs too. Your own
[commands and skills](knowledge.md#skills-and-commands) run by their names. Free text is taken as
typed, so an apostrophe does not start a quotation. In the shell, put `--` before text that starts
with a dash.

## Scripting

`--root PATH` picks the root. The exit status is 0 when done, 1 when the verb failed or was stopped
or `doctor` found an error, and 2 for wrong usage.

`--json` prints one line for each outcome, and nothing else on standard output. Its keys are `run`,
`status`, `text`, `agents_used`, `commit`, `proposal`, `drafts`, `data`, `footer`, `cards` and
`attachments`. `status` is `done`, `limit` (a limit cut it short; the exit status is 0), `stopped`
or `failed`. Lines count from 1. `data` has at least:

| Verb | `data` |
|---|---|
| `search` | `[{path, start_line, end_line, score, snippet, date}]`, best first |
| `agenda` | `[{title, start, end, all_day}]`, in order, as ISO 8601 in your time zone |
| `free` | `[{start, end}]` |
| `people` | `[{name, last_met, days, open, owe, waiting, raise}]`, without those who left |
| `reminders` | `[{text, at, every, path, line}]` |
| `unanswered` | `[{author, channel, ts, permalink, text}]` |
| `tasks` | `[{text, path, line, due, person, promise}]`, the [ledger](tasks.md) |
| `proposals` | `[{id, branch, commit, paths}]` |
| `preview` | `{entries: [{id, delivery, shown, score, bytes, reason}]}` |
| `doctor` | `[{level, path, message}]` |
| `add` | `[{path}]` |

`promise` is `owe`, `waiting`, `raise` or null. `shown` is `body`, `index` or `omitted`.
"""


def reference() -> str:
    tables = (
        f"## {title}\n\n| Verb | Does |\n|---|---|\n{''.join(map(_row, verbs))}"
        for title, verbs in REGISTRY.groups.items()
    )
    return "\n".join((_INTRODUCTION, *tables))


def _row(action: type[Action]) -> str:
    verb = action.signature()
    flags = "".join(f"<br>`{option.usage}`: {option.help}" for option in verb.typed_flags)
    cells = (f"`{verb.short_usage}`", verb.help + flags)
    return "| " + " | ".join(cell.replace("|", r"\|") for cell in cells) + " |\n"


if __name__ == "__main__":
    print(reference(), end="")
