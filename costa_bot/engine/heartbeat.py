"""Whether `costa serve` is running, without which nothing happens by the clock."""

import time
from pathlib import Path

from costa_bot.settings import Settings

# `serve` touches its file every 20 seconds while it is connected.
SILENT_SECONDS = 90


def heartbeat_file(settings: Settings) -> Path:
    return settings.state_folder() / "alive"


def seconds_since_heartbeat(settings: Settings) -> float:
    """Raises `FileNotFoundError` if there is no heartbeat."""
    return time.time() - heartbeat_file(settings).stat().st_mtime


def not_serving_warning(settings: Settings, consequence: str = "nothing will ring") -> str:
    """A warning that `serve` is not running, or nothing while `serve` is connected."""
    try:
        silence = seconds_since_heartbeat(settings)
    except OSError:
        silence = float("inf")
    warning = f"`costa serve` is not running, so {consequence} until it is."
    return warning if silence > SILENT_SECONDS else ""
