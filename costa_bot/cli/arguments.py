"""The command line: its own two options, the verb, and the words that the verb will parse."""

import argparse
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import takewhile
from typing import NoReturn

from costa_bot.assistant.registry import REGISTRY
from costa_bot.engine.arguments import Signature
from costa_bot.errors import UsageError

_USAGE = "costa [--root PATH] [--json] VERB ..."


@dataclass(frozen=True)
class Invocation:
    verb: str
    words: Sequence[str] = ()
    """All that follows the verb, flags too, as the shell split it."""
    root: str | None = None
    as_json: bool = False

    @property
    def asks_for_help(self) -> bool:
        flags = takewhile(lambda word: word != "--", self.words)
        return not {"-h", "--help"}.isdisjoint(flags)


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        """So that it is reported like any other wrong usage, with `--json` too."""
        raise UsageError(f"{message[:1].upper()}{message[1:]}. Usage: `{self.usage}`")


def parse(argv: Sequence[str]) -> Invocation:
    """The verb and its words. With no verb, it prints the help or the version and exits."""
    common, rest = _common().parse_known_args(argv)
    if not rest or rest[0].startswith("-"):
        top = _top()
        top.parse_args(rest)
        top.print_help()
        top.exit()
    name, *rest = rest
    return Invocation(name.lower(), rest, common.root, common.json)


def _common() -> argparse.ArgumentParser:
    parser = _Parser(prog="costa", usage=_USAGE, add_help=False, allow_abbrev=False)
    parser.add_argument(
        "--root", metavar="PATH", help="the app root (default: COSTA_ROOT, or ~/costa)"
    )
    parser.add_argument(
        "--json", action="store_true", help="print one line of JSON for each outcome"
    )
    return parser


def _top() -> argparse.ArgumentParser:
    from importlib.metadata import version

    groups = (
        "\n".join([f"{title}:", *(f"  {v.short_usage:<22} {v.help}" for v in verbs)])
        for title, actions in REGISTRY.groups.items()
        for verbs in [[action.signature() for action in actions]]
    )
    parser = _Parser(
        prog="costa",
        usage=_USAGE,
        description="A chief of staff that works from your folder of markdown.",
        epilog="\n\n".join(groups),
        parents=[_common()],
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("--version", action="version", version=f"costa {version('costa-bot')}")
    return parser


def flags_help(verb: Signature) -> str:
    flags = "\n".join(f"  {each.usage:<22} {each.help}" for each in verb.typed_flags)
    return f"usage: costa {verb.usage}\n\n{verb.help}\n\n{flags}".rstrip()
