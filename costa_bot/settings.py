"""Tokens, addresses and places. None of them ever comes from the app root."""

import hashlib
import json
import os
from contextlib import suppress
from io import StringIO
from pathlib import Path
from typing import Literal, Self
from urllib.parse import unquote

from dotenv import dotenv_values
from platformdirs import user_data_path
from pydantic import BaseModel, ConfigDict, Field, SecretStr, ValidationError, field_validator

from costa_bot.errors import CostaError
from costa_bot.redaction import Redactor

SETTINGS_FILE = "settings.env"
PROXY_SETTINGS = ("HTTPS_PROXY", "HTTP_PROXY", "ALL_PROXY", "NO_PROXY")
CALENDAR_SERVICES = ("google", "microsoft")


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
    costa_google_auth_url: str = "https://accounts.google.com/o/oauth2/auth"
    costa_google_token_url: str = "https://oauth2.googleapis.com/token"
    costa_google_api_url: str = "https://www.googleapis.com/calendar/v3"
    costa_microsoft_login_url: str = "https://login.microsoftonline.com"
    costa_microsoft_api_url: str = "https://graph.microsoft.com/v1.0"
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

    @field_validator("ssl_cert_file")
    @classmethod
    def _absolute_with_links_kept(cls, path: str) -> str:
        # `Path.expanduser` raises for an unknown `~user`, which would stop every command.
        return path and str(Path(os.path.expanduser(path)).absolute())  # noqa: PTH111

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
        secrets = {
            word.rpartition("://")[2]: name
            for name, value in held.items()
            for word in value.get_secret_value().split()
        }
        for name in PROXY_SETTINGS:
            login = self.value_of(name).split("://")[-1].rpartition("@")[0]
            password = login.partition(":")[2]
            secrets |= dict.fromkeys((login, password, unquote(password)) if password else (), name)
        return Redactor(secrets, self._sign_in_secrets)

    def sign_in_file(self, service: str) -> Path:
        """Where `costa connect` keeps a calendar's client and tokens."""
        return self.costa_home / "sign-ins" / f"{service}.json"

    def _sign_in_secrets(self) -> dict[str, str]:
        secrets = {}
        for service in CALENDAR_SERVICES:
            with suppress(OSError, ValueError, AttributeError):
                for key, value in json.loads(self.sign_in_file(service).read_bytes()).items():
                    if key.endswith(("_token", "_secret")):
                        secrets[str(value)] = f"the {service.title()} sign-in"
        return secrets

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
