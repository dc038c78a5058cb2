"""`Verb`: a name, its help, its flags and its handler, for Slack and the shell alike."""

import asyncio
import inspect
import re
from collections.abc import Awaitable, Callable, Mapping
from dataclasses import dataclass, field
from datetime import date
from difflib import get_close_matches
from typing import cast

from costa_bot.assembly.prompt import Plan
from costa_bot.assistant.outcome import Outcome
from costa_bot.assistant.run import Run
from costa_bot.errors import UsageError
from costa_bot.sources.day_phrases import day_from, last_day_from, past_day_from, split_leading_day

# A phone turns "--" into a dash.
_FLAG = re.compile(r"(?<!\S)(?:--|[—–])([A-Za-z][\w-]*)(?:=|(?!\S))")
_QUOTED_OR_WORD = re.compile(r'\s*(?:["“]([^"“”]*)["”]|(\S+))')
# COSTA shows ids as code, and Slack keeps that style when one is copied and pasted.
_NAMES = ("ID", "RUN", "SHA", "KIND", "VERB")


@dataclass(frozen=True)
class Option:
    name: str
    value: str = ""
    """What it takes. A switch takes nothing, and a DATE as many words as make one."""
    help: str = ""
    phrase: bool = False
    """Whether an unquoted value runs on to the next flag, as a note or a name does."""

    @property
    def usage(self) -> str:
        return f"--{self.name} {self.value}".strip()


@dataclass(frozen=True)
class Args:
    text: str = ""
    options: Mapping[str, str] = field(default_factory=dict)

    def has(self, name: str) -> bool:
        return name in self.options

    def get(self, name: str) -> str:
        return self.options.get(name, "")

    def day(self, name: str, today: date) -> date | None:
        """A weekday's name means the coming one."""
        return day_from(self.get(name), today) if self.has(name) else None

    def past_day(self, name: str, today: date) -> date | None:
        """A weekday's name means the last one."""
        return past_day_from(self.get(name), today) if self.has(name) else None

    def last_day(self, name: str, today: date) -> date | None:
        """A month's name means its end."""
        return last_day_from(self.get(name), today) if self.has(name) else None


Handler = Callable[[Run, Args], Outcome | Awaitable[Outcome]]


@dataclass(frozen=True)
class Verb:
    name: str
    help: str
    handler: Handler
    """A plain function runs in a thread, and so may block on files and git."""
    takes: str = ""
    """Its free text, such as `PERSON`. In square brackets it is optional."""
    options: tuple[Option, ...] = ()
    thinks: bool = False
    """It calls the model, so the owner gets a placeholder at once."""
    plan: Callable[[Run, Args], Plan] | None = None
    """What it would ask the model, for `preview`."""
    jumps_queue: bool = False
    harmless_twice: bool = False
    """After a crash it is simply run again."""

    @property
    def short_usage(self) -> str:
        return f"{self.name} {self.takes}".strip()

    @property
    def usage(self) -> str:
        return " ".join((self.short_usage, *(f"[{option.usage}]" for option in self.options)))

    async def perform(self, run: Run, args: Args) -> Outcome:
        if inspect.iscoroutinefunction(self.handler):
            return cast(Outcome, await self.handler(run, args))
        return cast(Outcome, await asyncio.to_thread(self.handler, run, args))

    def args(self, text: str, options: Mapping[str, str] | None) -> Args:
        args = self._parse(text) if options is None else Args(text.strip(), options)
        if self.takes.strip("[]") in _NAMES:
            args = Args(args.text.strip("`"), args.options)
        if args.text and not self.takes:
            raise UsageError(f"`{self.name}` does not take “{args.text}”. Usage: `{self.usage}`")
        if not args.text and self._needs_text:
            raise UsageError(f"`{self.name}` needs {self.takes}. Usage: `{self.usage}`")
        return args

    @property
    def _needs_text(self) -> bool:
        return bool(self.takes) and not self.takes.startswith("[")

    def _parse(self, text: str) -> Args:
        """Takes out this verb's flags. The rest stays as typed."""
        if (alone := _FLAG.fullmatch(text.strip())) and alone[1].lower() == "help":
            raise UsageError(f"{self.help} Usage: `{self.usage}`")
        flags = [(flag, option) for flag in _FLAG.finditer(text) if (option := self._option(flag))]
        starts = [*(flag.start() for flag, _ in flags), len(text)]
        words, options = [text[: starts[0]]], {}
        for (flag, option), end in zip(flags, starts[1:], strict=True):
            # In `search --person ben offer`, the name must leave the verb its text.
            owes_text = self._needs_text and end == len(text) and not "".join(words).strip()
            value, rest = self._value(option, text[flag.end() : end], owes_text)
            options[option.name] = value.strip("`") if option.value in _NAMES else value
            words.append(rest)
        return Args(" ".join(filter(None, map(str.strip, words))), options)

    def _option(self, flag: re.Match[str]) -> Option | None:
        """A slip such as --expire is refused, where it would silently become part of the text."""
        known = {option.name: option for option in self.options}
        name = flag[1].lower().replace("_", "-")
        if name not in known and (near := get_close_matches(name, known, n=1, cutoff=0.8)):
            raise UsageError(f"`{self.name}` has no --{flag[1]}. Did you mean --{near[0]}?")
        return known.get(name)

    def _value(self, option: Option, following: str, owes_text: bool) -> tuple[str, str]:
        if not option.value:
            return "", following
        found = _QUOTED_OR_WORD.match(following)
        if found is None:
            raise UsageError(f"--{option.name} needs {option.value}. Usage: `{self.usage}`")
        if found[1] is not None:
            return found[1], following[found.end() :]
        is_date = option.value == "DATE"
        if is_date and (dated := split_leading_day(following)):
            return dated
        if (option.phrase or is_date) and not owes_text:
            return following.strip(), ""
        return found[2], following[found.end() :]
