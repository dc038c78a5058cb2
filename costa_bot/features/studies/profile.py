"""The Profile agent: what it lacks, and proposing an addition to an agent's file."""

import re
from collections.abc import Mapping

from costa_bot.engine.action import Result
from costa_bot.engine.transaction import Transaction
from costa_bot.notes.prose import heading_of, prose_lines
from costa_bot.root import front_matter, layout
from costa_bot.root.markdown import literal
from costa_bot.root.starter import UNFILLED_COMMENT, starter_files
from costa_bot.root.text import appended, with_line_ends

TOPICS = ("how I give feedback", "how I decide", "how I run 1-on-1s")

_STARTER = f"{layout.AGENTS}/profile"
_QUESTION = re.compile(r"^- (.*\S)", re.MULTILINE)


def profile_file(work: Transaction, stem: str) -> str:
    """The path of a Profile file: where the owner keeps it, else where it would go."""
    agent = work.catalog.agent_named("profile")
    kept = (e.id for e in work.catalog.matching(stem) if e.role == "agent")
    return next(kept, f"{agent.folder if agent else _STARTER}/{stem}.md")


def propose(work: Transaction, additions: Mapping[str, str]) -> None:
    """Proposes adding text to the end of each file. Blocks, so call it from a thread."""
    overlay = work.overlay
    for path, more in additions.items():
        before = UNFILLED_COMMENT.sub("", overlay.read(work.view.admit(path)) or "")
        if with_line_ends(more, like=before) not in before:
            has_gap = not before or before.endswith(("\n\n", "\n\r\n"))
            overlay.write(path, appended(before, more if has_gap else f"\n{more}"))
    work.for_review.update(overlay.pending)


def what_is_missing(work: Transaction) -> Result:
    agent = work.catalog.agent_named("profile")
    own = {entry.id: entry.body for entry in work.catalog.files_of(agent)} if agent else {}
    starters = {
        profile_file(work, path.rpartition("/")[2].removesuffix(".md")): text
        for path, text in starter_files().items()
        if layout.is_under(path, _STARTER) and path.endswith(".md")
    }
    now = {path: work.view.read(path) or "" for path in (*starters, *own) if work.view.shows(path)}
    lacking = {
        path: text or starters.get(path, "") for path, text in now.items() if _is_blank(text)
    }
    known = " ".join(now.values()).casefold()
    topics = [f"`learn {topic}`" for topic in TOPICS if topic.casefold() not in known]
    first = (
        "Your Profile does not say these yet. Which can you tell me? Answer here, and I will "
        "propose the edit."
        if lacking
        else "Every file of your Profile has something in it. What else should I know about you?"
    )
    blocks = [
        first,
        *(_questions(path, text) for path, text in lacking.items()),
        "To teach me your voice, send `learn` with a few of your own messages pasted under it.",
        *([f"I can also look for a pattern in your notes: {', '.join(topics)}."] if topics else []),
    ]
    return Result("\n\n".join(blocks), data={"missing": list(lacking)})


def _is_blank(text: str) -> bool:
    """Whether it has only headings and comments, which tell the model nothing."""
    has_code = "```" in text or "~~~" in text
    return not has_code and all(heading_of(0, x) or not x.strip() for x in prose_lines(text))


def _questions(path: str, text: str) -> str:
    asked = _QUESTION.findall(front_matter.parse(text).body) or ["What belongs here?"]
    return "\n".join([f"**{literal(path)}**", *(f"- {literal(each)}" for each in asked)])
