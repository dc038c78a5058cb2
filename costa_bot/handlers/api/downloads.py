"""Fetching a file that the owner handed over. The token goes to Slack and nowhere else."""

from dataclasses import dataclass, field
from functools import partial
from pathlib import PurePosixPath

import aiohttp
from yarl import URL

from costa_bot import network
from costa_bot.engine.request import Upload
from costa_bot.errors import CostaError
from costa_bot.features.files.intake import is_web_page
from costa_bot.formats import pictures
from costa_bot.formats.limits import check_size
from costa_bot.handlers.api.dm import Json
from costa_bot.settings import Settings

FILE_HOSTS = ("files.slack.com", "files-origin.slack.com", "files.slack-gov.com", "slack-files.com")
MAX_REDIRECTS = 5
TIMEOUT = aiohttp.ClientTimeout(total=180, connect=15, sock_read=30)


def name_of(file: Json) -> str:
    name: str = file.get("name") or file.get("title") or "A file"
    is_snippet = file.get("mimetype") == "text/plain" and not PurePosixPath(name).suffix
    return f"{name}.txt" if is_snippet else name


@dataclass(frozen=True)
class Downloads:
    settings: Settings = field(repr=False)
    token: str = field(repr=False)
    if_refused: str = "Give the app the files:read scope, reinstall it, and upload the file again."

    def upload(self, file: Json) -> Upload:
        """Fetches nothing yet: the run does, so a slow file holds up no other conversation."""
        name = name_of(file)
        if _needs_smaller_copy(file):
            file = {"url_private": file["thumb_1024"]}
            name = name if pictures.is_picture(name) else f"{name}.jpg"
        return Upload(name, fetch=partial(self.fetch, name, file))

    def allows(self, url: URL) -> bool:
        api = URL(self.settings.slack_api_url)
        known = [(api.scheme, api.host, api.port), *(("https", host, 443) for host in FILE_HOSTS)]
        return (url.scheme, url.host, url.port) in known and url.user is url.password is None

    async def fetch(self, name: str, file: Json) -> bytes:
        address = file.get("url_private_download") or file.get("url_private")
        if file.get("is_external") or not address:
            raise CostaError(f"{name} is not stored in Slack. Download it, and upload the copy.")
        check_size(file.get("size") or 0, name)
        try:
            data = await self._follow(URL(address), name)
        except TimeoutError:
            raise CostaError(f"{name} took too long to download. Upload it again.") from None
        except (aiohttp.ClientError, ValueError) as error:
            remedy = network.explain(error) or "Upload it again."
            raise CostaError(f"{name} could not be downloaded. {remedy}") from None
        if data is None or (is_web_page(data) and len(data) != file.get("size")):
            raise CostaError(f"Slack sent its sign-in page in place of {name}. {self.if_refused}")
        return data

    async def _follow(self, url: URL, name: str) -> bytes | None:
        """None if Slack asks for a sign-in."""
        headers = {"Authorization": f"Bearer {self.token}"}
        async with network.session(self.settings, timeout=TIMEOUT, headers=headers) as session:
            for _ in range(MAX_REDIRECTS + 1):
                if "redir" in url.query:
                    return None
                if not self.allows(url):
                    raise CostaError(
                        f"{name} was not downloaded: {url.host} is not one of Slack's file hosts."
                    )
                async with session.get(url, allow_redirects=False) as response:
                    if response.status not in (301, 302, 303, 307, 308):
                        return await _body(response, name)
                    url = url.join(URL(response.headers.get("Location", "")))
        raise CostaError(f"{name} could not be downloaded: Slack keeps redirecting it.")


async def _body(response: aiohttp.ClientResponse, name: str) -> bytes | None:
    if response.status in (401, 403):
        return None
    if response.status != 200:
        raise CostaError(f"Slack answered {response.status} for {name}. Upload it again.")
    check_size(response.content_length or 0, name)
    data = bytearray()
    async for chunk in response.content.iter_chunked(1 << 16):
        data += chunk
        check_size(len(data), name)
    return None if response.content_type == "text/html" else bytes(data)


def _needs_smaller_copy(file: Json) -> bool:
    """A phone's photo may be too large for the model, or in a format that it cannot see."""
    if not file.get("mimetype", "").startswith("image/") or "thumb_1024" not in file:
        return False
    return (
        file.get("size", 0) > pictures.MAX_BYTES
        or max(int(file.get(side) or 0) for side in ("original_w", "original_h"))
        > pictures.MAX_SIDE
        or not pictures.is_picture(file.get("name", ""))
    )
