"""`doctor`: everything that is amiss, each with its path and remedy."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import asdict
from typing import get_args

from costa_bot.assistant.audit import catalog_checks, root_checks
from costa_bot.assistant.audit.findings import Finding, Level
from costa_bot.assistant.outcome import Outcome
from costa_bot.assistant.run import Run
from costa_bot.assistant.verbs.verb import Args
from costa_bot.errors import CostaError
from costa_bot.root.config import CONFIG_FILE
from costa_bot.root.text import count

LISTED = 200

_CHECKS: tuple[Callable[[Run], Iterable[Finding]], ...] = (
    root_checks.check_settings,
    root_checks.check_config,
    root_checks.check_git,
    root_checks.check_working_files,
    root_checks.check_search,
    catalog_checks.check_entries,
    catalog_checks.check_links,
    catalog_checks.check_misplaced,
    catalog_checks.check_budget,
    catalog_checks.check_agents,
)


def doctor(run: Run, args: Args) -> Outcome:
    findings: list[Finding] = []
    for check in _CHECKS:
        try:
            findings += check(run)
        except CostaError as error:
            # Such as a missing root, which several checks meet.
            where = CONFIG_FILE if str(error).startswith(CONFIG_FILE) else "."
            findings.append(Finding("error", where, str(error)))
    return report(run.id, findings)


def report(run: str, findings: Sequence[Finding]) -> Outcome:
    levels = get_args(Level)
    ordered = sorted(dict.fromkeys(findings), key=lambda finding: levels.index(finding.level))
    errors, warnings = (sum(each.level == level for each in ordered) for level in levels[:2])
    headline = f"{count(errors, 'error')} and {count(warnings, 'warning')}."
    lines = "\n".join(f"- {each.level}: `{each.path}`: {each.message}" for each in ordered[:LISTED])
    if len(ordered) > LISTED:
        lines += f"\n- and {len(ordered) - LISTED:,} more, which `costa doctor --json` lists"
    text = f"{headline if errors or warnings else 'All is well.'}\n\n{lines}".strip()
    return Outcome(
        run,
        "failed" if errors else "done",
        text,
        data=list(map(asdict, ordered)),
        sources=tuple(dict.fromkeys(each.path for each in ordered)),
    )
