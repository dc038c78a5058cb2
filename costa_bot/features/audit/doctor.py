"""`doctor`: everything that is amiss, each with its path and remedy."""

from collections.abc import Sequence
from contextlib import suppress
from typing import get_args

from costa_bot.engine.action import Action, Result
from costa_bot.engine.arguments import switch
from costa_bot.engine.findings import Finding, Level
from costa_bot.engine.links import without_links
from costa_bot.engine.transaction import Transaction
from costa_bot.errors import CostaError, UsageError
from costa_bot.root.config import CONFIG_FILE
from costa_bot.root.config_loading import BadConfigError, MissingConfigError
from costa_bot.root.markdown import as_code, escape_outside_code
from costa_bot.root.text import count

LISTED = 200
MAX_FIXES = 20


class Doctor(Action):
    """What is amiss, and how to mend it."""

    group = "Audit"
    reads_calendar = True
    logs_all_it_shows = True
    online: bool = switch("In the shell: also try Slack, the model and the feeds.")

    def run(self, work: Transaction) -> Result:
        if self.online:  # The shell does that itself, since nothing here knows Slack.
            raise UsageError("--online is for the shell. Run `costa doctor --online` there.")
        findings: list[Finding] = []
        for check in (each for feature in work.registry.features for each in feature.checks):
            try:
                findings += check(work)
            except CostaError as error:
                # Such as a missing root, which several checks meet.
                is_config = isinstance(error, BadConfigError | MissingConfigError)
                findings.append(Finding("error", CONFIG_FILE if is_config else ".", str(error)))
        with suppress(CostaError):  # With no root there is no view, and no file was read.
            work.view.judge(*(each.path for each in findings))
        return report(findings)


def report(findings: Sequence[Finding]) -> Result:
    levels = get_args(Level)
    ordered = sorted(dict.fromkeys(findings), key=lambda finding: levels.index(finding.level))
    errors, warnings = (sum(each.level == level for each in ordered) for level in levels[:2])
    headline = f"{count(errors, 'error')} and {count(warnings, 'warning')}."
    lines = "\n".join(map(_line, ordered[:LISTED]))
    if len(ordered) > LISTED:
        lines += f"\n- and {len(ordered) - LISTED:,} more, which show once these are mended"
    text = f"{headline if errors or warnings else 'All is well.'}\n\n{lines}".strip()
    return Result(
        text,
        "failed" if errors else "done",
        data=[
            {"level": each.level, "path": each.path, "message": each.message} for each in ordered
        ],
        buttons=tuple(each.fix for each in ordered if each.fix)[:MAX_FIXES],
    )


def _line(finding: Finding) -> str:
    path = as_code(without_links(finding.path))
    message = " ".join(filter(None, map(str.strip, finding.message.splitlines())))
    return f"- {finding.level}: {path}: {escape_outside_code(message)}"
