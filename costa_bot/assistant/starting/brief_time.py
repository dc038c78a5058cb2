"""Choosing when the morning brief is sent. It is the owner's own edit of costa.toml."""

import secrets

from pydantic import ValidationError

from costa_bot.assistant.written import write
from costa_bot.errors import CostaError
from costa_bot.git_sync.repository import Repository
from costa_bot.root.config import Schedule
from costa_bot.root.config_edits import set_schedule
from costa_bot.root.folder import Root
from costa_bot.root.overlay import Overlay
from costa_bot.settings import Settings


def set_brief_time(settings: Settings, typed: str) -> str:
    """Commits the time to a trusted root's costa.toml, and says when the brief now comes."""
    try:
        wanted = Schedule.model_validate({"brief": typed}).brief
    except ValidationError:
        raise CostaError("That is no time of day. Write 07:30, 7:30 am or off.") from None
    root, time = Root.open(settings.costa_root), f"{wanted:%H:%M}" if wanted else "off"
    schedule = root.config.schedule or Schedule.model_validate({})
    if wanted != schedule.brief:
        set_schedule(overlay := Overlay(root), "brief", time)
        changes = overlay.changes(f"Set the morning brief to {time}")
        written = write(Repository(root.path), changes, secrets.token_hex(4), ())
        if written.obstacle:
            return " ".join(written.lines())
    if not wanted:
        return "It comes only when you ask."
    return f"It comes at {time} on {', '.join(map(str.title, schedule.days))}."
