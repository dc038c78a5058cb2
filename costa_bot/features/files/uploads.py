"""Taking in files, from `costa add` or the DM."""

import asyncio
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from costa_bot.cards.digest import digest_buttons
from costa_bot.engine.action import Action, Exchange, Result
from costa_bot.engine.arguments import free_text
from costa_bot.engine.plans import added_part
from costa_bot.engine.request import Request, Upload
from costa_bot.engine.transaction import Transaction
from costa_bot.errors import CostaError, StoppedError, UsageError
from costa_bot.events import Step
from costa_bot.features.files.intake import Filed, Intake, check_kind
from costa_bot.formats.pictures import Picture, is_picture, picture
from costa_bot.root import layout
from costa_bot.root.markdown import escape_outside_code, literal, unescaped
from costa_bot.root.text import one_line


@dataclass
class _Received:
    filed: list[Filed] = field(default_factory=list)
    pictures: list[Picture] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)


class Add(Action):
    """File transcripts, documents and calendars."""

    group = "Shell only"
    text: str = free_text("FILE...")

    async def perform(self, work: Transaction) -> Result:
        if not work.request.uploads:
            raise UsageError("`add` works only in the shell. In Slack, put the file in our DM.")
        return await asyncio.to_thread(_result, work, await _receive(work, with_pictures=False))


class FileUploads(Action, name="upload"):
    """File what was put in the DM.

    The owner's words are then a run of their own, so the files stay whatever becomes of that.
    """

    calls_model = True
    text: str = free_text("[TEXT]")

    async def perform(self, work: Transaction) -> Result:
        if not work.request.uploads:
            raise UsageError("Put a file in our DM, or run `costa add FILE`.")
        try:
            got = await _receive(work, with_pictures=True)
        except StoppedError:
            work.overlay.pending.clear()
            return Result("Stopped. No file was added.", "stopped")
        paths = tuple(each.path for each in got.filed)
        if got.pictures or (self.text and got.filed):
            quotes, pictures = work.request.quotes, tuple(got.pictures)
            work.start_after(Request(self.text, quotes=quotes, added=paths, pictures=pictures))
            return replace(await asyncio.to_thread(_result, work, got), is_preface=True)
        if self.text:
            got.problems.append("So I did not act on your message.")
        # So that the next message can say "summarise it".
        told = added_part(replace(work.view, pending=work.overlay.pending), paths).text
        exchange = Exchange(told, "Filed.") if told else None
        return replace(await asyncio.to_thread(_result, work, got), exchange=exchange)


async def _receive(work: Transaction, with_pictures: bool) -> _Received:
    """One bad file does not stop the others."""
    got = _Received()
    intake = Intake(work.overlay, work.asked_at.date())
    for each in work.request.uploads:
        name = one_line(each.name.encode(errors="replace").decode(), 255)
        work.run.emit(Step(f"Reading {name}"))
        try:
            if with_pictures and is_picture(name):
                got.pictures.append(picture(name, await _content(work, each)))
            else:
                check_kind(name)
                taking = asyncio.to_thread(intake.take, name, await _content(work, each))
                got.filed += await work.run.unless_stopped(taking)
        except CostaError as error:
            got.problems.append(escape_outside_code(str(error)))
    return got


async def _content(work: Transaction, upload: Upload) -> bytes:
    if upload.data is not None:
        return upload.data
    if upload.fetch is None:
        raise CostaError(f"{upload.name} was never downloaded. Upload it again.")
    return await work.run.unless_stopped(upload.fetch())


def _result(work: Transaction, got: _Received) -> Result:
    def said(verb: str) -> str:
        lines = (
            f"{it.name} {verb if it.is_new else 'is already here, as'} {it.path}. {it.remark}"
            for it in got.filed
        )
        return "\n\n".join([*(literal(line.strip()) for line in lines), *got.problems])

    text = said("is filed as")
    return Result(
        text,
        "failed" if got.problems else "done",
        data=[{"path": each.path} for each in got.filed],
        buttons=digest_buttons(_transcripts_among(work, got.filed)),
        # In the middle of a merge, say, the files wait as a proposal.
        if_parked=said("waits to be filed as"),
        error=unescaped(text) if got.problems else "",
    )


def _transcripts_among(work: Transaction, filed: Sequence[Filed]) -> list[str]:
    """Those that the model may read. An upload puts nothing else among the meeting notes."""
    view = replace(work.view, pending=work.overlay.pending)
    folder = work.root.config.folders.meetings
    return [
        each.path for each in filed if layout.is_under(each.path, folder) and view.shows(each.path)
    ]
