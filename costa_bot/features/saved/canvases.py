"""Filing a Slack canvas, such as a huddle's notes, as a meeting note."""

import asyncio
from collections.abc import Sequence
from dataclasses import replace

from costa_bot.cards.digest import digest_buttons
from costa_bot.engine.action import Action, Exchange, Result
from costa_bot.engine.arguments import free_text
from costa_bot.engine.plans import added_part
from costa_bot.engine.request import Canvas, Request, Upload
from costa_bot.engine.transaction import Transaction
from costa_bot.errors import CostaError
from costa_bot.formats.limits import check_size
from costa_bot.root import front_matter, layout
from costa_bot.root.markdown import escape_outside_code, literal
from costa_bot.root.overlay import numbered_names
from costa_bot.root.text import one_line, slug


def filing_verb(uploads: Sequence[Upload]) -> str:
    return "file-canvas" if any(each.canvas for each in uploads) else "upload"


class FileCanvas(Action):
    """File the canvases among the uploads. The other files and the owner's words then follow."""

    calls_model = True
    logs_all_it_shows = True
    text: str = free_text("[TEXT]")

    async def perform(self, work: Transaction) -> Result:
        filed, problems = {}, []
        for each in work.request.uploads:
            try:
                if each.canvas:
                    content = await _content(work, each)
                    path, said = await asyncio.to_thread(
                        _file, work, each.name, each.canvas, content
                    )
                    filed[path] = said
            except CostaError as error:
                problems.append(escape_outside_code(str(error)))
        others = tuple(each for each in work.request.uploads if not each.canvas)
        then = Request(self.text, quotes=work.request.quotes, uploads=others, added=tuple(filed))
        if others:
            work.start_after(replace(then, verb="upload", options={}))
        elif self.text and filed:
            work.start_after(then)
        elif self.text:
            problems.append("So I did not act on your message.")
        view = replace(work.view, pending=work.overlay.pending)
        told = added_part(view, tuple(filed)).text
        return Result(
            "\n\n".join([*filed.values(), *problems]),
            "failed" if problems else "done",
            data=[{"path": path} for path in filed],
            buttons=digest_buttons(list(filter(view.shows, filed))),
            exchange=Exchange(told, "Filed.") if told else None,
        )


async def _content(work: Transaction, upload: Upload) -> str:
    if upload.fetch is None:
        raise CostaError(f"The canvas {upload.name} was never read. Share it again.")
    data = await work.run.unless_stopped(upload.fetch())
    check_size(len(data), upload.name)
    if not data.strip():
        raise CostaError(f"The canvas {upload.name} is empty.")
    return work.services.redactor.redact(data.decode())


def _file(work: Transaction, name: str, canvas: Canvas, content: str) -> tuple[str, str]:
    """Its path, and what to say. A canvas that has changed is filed beside its earlier copy."""
    root, title = work.root, one_line(name, 120)
    day = (canvas.began or work.asked_at).astimezone(work.now.tzinfo).date()
    heading = "" if content.lstrip().startswith("# ") else f"# {literal(title)}\n\n"
    fields: dict[str, str | Sequence[str]] = {
        "date": str(day),
        "attendees": canvas.attendees,
        "source": canvas.link,
    }
    text = front_matter.compose(fields, heading + content)
    names = numbered_names(f"{root.config.folders.meetings}/{day}-{slug(title) or 'canvas'}")
    path = next(each for each in names if work.overlay.read(each) in (None, text))
    if work.overlay.read(path) is not None:
        return path, literal(f"The canvas {title} is already here, as {path}.")
    if (real := root.resolve(path)) is None or layout.steers(real):
        raise CostaError(f"The canvas {title} was not filed: {path} is not among your notes.")
    work.overlay.write(path, text)
    return path, literal(f"The canvas {title} is filed as {path}.")
