"""An action's typed arguments, and the one parser for a message and a command line."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from datetime import date
from difflib import get_close_matches
from functools import cache
from inspect import cleandoc
from itertools import takewhile
from typing import Annotated, Any, ClassVar, Self, cast

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, ValidationError, ValidationInfo

from costa_bot.dates.phrases import day_from, last_day_from, past_day_from, split_leading_day
from costa_bot.errors import UsageError
from costa_bot.root.text import one_line

# A phone turns "--" into a dash.
_FLAG = re.compile(r"(?:--|[—–])([A-Za-z][\w-]*)(?:=(.*)|\s*)", re.DOTALL)
_SHELL_OPTION = re.compile(r"--?[A-Za-z]\S*\s*")
_QUOTED = re.compile(r'\s*["“]([^"“”]*)["”]')
# COSTA shows ids as code, and Slack keeps that style when one is copied and pasted.
_PASTED_AS_CODE = ("ID", "RUN", "SHA", "KIND", "VERB")


class MisuseError(UsageError):
    """A fault in a verb's arguments, followed by how to type them."""

    def __init__(self, fault: str, usage: str) -> None:
        super().__init__(f"{fault} Usage: {usage}")
        self.fault = fault


@dataclass(frozen=True)
class Flag:
    name: str
    takes: str = ""
    """Such as `PERSON`. A switch takes nothing, and a `DATE` as many words as make one."""
    help: str = ""
    """A flag with none cannot be typed: a button, a form or a tool fills it in."""
    phrase: bool = False
    """In a message, an unquoted value runs on to the next flag, as a note or a name does."""
    owners: bool = False
    """The model may not pass it."""

    @property
    def usage(self) -> str:
        return f"--{self.name} {self.takes}".strip()


def free_text(takes: str) -> Any:
    """The `text` field: the free text, such as `PERSON`. In square brackets it is optional."""
    return _field("", takes=takes)


def flag(takes: str, help: str = "", default: object = None, **how: bool) -> Any:
    return _field(default, takes=takes, help=help, **how)


def switch(help: str = "", **how: bool) -> Any:
    return _field(False, help=help, **how)


def _field(default: object, **spec: Any) -> Any:
    return Field(default, json_schema_extra=spec)


def _day(read: Callable[[str, date], date]) -> BeforeValidator:
    def validate(typed: object, info: ValidationInfo) -> object:
        return read(typed, info.context()) if isinstance(typed, str) and info.context else typed

    return BeforeValidator(validate)


Day = Annotated[date, _day(day_from)]
"""A weekday's name means the coming one."""
PastDay = Annotated[date, _day(past_day_from)]
"""A weekday's name means the last one, and a month's its first day."""
LastDay = Annotated[date, _day(last_day_from)]
"""As `PastDay`, but a month's name means its end."""


@dataclass(frozen=True)
class Signature:
    name: str
    help: str
    takes: str
    flags: tuple[Flag, ...]
    wraps_a_verb: bool = False
    prefix: str = ""
    """What is typed before the name."""
    examples: tuple[str, ...] = ()

    @property
    def typed_flags(self) -> list[Flag]:
        return [each for each in self.flags if each.help]

    @property
    def model_flags(self) -> list[Flag]:
        return [each for each in self.typed_flags if not each.owners]

    @property
    def short_usage(self) -> str:
        return f"{self.name} {self.takes}".strip()

    @property
    def usage(self) -> str:
        return " ".join((self.short_usage, *(f"[{each.usage}]" for each in self.typed_flags)))

    @property
    def needs_text(self) -> bool:
        return bool(self.takes) and not self.takes.startswith("[")

    def misuse(self, fault: str) -> MisuseError:
        """An error with the usage. It omits the flags, as the owner may be on a phone."""
        more = f". `help {self.name}` has the options." if self.typed_flags else ""
        return MisuseError(fault, f"`{self.prefix}{self.short_usage}`{more}")

    def _flag_misuse(self, fault: str) -> MisuseError:
        return MisuseError(fault, f"`{self.prefix}{self.usage}`")

    def split(self, typed: str | Sequence[str]) -> tuple[list[str], dict[str, str]]:
        """The pieces of free text, as typed, and the flags. A list is a shell's words."""
        in_shell = not isinstance(typed, str)
        left = re.findall(r"\S+\s*", typed) if isinstance(typed, str) else list(typed)
        as_text: list[str] = []
        if in_shell and "--" in left:
            left, as_text = left[: left.index("--")], left[left.index("--") + 1 :]
        alone = None if in_shell or len(left) != 1 else _FLAG.fullmatch(left[0])
        if alone and alone[1].lower() == "help":
            raise self._flag_misuse(self.help)
        flags = [(at, f) for at, word in enumerate(left) if (f := self._flag(word, in_shell))]
        starts = [*(at for at, _ in flags), len(left)]
        text, options = _pieces(left[: starts[0]], in_shell), {}
        for (at, found), end in zip(flags, starts[1:], strict=True):
            _, has_inline, inline = left[at].partition("=")
            following = [inline] * bool(has_inline) + left[at + 1 : end]
            # In `search --person ben offer`, the name must leave the verb its text.
            must_leave_text = self.needs_text and end == len(left) and not text
            value, rest = self._value(found, following, in_shell, must_leave_text)
            options[found.name] = value.strip("`") if found.takes in _PASTED_AS_CODE else value
            text += _pieces(rest, in_shell)
        return [*text, *as_text], options

    def _flag(self, word: str, in_shell: bool) -> Flag | None:
        """The flag that a word is, if any. A slip such as --expire is refused, and is not text."""
        known = {each.name: each for each in self.typed_flags}
        if found := _FLAG.fullmatch(word):
            name = found[1].lower().replace("_", "-")
            if name in known:
                return known[name]
            near = get_close_matches(name, known, n=1, cutoff=0.8)
            if near and not (in_shell and self.wraps_a_verb):
                raise UsageError(f"`{self.name}` has no --{found[1]}. Did you mean --{near[0]}?")
        if in_shell and not self.wraps_a_verb and _SHELL_OPTION.fullmatch(word):
            fault = f"`{self.name}` has no {word}. Put `--` before text with a dash."
            raise self._flag_misuse(fault)
        return None

    def _value(
        self, found: Flag, following: list[str], in_shell: bool, must_leave_text: bool
    ) -> tuple[str, list[str]]:
        """A flag's value, from the words that follow it, and the words that are left as text."""
        if not found.takes:
            return "", following
        said = (" " if in_shell else "").join(following)
        if not following or not (in_shell or said.strip()):
            raise self._flag_misuse(f"--{found.name} needs {found.takes}.")
        if not in_shell and (quoted := _QUOTED.match(said)):
            return quoted[1], [said[quoted.end() :]]
        is_date = found.takes == "DATE"
        if is_date and in_shell and (size := _words_of_a_day(following, must_leave_text)):
            return " ".join(following[:size]), following[size:]
        if is_date and not in_shell and (dated := split_leading_day(said)):
            return dated[0], [dated[1]]
        # A shell has quotes for a value of several words.
        if (is_date or (found.phrase and not in_shell)) and not must_leave_text:
            return said.strip(), []
        first, *rest = following if in_shell else re.findall(r"\S+\s*", said)
        return first.strip(), rest


def _words_of_a_day(words: list[str], must_leave_text: bool) -> int:
    """How many of a shell's first words name a day. One in quotes is all of it, or none of it."""
    if " " in words[0].strip():
        return 1
    bare = list(takewhile(lambda word: " " not in word.strip(), words))
    dated = split_leading_day(" ".join(bare))
    size = len(dated[0].split()) if dated else 0
    # In `search --since Friday morning`, the last word is the verb's.
    shorter = (
        split_leading_day(" ".join(bare[:-1])) if must_leave_text and size == len(words) else None
    )
    return len(shorter[0].split()) if shorter else size


def _pieces(typed: list[str], in_shell: bool) -> list[str]:
    return [each for each in (typed if in_shell else ["".join(typed).strip()]) if each.strip()]


class Arguments(BaseModel):
    model_config = ConfigDict(frozen=True, defer_build=True)

    name: ClassVar[str]
    """By default, the class's name in lower case with hyphens."""
    wraps_a_verb: ClassVar[bool] = False
    """Its text may be another verb with that verb's flags, so an unknown flag is text."""
    examples: ClassVar[tuple[str, ...]] = ()
    """What may be typed after its name. `help` shows them, to the owner and to the model."""
    text: str = free_text("")

    def __init_subclass__(cls, name: str = "") -> None:
        cls.name = name or re.sub(r"(?<=.)(?=[A-Z])", "-", cls.__name__).lower()

    @classmethod
    def signature(cls) -> Signature:
        return _signature(cls)

    @classmethod
    def bind(cls, text: str, options: Mapping[str, str] | None, today: Callable[[], date]) -> Self:
        """The arguments, checked. With no `options`, the flags are looked for in the text."""
        signature = cls.signature()
        if options is None:
            pieces, options = signature.split(text)
            text = " ".join(pieces)
        text = text.strip().strip("`" if signature.takes.strip("[]") in _PASTED_AS_CODE else "")
        if text and not signature.takes:
            raise signature.misuse(f"`{cls.name}` does not take “{text}”.")
        if not text and signature.needs_text:
            raise signature.misuse(f"`{cls.name}` needs {signature.takes}.")
        given = {
            _attribute(cls, each): options[each.name] if each.takes else True
            for each in signature.flags
            if each.name in options
        }
        try:
            return cls.model_validate({**given, "text": text}, context=today)
        except ValidationError as error:
            fault = error.errors()[0]
            name, typed = _flag_name(str(fault["loc"][0])), one_line(str(fault["input"]))
            wanted = fault["msg"].replace("Input should be", "Give").removeprefix("Value error, ")
            if fault["type"] == "literal_error":
                wanted = "Use one of " + ", ".join(re.findall(r"'(\w+)'", wanted))
            raise UsageError(f"--{name} {typed} will not do. {wanted}.") from None

    @property
    def options(self) -> dict[str, str]:
        """The flags that were given, as a button holds them."""
        given = ((name, getattr(self, name)) for name in sorted(self.model_fields_set - {"text"}))
        return {_flag_name(name): "" if value is True else str(value) for name, value in given}


@cache
def _signature(kind: type[Arguments]) -> Signature:
    specs = {name: cast(Any, each.json_schema_extra) for name, each in kind.model_fields.items()}
    takes = specs.pop("text")["takes"]
    flags = tuple(Flag(_flag_name(name), **spec) for name, spec in specs.items())
    help = " ".join(cleandoc(kind.__doc__ or "").partition("\n\n")[0].split())
    return Signature(kind.name, help, takes, flags, kind.wraps_a_verb, examples=kind.examples)


def _flag_name(attribute: str) -> str:
    """A trailing underscore frees a name such as `for` or `date`."""
    return attribute.rstrip("_").replace("_", "-")


def _attribute(kind: type[Arguments], found: Flag) -> str:
    return next(
        name for name in kind.model_fields if name != "text" and _flag_name(name) == found.name
    )
