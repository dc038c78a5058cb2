"""The command line, read by the verb table."""

import argparse
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NoReturn

from costa_bot.assistant.verbs.table import GROUPS, VERBS
from costa_bot.assistant.verbs.verb import Args, Verb
from costa_bot.errors import UsageError

_USAGE = "costa [--root PATH] [--json] VERB ..."


@dataclass(frozen=True)
class Invocation:
    verb: str
    args: Args
    words: Sequence[str] = ()
    """The free text as the shell split it, for verbs that take paths."""
    root: str | None = None
    as_json: bool = False


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        """So that it is reported like any other wrong usage, with `--json` too."""
        raise UsageError(f"{message[:1].upper()}{message[1:]}. Usage: `{self.usage}`")


def parse(argv: Sequence[str]) -> Invocation:
    """Exits after help or the version."""
    common, rest = _common().parse_known_args(argv)
    if not rest or rest[0].startswith("-"):
        top = _top()
        top.parse_args(rest)
        top.print_help()
        top.exit()
    name, *rest = rest
    # The owner's commands and skills take all their arguments as text.
    if (verb := VERBS.get(name.lower())) is None:
        return Invocation(name, Args(" ".join(rest)), rest, common.root, common.json)
    if verb.name == "preview" and not {"-h", "--help"} & set(rest):
        # Its text may be another verb, with that verb's flags.
        words = [word for word in rest if word != "--full"]
        args = Args(" ".join(words), {"full": ""} if "--full" in rest else {})
        return Invocation(verb.name, args, words, common.root, common.json)
    flags, literal = (
        (rest[: rest.index("--")], rest[rest.index("--") + 1 :]) if "--" in rest else (rest, [])
    )
    given = vars(_parser(verb).parse_intermixed_args(flags))
    words = [*given.pop("words"), *literal]
    options = {key: value for key, value in given.items() if value is not None}
    return Invocation(verb.name, Args(" ".join(words), options), words, common.root, common.json)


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
        "\n".join([f"{title}:", *(f"  {f'{v.name} {v.takes}':<22} {v.help}" for v in verbs)])
        for title, verbs in GROUPS.items()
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


def _parser(verb: Verb) -> argparse.ArgumentParser:
    parser = _Parser(
        prog=f"costa {verb.name}",
        usage=f"costa {verb.usage}",
        description=verb.help,
        allow_abbrev=False,
    )
    parser.add_argument("words", nargs="*", help=argparse.SUPPRESS)
    for option in verb.options:
        flag, name = f"--{option.name}", option.name
        if option.value:
            parser.add_argument(flag, dest=name, metavar=option.value, help=option.help)
        else:
            parser.add_argument(flag, dest=name, action="store_const", const="", help=option.help)
    return parser
