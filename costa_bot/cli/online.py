"""`doctor --online`: the offline findings, and what Slack, the model and the calendars say."""

import asyncio
import re

from costa_bot.assistant.costa import Costa
from costa_bot.calendars import Calendars
from costa_bot.cli.chat import CONVERSATION
from costa_bot.engine.findings import Finding
from costa_bot.engine.outcome import Outcome
from costa_bot.engine.request import Request
from costa_bot.errors import CostaError
from costa_bot.features.audit.doctor import report
from costa_bot.handlers.install import checks
from costa_bot.loop.model import Call, message
from costa_bot.root.text import count
from costa_bot.settings import Settings

_SLACK_CHECKS = (
    ("SLACK_BOT_TOKEN", checks.check_bot_token),
    ("SLACK_APP_TOKEN", checks.check_app_token),
    ("COSTA_OWNER", checks.check_owner),
    ("SLACK_USER_TOKEN", checks.check_user_token),
)


async def doctor_online(costa: Costa) -> Outcome:
    settings = costa.settings
    groups = await asyncio.gather(_slack(settings), _model(settings), _calendars(costa.settings))
    online = [finding for group in groups for finding in group]
    offline = await costa.run(Request("", CONVERSATION, "doctor", {}))
    if offline.data is None:
        return offline
    said = {finding.message for finding in online}
    others = [Finding(**each) for each in offline.data if each["message"] not in said]
    both = report([*online, *others])
    return Outcome(offline.run, both.status, both.text, data=both.data, actions=offline.actions)


async def check_model(settings: Settings) -> str:
    """A real call to each model, since only that also tries the credit and a gateway's routes."""
    from costa_bot.loop.claude import Claude

    key = settings.anthropic_api_key.get_secret_value()
    if settings.costa_provider == "anthropic" and not re.fullmatch(r"(?!xox|xapp-)[!-~]+", key):
        raise CostaError("ANTHROPIC_API_KEY is not of the right kind. Anthropic's start sk-ant-.")
    claude = Claude(settings)
    try:
        for small in (False, True):
            hello = Call((), (message("user", "Hi"),), effort="low", small=small, max_tokens=16)
            await claude.reply(hello, lambda text: None, lambda usage: None)
    finally:
        await claude.close()
    return f"{settings.costa_model} and {settings.costa_small_model} answer."


async def _slack(settings: Settings) -> list[Finding]:
    findings: list[Finding] = []
    for name, check in _SLACK_CHECKS:
        has_bot = any(each.path == "SLACK_BOT_TOKEN" and each.level == "info" for each in findings)
        # The offline checks name what is not set, and only the bot can look the owner up.
        if settings.value_of(name) and (has_bot or name != "COSTA_OWNER"):
            try:
                findings.append(Finding("info", name, await check(settings)))
            except CostaError as error:
                findings.append(Finding("error", name, str(error)))
    return findings


async def _model(settings: Settings) -> list[Finding]:
    name = "ANTHROPIC_API_KEY" if settings.costa_provider == "anthropic" else "COSTA_PROVIDER"
    if not settings.value_of(name):
        return []
    try:
        return [Finding("info", name, await check_model(settings))]
    except CostaError as error:
        return [Finding("error", name, settings.redactor().redact(str(error)))]


async def _calendars(settings: Settings) -> list[Finding]:
    calendars, name = Calendars.of(settings), "COSTA_CALENDAR_URLS"
    feeds, accounts = calendars.feeds, list(calendars.accounts().values())
    problems = await asyncio.gather(*map(calendars.fetch, (*accounts, *feeds)))
    findings = [
        Finding("error" if problem else "info", account.name, problem or "It was fetched.")
        for account, problem in zip(accounts, problems, strict=False)
    ]
    failed = [Finding("error", name, problem) for problem in problems[len(accounts) :] if problem]
    if feeds and not failed:
        findings.append(Finding("info", name, f"{count(len(feeds), 'feed')} fetched."))
    return findings + failed
