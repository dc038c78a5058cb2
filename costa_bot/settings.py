"""Tokens, addresses and places. None of them ever comes from the app root."""

import hashlib
import os
from pathlib import Path
from typing import Self

from platformdirs import user_data_path
from pydantic import Field, SecretStr, field_validator
from pydantic_settings import BaseSettings, SettingsConfigDict

from costa_bot.errors import CostaError
from costa_bot.redaction import Redactor

SETTINGS_FILE = "settings.env"


def _home() -> Path:
    return Path(os.environ.get("COSTA_HOME") or user_data_path("costa")).expanduser()


class Settings(BaseSettings):
    """Read from the environment, else from `settings.env` in `COSTA_HOME`."""

    model_config = SettingsConfigDict(
        env_ignore_empty=True, extra="ignore", frozen=True, str_strip_whitespace=True
    )

    costa_root: Path = Path("~/costa")
    costa_home: Path = Field(default_factory=_home)
    costa_owner: str = ""
    costa_model: str = "claude-sonnet-5-6"
    costa_small_model: str = "claude-haiku-5-5"
    costa_calendar_urls: SecretStr = SecretStr("")
    slack_bot_token: SecretStr = SecretStr("")
    slack_app_token: SecretStr = SecretStr("")
    slack_user_token: SecretStr = SecretStr("")
    slack_api_url: str = "https://slack.com/api/"
    anthropic_api_key: SecretStr = SecretStr("")
    anthropic_base_url: str | None = None

    @field_validator("costa_root", "costa_home")
    @classmethod
    def _absolute(cls, path: Path) -> Path:
        return path.expanduser().resolve()

    @classmethod
    def load(cls, root: Path | str | None = None) -> Self:
        settings = cls(_env_file=_home() / SETTINGS_FILE)
        return settings.at(root) if root else settings

    def at(self, root: Path | str) -> Self:
        """The same settings for another root."""
        return self.model_copy(update={"costa_root": self._absolute(Path(root))})

    def redactor(self) -> Redactor:
        held = {name.upper(): value for name, value in self if isinstance(value, SecretStr)}
        # Less its scheme, since webcal:// and https:// are the same feed.
        return Redactor(
            {
                word.rpartition("://")[2]: name
                for name, value in held.items()
                for word in value.get_secret_value().split()
            }
        )

    def state_folder(self) -> Path:
        """This root's own folder in `COSTA_HOME`, made readable by the owner alone."""
        if self.costa_home.is_relative_to(self.costa_root):
            raise CostaError(
                f"COSTA_HOME ({self.costa_home}) is inside the root, where secrets could be "
                "committed. Set COSTA_HOME to a folder outside it."
            )
        name = hashlib.sha256(os.fsencode(self.costa_root)).hexdigest()[:16]
        folder = self.costa_home / "state" / name
        for level in (self.costa_home, folder.parent, folder):
            level.mkdir(mode=0o700, parents=True, exist_ok=True)
        return folder
