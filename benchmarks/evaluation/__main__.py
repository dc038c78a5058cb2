"""Runs the cases against the configured model, and exits with 1 if any fails."""

import argparse
import asyncio
import sys
import textwrap
from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.evaluation import world
from benchmarks.evaluation.cases import CASES
from benchmarks.evaluation.trial import Case, Evidence, attempt, isolated
from costa_bot import Costa
from costa_bot.engine.spending import total
from costa_bot.errors import CostaError
from costa_bot.root.text import one_line
from costa_bot.settings import Settings

_ROW = "{:<20} {:<6} {:>5} {:>9} {:>6} {:>7}  {}"
_NO_MODEL = (
    "No model is configured, so nothing was evaluated. Set ANTHROPIC_API_KEY, and "
    "ANTHROPIC_BASE_URL for a gateway or a local model. See docs/models.md."
)


async def main(argv: Sequence[str] | None = None) -> int:
    parser = _parser()
    args = parser.parse_args(argv)
    for word in args.cases:
        if not any(word in case.name for case in CASES):
            parser.error(f"no case has {word} in its name; --list shows them")
    cases = [case for case in CASES if any(word in case.name for word in args.cases or [""])]
    if args.list:
        for case in cases:
            print(f"{case.name:<20} {case.request.text}")
        return 0
    settings = Settings.load()
    with TemporaryDirectory(prefix="costa-eval-") as name:
        scratch = Path(name).resolve()
        async with Costa(settings=isolated(settings, scratch)) as costa:
            if not costa.has_model:
                print(_NO_MODEL, file=sys.stderr)
                return 2
        return await _evaluate(cases, scratch, settings, verbose=args.verbose)


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser("python -m benchmarks.evaluation", description=__doc__)
    parser.add_argument("cases", nargs="*", metavar="CASE", help="part of a name; default: all")
    parser.add_argument("--list", action="store_true", help="name the cases and run nothing")
    parser.add_argument("-v", "--verbose", action="store_true", help="show tool calls and answers")
    return parser


async def _evaluate(cases: list[Case], scratch: Path, settings: Settings, *, verbose: bool) -> int:
    original = world.make(scratch / "sample")
    print(_ROW.format("case", "result", "calls", "tokens in", "out", "seconds", "faults"))
    usages, passed = [], 0
    # One at a time, so that each finds the prompt cached and a local server is not swamped.
    for case in cases:
        evidence = await attempt(case, original, scratch / case.name, settings)
        faults = case.faults(evidence)
        print(_row(case, evidence, faults), flush=True)
        if verbose:
            print(textwrap.indent("\n".join([*evidence.calls, evidence.words]), "    "), flush=True)
        usages += evidence.usages
        passed += not faults
    print(f"\n{settings.costa_model} passed {passed} of {len(cases)}: {total(usages, {})}")
    return 0 if passed == len(cases) else 1


def _row(case: Case, evidence: Evidence, faults: list[str]) -> str:
    spend = total(evidence.usages, {})
    counts = (spend.calls, f"{spend.prompt:,}", f"{spend.output:,}", f"{evidence.seconds:.1f}")
    said = "; ".join(map(one_line, faults))
    return _ROW.format(case.name, "FAIL" if faults else "pass", *counts, said).rstrip()


if __name__ == "__main__":
    try:
        sys.exit(asyncio.run(main()))
    except CostaError as error:
        sys.exit(str(error))
    except KeyboardInterrupt:
        sys.exit(130)
