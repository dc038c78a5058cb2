"""Taking in files, from `costa add` or the DM."""

import asyncio
import secrets
from dataclasses import dataclass, field, replace

from costa_bot.assembly.parts import Part, fence
from costa_bot.assistant.outcome import Card, Outcome
from costa_bot.assistant.request import Upload
from costa_bot.assistant.run import Run
from costa_bot.assistant.studies import digest
from costa_bot.assistant.verbs.verb import Args, Verb
from costa_bot.errors import CostaError, StoppedError, UsageError
from costa_bot.events import Step
from costa_bot.root.overlay import Overlay
from costa_bot.root.text import count, literal, one_line
from costa_bot.sources.formats.pictures import Picture, is_picture, picture
from costa_bot.sources.intake import Filed, Intake, check_kind
from costa_bot.state.conversations import Turn


@dataclass
class _Arrivals:
    overlay: Overlay
    filed: list[Filed] = field(default_factory=list)
    pictures: list[Picture] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)


async def add(run: Run, args: Args) -> Outcome:
    if not run.request.uploads:
        raise UsageError("`add` works only in the shell. In Slack, put the file in our DM.")
    return await asyncio.to_thread(_commit, run, await _receive(run, with_pictures=False))


async def upload(run: Run, args: Args) -> Outcome:
    """Files the uploads, and then treats the owner's words as any other message."""
    if not run.request.uploads:
        raise UsageError("Put a file in our DM, or run `costa add FILE`.")
    try:
        got = await _receive(run, with_pictures=True)
    except StoppedError:
        return run.outcome("Stopped. No file was added.", "stopped")
    if not (got.pictures or (args.text and got.filed)):
        got.problems += ["So I did not act on your message."] if args.text else []
        return _remembered(run, await asyncio.to_thread(_commit, run, got))
    # A run writes once, and the files must stay whatever becomes of the words.
    filing = Run(secrets.token_hex(4), run.request, run.services, run.emit)
    filed = await asyncio.to_thread(_commit, filing, got)
    run.request = replace(
        run.request,
        verb=None,
        options=None,
        uploads=(),
        added=filed.sources,
        pictures=(*got.pictures,),
    )
    answer = await _answer(run, kept=bool(got.filed))
    return replace(
        answer,
        commit=answer.commit or filed.commit,
        data=filed.data if answer.data is None else answer.data,
        cards=(
            *([Card(filed.text, filed.actions)] if filed.text else []),
            *filed.cards,
            *answer.cards,
        ),
        footer=(*filed.footer, *answer.footer),
        sources=(*filed.sources, *answer.sources),
    )


def added_part(run: Run, paths: tuple[str, ...]) -> Part:
    """Tells the model where the files went, and nothing of a private one."""
    shown = [path for path in paths if run.view.shows(path)]
    lines = [f"The owner uploaded a file, which read_file finds at: {path}" for path in shown]
    if hidden := len(paths) - len(shown):
        lines.append(f"The owner uploaded {count(hidden, 'private file')}, which you cannot read.")
    return Part(fence("record", "\n".join(lines)) if lines else "")


async def _receive(run: Run, with_pictures: bool) -> _Arrivals:
    """One bad file does not stop the others."""
    got = _Arrivals(Overlay(run.root))
    intake = Intake(got.overlay, run.asked_at.date())
    for each in run.request.uploads:
        name = one_line(each.name.encode(errors="replace").decode(), 255)
        run.emit(Step(f"Reading {name}"))
        try:
            if with_pictures and is_picture(name):
                got.pictures.append(picture(name, await _content(run, each)))
            else:
                check_kind(name)
                taking = asyncio.to_thread(intake.take, name, await _content(run, each))
                got.filed += await run.unless_stopped(taking)
        except CostaError as error:
            got.problems.append(literal(str(error)))
    return got


async def _content(run: Run, upload: Upload) -> bytes:
    if upload.data is not None:
        return upload.data
    if upload.fetch is None:
        raise CostaError(f"{upload.name} was never downloaded. Upload it again.")
    return await run.unless_stopped(upload.fetch())


def _commit(run: Run, got: _Arrivals) -> Outcome:
    run.write(got.overlay.changes())
    # In the middle of a merge, say, the files wait as a proposal.
    here = {each.path: run.root.locate(each.path).is_file() for each in got.filed}
    return run.outcome(
        "\n\n".join([*(_described(each, here[each.path]) for each in got.filed), *got.problems]),
        "failed" if got.problems else "done",
        data=[{"path": each.path} for each in got.filed],
        sources=tuple(filter(here.get, here)),
        actions=digest.offers(run, filter(here.get, here)),
    )


def _described(filed: Filed, is_here: bool) -> str:
    where = "is filed as" if filed.is_new else "is already here, as"
    where = where if is_here else "waits to be filed as"
    return literal(f"{filed.name} {where} {filed.path}. {filed.remark}".strip())


def _remembered(run: Run, outcome: Outcome) -> Outcome:
    """So that the next message can say "summarise it"."""
    if told := added_part(run, outcome.sources).text:
        turn = Turn(run.id, told, "Filed.", sources=tuple(filter(run.view.shows, outcome.sources)))
        run.store.conversations.add(run.request.conversation, turn)
    return outcome


async def _answer(run: Run, kept: bool) -> Outcome:
    """A failure is caught here, so that its outcome can still say where the files went."""
    from costa_bot.assistant.verbs.table import route  # The table imports this module.

    try:
        verb, args = route(run.request)
        return await verb.perform(run, args)
    except StoppedError:
        written = "Only the upload was written." if kept else "Nothing was written."
        return run.outcome(f"Stopped. {written}", "stopped", actions=(run.retry,))
    except CostaError as error:
        return run.failure(error)


VERBS = (Verb("upload", "File what was put in the DM.", upload, "[TEXT]", thinks=True),)
