"""`SignIn`: the owner's OAuth client and tokens for one service, in a file for them alone."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from costa_bot.errors import CostaError
from costa_bot.root import atomic
from costa_bot.settings import Settings

TITLES = {"google": "Google Calendar", "microsoft": "Microsoft Calendar"}


class SignIn(BaseModel):
    """A field whose name ends in _token or _secret is redacted. Times are seconds since 1970."""

    model_config = ConfigDict(frozen=True, defer_build=True)

    client_id: str
    client_secret: str = Field("", repr=False)
    tenant: str = ""
    refresh_token: str = Field("", repr=False)
    """Empty until the owner has signed in. Until then the client is kept for the next try."""
    access_token: str = Field("", repr=False)
    expires_at: float = 0
    signed_in_at: float = 0
    lapse: str = ""
    """Why the service no longer takes the tokens, and the remedy."""
    lapsed_at: float = 0


@dataclass(frozen=True)
class SignInFile:
    settings: Settings
    service: str

    @property
    def path(self) -> Path:
        return self.settings.sign_in_file(self.service)

    def read(self) -> SignIn | None:
        try:
            return SignIn.model_validate_json(self.path.read_bytes())
        except FileNotFoundError:
            return None
        except (OSError, ValidationError):
            raise CostaError(
                f"The sign-in to {TITLES[self.service]} cannot be read from {self.path}. "
                f"Run `costa connect {self.service}` again."
            ) from None

    @asynccontextmanager
    async def locked(self) -> AsyncIterator[None]:
        """Around each change: `serve` and shell verbs share the file, and a token may work once."""
        from filelock import AsyncFileLock

        for folder in (self.settings.costa_home, self.path.parent):
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        async with AsyncFileLock(self.path.with_name("lock"), mode=0o600):
            yield

    def write(self, sign_in: SignIn) -> None:
        # Replacing a file keeps its mode.
        with suppress(FileNotFoundError):
            self.path.chmod(0o600)
        atomic.replace(self.path, sign_in.model_dump_json(indent=2).encode(), mode=0o600)
