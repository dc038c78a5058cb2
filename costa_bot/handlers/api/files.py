"""`Files`: reading a message's files, whether voice clips, canvases or plain downloads."""

import asyncio
import re
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from functools import partial

from costa_bot.engine.request import Canvas, Upload
from costa_bot.errors import CostaError
from costa_bot.formats import vtt
from costa_bot.handlers.api.dm import Json
from costa_bot.handlers.api.downloads import Downloads, name_of
from costa_bot.handlers.api.failures import SLACK_FAILURES
from costa_bot.handlers.api.names import Names
from costa_bot.handlers.api.words import mentioned_in_canvas

TRANSCRIPT_PAUSES = (0.5, 1.0, 2.0, 3.0, 4.0, 5.0, 5.0)

_NO_TRANSCRIPT = "Slack gave no transcript of the voice clip, and I cannot listen to it."
_NOT_READY = "Slack had not finished its transcript of the voice clip, and I cannot listen to it."
_OUT_OF_REACH = (
    "It is in a conversation that I am not in. Upload it here, or let me read history, "
    "which `costa setup` offers."
)


def is_clip(file: Json) -> bool:
    """By its subtype, since a clip's name and MIME type may claim any format."""
    return file.get("subtype") in ("slack_audio", "slack_video")


def is_canvas(file: Json) -> bool:
    kinds = (file.get("filetype"), file.get("mimetype"))
    return bool(
        file.get("is_huddle_canvas") or {"quip", "canvas", "application/vnd.slack-docs"} & {*kinds}
    )


@dataclass(frozen=True)
class Files:
    names: Names
    downloads: Downloads

    async def outside_the_dm(self) -> "Files":
        """For the files of a message outside the DM, which the bot may not be able to see."""
        with suppress(CostaError):
            if "files:read" in (await self.names.user.scopes() or ()):
                return replace(
                    self, downloads=replace(self.downloads, token=self.names.user.secret)
                )
        return replace(self, downloads=replace(self.downloads, if_refused=_OUT_OF_REACH))

    async def upload(self, file: Json) -> Upload:
        if not is_canvas(file):
            return self.downloads.upload(file)
        title = await self.names.plain(file.get("title") or name_of(file))
        began = file.get("huddle_date_start") or file.get("created")
        members = file.get("huddle_participant_ids") or ()
        canvas = Canvas(
            file.get("permalink") or "",
            datetime.fromtimestamp(float(began), UTC) if began else None,
            tuple([await self.names.member(each) or each for each in members]),
        )
        return Upload(title, fetch=partial(self._canvas, title, file["id"]), canvas=canvas)

    async def transcript(self, clip: Json) -> str:
        """Slack's own. Raises `CostaError` if there is none."""
        for pause in TRANSCRIPT_PAUSES:
            if _status(clip) != "processing":
                break
            await asyncio.sleep(pause)
            with suppress(*SLACK_FAILURES):
                clip = (await self.names.bot.files_info(file=clip["id"]))["file"]
        if _status(clip) != "complete":
            raise CostaError(_NOT_READY if _status(clip) == "processing" else _NO_TRANSCRIPT)
        preview = clip["transcription"].get("preview") or {}
        if (preview.get("content") or "").strip() and not preview.get("has_more"):
            return str(preview["content"]).strip()
        if not clip.get("vtt"):
            raise CostaError(_NO_TRANSCRIPT)
        name = "The voice clip's transcript"
        captions = await self.downloads.fetch(name, {"url_private": clip["vtt"]})
        cues = vtt.transcript(captions.decode("utf-8-sig", "replace"), name).cues
        # One person speaks, so "Todo: book it" has no speaker. A cue may open with a dash.
        said = (": ".join(filter(None, (cue.speaker, cue.words))) for cue in cues)
        return " ".join(re.sub(r"^- ", "", each) for each in said)

    async def _canvas(self, title: str, canvas: str) -> bytes:
        try:
            async with self.names.user.calling("canvases.getContent", "canvases:read") as client:
                found = await client.canvases_getContent(canvas_id=canvas, content_type="markdown")
        except CostaError as error:
            raise CostaError(f"The canvas {title} was not read (canvases:read). {error}") from None
        text: str = found["content"] or ""
        for written, markup in mentioned_in_canvas(text).items():
            text = text.replace(written, await self.names.plain(markup))
        return text.encode(errors="replace")


def _status(clip: Json) -> str | None:
    return (clip.get("transcription") or {}).get("status")
