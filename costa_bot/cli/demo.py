"""`make run`: the bot when Slack is set up, and otherwise a tour of a sample root."""

import sys
from datetime import UTC, datetime
from pathlib import Path

from pydantic import SecretStr

from costa_bot.assistant import new_root
from costa_bot.assistant.verbs.verb import Args
from costa_bot.cli.arguments import Invocation
from costa_bot.cli.main import execute
from costa_bot.settings import Settings

_CONNECTING = """
Slack is not connected, so that was a fictional manager's brief, from {root}.
To connect it:
  1. Create a Slack app from manifest.yml at https://api.slack.com/apps and install it.
  2. Set SLACK_BOT_TOKEN, SLACK_APP_TOKEN, COSTA_OWNER and ANTHROPIC_API_KEY.
  3. Make your own root with `{costa} init`, and run `make run` again.
docs/setup.md has each step.
"""


def demo(folder: Path) -> int:
    settings = Settings.load()
    if settings.slack_bot_token or settings.slack_app_token:
        return execute(Invocation("serve", Args()), lambda: settings)
    # The sample is dated from today, so each day has its own. None of the owner's files is used.
    today = datetime.now(UTC).astimezone().date()
    own = {"costa_home": folder.resolve() / "home", "costa_calendar_urls": SecretStr("")}
    sample = settings.at(folder / f"sample-{today}").model_copy(update=own)
    if not sample.costa_root.exists():
        new_root.init(sample, sample=True, own_repo=True)
    status = execute(Invocation("brief", Args()), lambda: sample)
    print(_CONNECTING.format(root=sample.costa_root, costa=Path(sys.executable).with_name("costa")))
    if sys.stdin.isatty() and sys.stdout.isatty():
        return execute(Invocation("chat", Args()), lambda: sample)
    return status


if __name__ == "__main__":
    raise SystemExit(demo(Path(sys.argv[1])))
