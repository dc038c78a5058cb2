"""`project`: where one project stands, from its page and from every mention."""

import asyncio
import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from datetime import date
from difflib import get_close_matches
from itertools import islice
from pathlib import PurePosixPath

from costa_bot.assembly import sections
from costa_bot.assembly.parts import Part, fence, file_part, joined, words_in
from costa_bot.assembly.prompt import Plan
from costa_bot.cards.withheld import withheld_from
from costa_bot.dates.spelling import say_day
from costa_bot.engine.action import Action, Exchange, Result
from costa_bot.engine.arguments import free_text
from costa_bot.engine.outcome import Button
from costa_bot.engine.plans import packaged_command
from costa_bot.engine.snapshot import Snapshot
from costa_bot.engine.transaction import Transaction
from costa_bot.engine.turn import converse
from costa_bot.errors import WhichError
from costa_bot.features.briefs.artefact import Artefact, Gathered
from costa_bot.features.briefs.facts import facts, say_past, task_lines
from costa_bot.features.briefs.material import in_date_order, mentions_part, search_notes
from costa_bot.features.briefs.nearby_events import named_ahead
from costa_bot.features.briefs.news import (
    DatedText,
    days_named,
    entries_of,
    in_words_of,
    newest_notes,
    quoted,
    recent_entries,
    related,
    related_part,
    say_line,
    statements,
    tasks_beside,
)
from costa_bot.features.briefs.project_pages import find_page, naming, project_pages
from costa_bot.features.briefs.task_cards import TaskCards
from costa_bot.notes.confidential import Confidences
from costa_bot.notes.dating import date_of_name
from costa_bot.notes.note import Note
from costa_bot.notes.people import load_people
from costa_bot.notes.tasks import Task
from costa_bot.notes.tasks.ledger import ledger
from costa_bot.root import front_matter
from costa_bot.root.markdown import literal
from costa_bot.root.text import fold
from costa_bot.root.view import View
from costa_bot.search.hits import Hit

PAGE_CHARS = 4_000
LINKED_NOTES = 4
LINKED_CHARS = 1_500
NEWEST = 8
NEWEST_CHARS = 12_000
NOTES_OPENED = 300
"""The newest, which are read for the name whatever a search would make of them."""
RANKED = 8
LATER_WORD = 3

_LINK = re.compile(r"\[\[([^\[\]|#]+)")


class Project(Artefact):
    """Where a project stands: status, decisions in force, owners, risks and open actions."""

    hint = "Where it stands."
    text: str = free_text("NAME")

    def gather(self, snapshot: Snapshot) -> Gathered:
        return _gather(snapshot, snapshot.view, self.text)


class RefreshProject(Action):
    """Propose the edit that brings a project's page up to its notes."""

    effect = "produce"
    calls_model = True
    text: str = free_text("NAME")

    async def perform(self, work: Transaction) -> Result:
        result = await converse(work, await asyncio.to_thread(self.plan, work))
        work.for_review.update(work.overlay.pending)
        asked = fence("data", self.text, about="the project whose page the owner had you update")
        return replace(result, exchange=Exchange(asked))

    def plan(self, work: Transaction) -> Plan:
        # The page is read in other people's preps, so nothing of a 1-on-1 may reach it.
        view = work.view.narrowed(withheld_from(work, None).reach)
        gathered, command = _gather(work, view, self.text), packaged_command(work, self.name)
        return Plan(
            self.name,
            gathered.subject,
            command,
            gathered.material,
            sections=(),
            reach=view.reach,
            access="all",
            with_actions=False,
        )


def _gather(snapshot: Snapshot, view: View, typed: str) -> Gathered:
    today, page = snapshot.today, find_page(view, typed)
    name, names = (page.name, page.names) if page else (typed, (typed,))
    is_named = naming(names)
    text = (view.read(page.path) or "") if page else ""
    linked = _linked(view, text)
    skipped = {*([page.path] if page else []), *(note.path for note in linked)}

    newest = _newest_mentions(view, is_named, skipped, today)
    skipped |= {entry.path for entry in newest if date_of_name(entry.path)}
    found = search_notes(snapshot, view, " ".join(names), skipped, None, 4 * RANKED)
    hits = [hit for hit in found if is_named(f"{hit.path} {hit.text}")][:RANKED]
    # A decision is often reversed in a note that names its subject, and not the project.
    for note in linked:
        subject = front_matter.parse(view.read(note.path) or "").body[:LINKED_CHARS]
        hits += search_notes(snapshot, view, subject, skipped, note.day, LATER_WORD)
    if not (page or newest or hits):
        near = get_close_matches(typed, [each.name for each in project_pages(view)], cutoff=0.5)
        hint = f"Did you mean {' or '.join(near)}?" if near else "Try another of its names."
        raise WhichError(f"No page or note names “{typed}”. {hint}", typed, near)

    latest_notes = quoted("The newest notes that name it", newest, NEWEST_CHARS)
    recent = recent_entries(view, (*skipped, *latest_notes.sources), today)
    bearing = related(recent, f"{text} {words_in(latest_notes)}")
    hits = [hit for hit in dict.fromkeys(hits) if not _is_in(hit, (*newest, *bearing))]

    own = [entry for entry in newest if is_named(entry.path)]
    # "The sledge cannot ship" is news of the exhibition, whose page speaks of the sledge.
    is_news = in_words_of("\n".join([text[:PAGE_CHARS], *(e.text for e in own[-1:])]), recent)
    news = {entry: _about(entry, is_named) for entry in newest}
    news |= {e: said for e in bearing if (said := list(filter(is_news, statements(e.text))))}
    news = dict(sorted(news.items()))

    items = ledger(view, today).unlogged
    homes = {entry.path for entry in own} | {page.path if page else ""}
    actions = _open_actions(items.live, homes, news, is_named)
    lines = [(entry, line) for entry in reversed(news) for line in news[entry]]
    since = {e: said for e, said in news.items() if page and e.day > (page.day or date.min)}
    material = (
        file_part(view, page.path, PAGE_CHARS) if page else Part(""),
        joined(file_part(view, note.path, LINKED_CHARS) for note in linked),
        mentions_part(in_date_order(hits)),
        latest_notes,
        related_part(bearing),
    )
    groups = {
        "On its page": map(literal, page.fields if page else ()),
        "Dates that its page lacks": _new_dates(text, since, today),
        "Latest": [
            say_line(view, entry, line, today) + ("" if entry in newest else " (does not name it)")
            for entry, line in lines[:NEWEST]
        ],
        "Open actions": task_lines(view, actions, today),
        **named_ahead(snapshot, load_people(view), joined(material), today, with_today=True),
    }
    where = f"Its page is `{page.path}`" if page else "It has no page"
    latest = f", and the latest news is of {say_past(max(news).day, today)}" if news else ""
    return Gathered(
        today,
        facts(f"{literal(name)}. {where}{latest}.", groups),
        name,
        material=material,
        sections=(sections.tasks_section,),
        task_cards=TaskCards({"Open actions": actions}),
        buttons=(Button("Update the page", "refresh-project", name),) if since else (),
        cautions=items.problems,
    )


def _linked(view: View, text: str) -> list[Note]:
    """The dated notes that the page links to, such as its decision records."""
    targets = {
        f"/{fold(PurePosixPath(each.strip()).name).removesuffix('.md')}.md"
        for each in _LINK.findall(text)
    }
    if not targets:
        return []
    held, endings = Confidences(view), tuple(targets)
    linked = (note for _, note in newest_notes(view) if fold(f"/{note.path}").endswith(endings))
    shown = (note for note in linked if view.shows(note.path) and not held.is_one_on_one(note.path))
    return list(islice(shown, LINKED_NOTES))


def _newest_mentions(
    view: View, is_named: Callable[[str], bool], skipped: set[str], today: date
) -> list[DatedText]:
    view = view.unlogged()
    recent = (note for _, note in newest_notes(view) if note.path not in skipped)
    entries = (entry for note in islice(recent, NOTES_OPENED) for entry in entries_of(view, note))
    return sorted(e for e in entries if e.day <= today and is_named(f"{e.path}\n{e.text}"))[
        -NEWEST:
    ]


def _about(entry: DatedText, is_named: Callable[[str], bool]) -> list[str]:
    """Every line of a note that is named for the project, else the lines that name it."""
    return [line for line in statements(entry.text) if is_named(entry.path) or is_named(line)]


def _is_in(hit: Hit, entries: Iterable[DatedText]) -> bool:
    """A note's first passage has its front matter, which an entry lacks."""
    passage = front_matter.parse(hit.text).body.strip()
    return bool(passage) and any(passage in entry.text for entry in entries)


def _open_actions(
    live: list[Task],
    homes: set[str],
    news: Mapping[DatedText, list[str]],
    is_named: Callable[[str], bool],
) -> list[Task]:
    """Those in its own notes, those that name it, and those written beside news of it."""
    said = defaultdict[str, str](str)
    for entry, lines in news.items():
        said[entry.path] += "".join(f"{line}\n" for line in lines)
    beside = set(tasks_beside(live, said))
    return [task for task in live if task.path in homes or is_named(task.text) or task in beside]


def _new_dates(page: str, since: Mapping[DatedText, list[str]], today: date) -> list[str]:
    """Days still to come that later notes give it. Often the first sign of a page left behind."""
    known, new = set(days_named(page, today)), dict[date, date]()
    for entry, lines in since.items():
        for line in lines:
            new |= {
                d: entry.day for d in days_named(line, entry.day) if d > today and d not in known
            }
    return [
        f"{say_day(day, today)}, in the note of {say_day(new[day], today)}" for day in sorted(new)
    ]
