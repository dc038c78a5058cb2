"""Claude through a cloud account: what each needs, and what to say when that is missing."""

import os
from dataclasses import dataclass
from importlib import import_module

from costa_bot.loop.model import ModelError
from costa_bot.settings import PROXY_SETTINGS, Settings


@dataclass(frozen=True)
class Cloud:
    title: str
    library: str
    """A module that its extra installs."""
    error: tuple[str, str]
    """The module and name of the base class of that library's errors."""
    needs: tuple[str, ...]
    """Settings, with the region first."""
    sign_in: str

    def check(self, settings: Settings) -> None:
        try:
            import_module(self.library)
        except ImportError:
            extra = f"costa-bot[{settings.costa_provider}]"
            raise ModelError(f"{self.title} needs an extra. Install {extra}.") from None
        if missing := [name for name in self.needs if not settings.value_of(name)]:
            raise ModelError(f"Set {' and '.join(missing)} to use {self.title}.")

    @property
    def credential_errors(self) -> tuple[type[Exception], ...]:
        """The SDK raises `RuntimeError` when that library finds nothing and does not complain."""
        module, name = self.error
        return getattr(import_module(module), name), RuntimeError


CLOUDS = {
    "bedrock": Cloud(
        "Amazon Bedrock",
        "boto3",
        ("botocore.exceptions", "BotoCoreError"),
        ("AWS_REGION",),
        "Set AWS_PROFILE, or AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY, in the environment.",
    ),
    "vertex": Cloud(
        "Vertex AI",
        "google.auth.transport.requests",
        ("google.auth.exceptions", "GoogleAuthError"),
        ("CLOUD_ML_REGION", "ANTHROPIC_VERTEX_PROJECT_ID"),
        "Run `gcloud auth application-default login`, or set GOOGLE_APPLICATION_CREDENTIALS.",
    ),
}


def share_proxy(settings: Settings) -> None:
    """A cloud's library fetches credentials itself, and finds a proxy only in the environment."""
    for name in PROXY_SETTINGS:
        if value := settings.value_of(name):
            os.environ.setdefault(name, value)


def check_bedrock_models(settings: Settings) -> None:
    """Refuses a bare model name. The id decides where the notes are read, so is not guessed."""
    names = ("COSTA_MODEL", "COSTA_SMALL_MODEL")
    if bare := [name for name in names if settings.value_of(name).startswith("claude-")]:
        raise ModelError(
            f"Set {' and '.join(bare)} to Amazon Bedrock's id for the model, such as "
            f"global.anthropic.{settings.value_of(bare[0])}."
        )
