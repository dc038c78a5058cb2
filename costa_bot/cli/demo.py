"""`make run`: the bot when Slack is set up, and otherwise a tour of a sample root."""

import sys
from datetime import UTC, datetime
from pathlib import Path

from pydantic import SecretStr

from costa_bot.cli.arguments import Invocation
from costa_bot.cli.hints import Hints
from costa_bot.cli.main import execute
from costa_bot.errors import CostaError
from costa_bot.features.starting import new_root
from costa_bot.settings import Settings

_CONNECTING = """
Slack is not connected, so that was a fictional manager's brief, from {root}.
In a terminal, `make run` goes on to a chat with that sample, where the !verbs work.

To use your own notes and Slack, run `{costa} setup`, then `make run` again.
It makes the app from manifest.yml, and asks for SLACK_BOT_TOKEN and the rest. See docs/setup.md.
"""


def demo(folder: Path) -> int:
    settings = Settings.load()
    if settings.slack_bot_token or settings.slack_app_token:
        return execute(Invocation("serve"), lambda: settings)
    # The sample is dated from today, so each day has its own. None of the owner's files is used.
    today = datetime.now(UTC).astimezone().date()
    own = {"costa_home": folder.resolve() / "home", "costa_calendar_urls": SecretStr("")}
    sample = settings.at(folder / f"sample-{today}").model_copy(update=own)
    if new_root.is_unused(sample.costa_root):
        made = new_root.init(sample, sample=True, own_repo=True)
        if made.status != "done":
            raise CostaError("\n".join(made.footer))
    # If the model fails, the brief gives the facts and the reason, and the tour goes on.
    # A hint of `costa VERB` would act on the owner's own root.
    execute(Invocation("brief"), lambda: sample, Hints(in_chat=True))
    print(_CONNECTING.format(root=sample.costa_root, costa=Path(sys.executable).with_name("costa")))
    if sys.stdin.isatty() and sys.stdout.isatty():
        return execute(Invocation("chat"), lambda: sample)
    return 0


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit("Name a folder for the sample: python -m costa_bot.cli.demo FOLDER")
    try:
        sys.exit(demo(Path(sys.argv[1])))
    except (CostaError, OSError) as error:
        sys.exit(str(error))
