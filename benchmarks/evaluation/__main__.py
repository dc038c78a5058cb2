"""Runs the cases against the configured model, and exits with 1 if any fails."""

import argparse
import asyncio
import json
import re
import sys
import textwrap
from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from benchmarks.evaluation.case import Case
from benchmarks.evaluation.cases import CASES
from benchmarks.evaluation.evidence import Evidence, Message
from benchmarks.evaluation.facts import coverage
from benchmarks.evaluation.trial import attempt, described
from benchmarks.evaluation.world import Roots, isolated
from costa_bot import Costa
from costa_bot.engine.spending import total
from costa_bot.errors import CostaError
from costa_bot.loop.claude import Claude
from costa_bot.root.text import one_line
from costa_bot.settings import Settings
from costa_bot.state.calls import Usage

_ROW = "{:<26} {:<6} {:>5} {:>9} {:>6} {:>7}  {}"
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
    cases = [case for case in cases if case.needs or not args.facts][args.shard]
    if not cases:
        parser.error("that leaves no case to run")
    if args.list:
        for case in cases:
            print(f"{case.name:<26} {case.vault.name:<9}", " → ".join(map(described, case.steps)))
        return 0
    settings = Settings.load()
    with TemporaryDirectory(prefix="costa-eval-") as name:
        scratch = Path(name).resolve()
        if args.facts:
            return await _check_facts(cases, Roots(scratch), settings, verbose=args.verbose)
        async with Costa(settings=isolated(settings, scratch)) as costa:
            if not costa.has_model:
                print(_NO_MODEL, file=sys.stderr)
                return 2
        return await _evaluate(cases, Roots(scratch), settings, args.out, verbose=args.verbose)


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser("python -m benchmarks.evaluation", description=__doc__)
    add = parser.add_argument
    add("cases", nargs="*", metavar="CASE", help="part of a name; default: all")
    add("--list", action="store_true", help="name the cases and run nothing")
    add("--shard", type=_shard, default=slice(None), metavar="I/N", help="every Nth from the Ith")
    mode = parser.add_mutually_exclusive_group().add_argument
    mode("--facts", action="store_true", help="check the artefacts' prompts, with no model")
    mode("--out", type=Path, metavar="FILE", help="write a line of JSON for each case")
    add("-v", "--verbose", action="store_true", help="show calls and answers, or the prompts")
    return parser


def _shard(typed: str) -> slice:
    found = re.fullmatch(r"(\d+)/(\d+)", typed)
    if not found or not 1 <= int(found[1]) <= int(found[2]):
        raise argparse.ArgumentTypeError("give I/N with I from 1 to N, such as 2/4")
    return slice(int(found[1]) - 1, None, int(found[2]))


async def _check_facts(
    cases: list[Case], roots: Roots, settings: Settings, *, verbose: bool
) -> int:
    needed = missing = leaks = 0
    for case in cases:
        found = await coverage(case, roots, settings)
        faults = [f"lacks: {name}" for name in found.missing]
        faults += [f"holds “{found.leaked}”"] if found.leaked else []
        share = f"{found.needed - len(found.missing)} of {found.needed}"
        print(f"{case.name:<26} {share:<9} {'; '.join(faults)}".rstrip(), flush=True)
        if verbose:
            print(textwrap.indent(found.prompt, "    "))
        needed, missing = needed + found.needed, missing + len(found.missing)
        leaks += bool(found.leaked)
    print(f"\n{needed - missing} of {needed} facts are in the prompts, and {leaks} hold a secret.")
    return 1 if missing or leaks else 0


async def _evaluate(
    cases: list[Case], roots: Roots, settings: Settings, out: Path | None, *, verbose: bool
) -> int:
    if out:
        out.write_text("")
    print(_ROW.format("case", "result", "calls", "tokens in", "out", "seconds", "faults"))
    usages, passed, model = list[Usage](), 0, Claude(settings)
    try:
        # One at a time, so that each finds the prompt cached and a local server is not swamped.
        for case in cases:
            evidence = await attempt(case, roots, settings, model)
            faults = case.faults(evidence)
            print(_row(case, evidence, faults), flush=True)
            if verbose:
                print(textwrap.indent(_conversation(evidence), "    "), flush=True)
            if out:
                with out.open("a", encoding="utf-8") as file:
                    print(
                        json.dumps(_record(case, evidence, faults), ensure_ascii=False), file=file
                    )
            usages += evidence.usages
            passed += not faults
    finally:
        await model.close()
    print(f"\n{settings.costa_model} passed {passed} of {len(cases)}: {total(usages, {})}")
    return 0 if passed == len(cases) else 1


def _row(case: Case, evidence: Evidence, faults: list[str]) -> str:
    spend = total(evidence.usages, {})
    counts = (spend.calls, f"{spend.prompt:,}", f"{spend.output:,}", f"{evidence.seconds:.1f}")
    said = "; ".join(map(one_line, faults))
    return _ROW.format(case.name, "FAIL" if faults else "pass", *counts, said).rstrip()


def _conversation(evidence: Evidence) -> str:
    lines = []
    for turn in evidence.turns:
        lines += [f"> {turn.asked}", *turn.calls]
        for outcome in (message.outcome for message in turn.messages):
            lines += [outcome.text, *(each.text for each in outcome.drafts)]
            lines += [card.text for card in outcome.cards]
    return "\n".join(lines)


def _record(case: Case, evidence: Evidence, faults: list[str]) -> dict[str, Any]:
    turns = [
        {
            "asked": turn.asked,
            "calls": turn.calls,
            "answers": list(map(_answer, turn.messages)),
            "buttons": [button.label for button in turn.buttons],
        }
        for turn in evidence.turns
    ]
    wrote = {"changed": evidence.changed, "proposed": evidence.proposed}
    return {"case": case.name, "vault": case.vault.name, "faults": faults, "turns": turns} | wrote


def _answer(message: Message) -> dict[str, Any]:
    outcome = message.outcome
    return {
        "verb": message.verb,
        "status": outcome.status,
        "text": outcome.text,
        "drafts": [{"to": draft.to, "text": draft.text} for draft in outcome.drafts],
        "cards": [card.text for card in outcome.cards],
        "footer": outcome.footer,
    }


if __name__ == "__main__":
    try:
        sys.exit(asyncio.run(main()))
    except (CostaError, OSError) as error:
        sys.exit(str(error))
    except KeyboardInterrupt:
        sys.exit(130)
