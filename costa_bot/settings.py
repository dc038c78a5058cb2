"""Tokens, addresses and places. None of them ever comes from the app root."""

import hashlib
import os
from io import StringIO
from pathlib import Path
from typing import Literal, Self

from dotenv import dotenv_values
from platformdirs import user_data_path
from pydantic import BaseModel, ConfigDict, Field, SecretStr, ValidationError, field_validator

from costa_bot.errors import CostaError
from costa_bot.redaction import Redactor

SETTINGS_FILE = "settings.env"


def _home() -> Path:
    return full_path(os.environ.get("COSTA_HOME", "").strip() or user_data_path("costa"))


def full_path(path: Path | str) -> Path:
    try:
        return Path(path).expanduser().resolve()
    except (RuntimeError, ValueError):
        raise CostaError(f"{path} leads nowhere. Give its full path.") from None


def stored_text(home: Path) -> str:
    file = home / SETTINGS_FILE
    try:
        return file.read_text("utf-8-sig")
    except FileNotFoundError:
        return ""
    except UnicodeDecodeError:
        raise CostaError(f"{file} is not UTF-8 text. Save it as UTF-8.") from None


class Settings(BaseModel):
    model_config = ConfigDict(frozen=True, str_strip_whitespace=True, defer_build=True)

    costa_root: Path = Field(Path("~/costa"), validate_default=True)
    costa_home: Path = Field(default_factory=_home)
    costa_owner: str = ""
    costa_model: str = "claude-sonnet-5-6"
    costa_small_model: str = "claude-haiku-5-5"
    costa_model_timeout: float = Field(120, gt=0, allow_inf_nan=False)
    costa_calendar_urls: SecretStr = SecretStr("")
    slack_bot_token: SecretStr = SecretStr("")
    slack_app_token: SecretStr = SecretStr("")
    slack_user_token: SecretStr = SecretStr("")
    slack_api_url: str = "https://slack.com/api/"
    anthropic_api_key: SecretStr = SecretStr("")
    anthropic_base_url: str | None = None
    anthropic_workspace_id: str = ""
    costa_provider: Literal["anthropic", "bedrock", "vertex"] = "anthropic"
    aws_region: str = ""
    cloud_ml_region: str = ""
    anthropic_vertex_project_id: str = ""
    # A proxy's address may hold a password.
    https_proxy: str = Field("", repr=False)
    http_proxy: str = Field("", repr=False)
    all_proxy: str = Field("", repr=False)
    no_proxy: str = ""
    ssl_cert_file: str = ""
    ssl_cert_dir: str = ""

    @field_validator("costa_provider", mode="before")
    @classmethod
    def _in_any_case(cls, name: str) -> str:
        return name.strip().lower()

    @field_validator("costa_root", "costa_home")
    @classmethod
    def _absolute(cls, path: Path) -> Path:
        return full_path(path)

    @classmethod
    def load(cls, root: Path | str | None = None) -> Self:
        """From the environment, else from `settings.env` in `COSTA_HOME`."""
        home = _home()
        stored = dotenv_values(stream=StringIO(stored_text(home)), interpolate=False)
        given = (*stored.items(), *os.environ.items())
        values = {name.lower(): value for name, value in given if value}
        try:
            settings = cls.model_validate({**values, "costa_home": home})
        except ValidationError as error:
            fault = error.errors()[0]
            raise CostaError(f"Correct {str(fault['loc'][0]).upper()}. {fault['msg']}.") from None
        return settings.at(root) if root else settings

    def at(self, root: Path | str) -> Self:
        """The same settings for another root."""
        return self.model_copy(update={"costa_root": full_path(root)})

    @property
    def feeds(self) -> list[str]:
        return self.costa_calendar_urls.get_secret_value().split()

    def value_of(self, name: str) -> str:
        """By its variable's name, and in the clear."""
        value = getattr(self, name.lower()) or ""
        return value.get_secret_value() if isinstance(value, SecretStr) else str(value)

    def having(self, name: str, value: str) -> Self:
        """The same settings, with one variable changed."""
        return type(self)(**{**dict(self), name.lower(): value})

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
