"""`Entry`: one file that steers the model. Its place sets defaults; its front matter overrides."""

import re
from dataclasses import dataclass
from datetime import date
from functools import cached_property
from typing import Literal, TypeVar, get_args

from costa_bot.dates.spelling import date_in
from costa_bot.errors import CostaError
from costa_bot.notes.prose import heading_titles
from costa_bot.root import front_matter
from costa_bot.root.globs import matcher
from costa_bot.root.layout import Delivery, Place, Role, is_under
from costa_bot.root.starter import is_unfilled
from costa_bot.root.text import one_line

Scope = Literal["root", "personal", "packaged"]
Priority = Literal["critical", "high", "normal", "low"]
PRIORITIES: tuple[Priority, ...] = get_args(Priority)
DELIVERIES: tuple[Delivery, ...] = get_args(Delivery)
CALLABLE_NAME = r"\w[\w.:-]*"

# The first paragraph that is no heading, quote, table, code or HTML.
_PROSE = re.compile(r"^(?![#>|`<]|---)[ \t]*(\S.*(?:\n(?![#>|`<-]).+)*)", re.MULTILINE)

# Lines between two rules at the top, which were probably meant as front matter.
_RULED = re.compile(r"---\n\S.*(?:\n.+)*?\n---$", re.MULTILINE)
_CLOSERS = {'"': '"', "[": "]"}

Word = TypeVar("Word", bound=str)


@dataclass(frozen=True)
class Problem:
    path: str
    message: str
    """What is wrong, and the remedy."""


@dataclass(frozen=True)
class Entry:
    id: str
    """Its path. Personal ones start with `~/.agents/` and packaged ones with `builtin/`."""
    scope: Scope
    role: Role
    name: str
    page: front_matter.Page
    delivery: Delivery
    priority: Priority
    enabled: bool
    expires: date | None
    review_by: date | None
    globs: tuple[str, ...]

    @property
    def body(self) -> str:
        return self.page.body

    @cached_property
    def size(self) -> int:
        return len(self.body.encode())

    @cached_property
    def is_unfilled(self) -> bool:
        return is_unfilled(self.body)

    @property
    def kind(self) -> str:
        """Such as `decision` for a note or `runbook` for a reference, else the role."""
        return self.page.text("kind").casefold() or self.role

    @cached_property
    def description(self) -> str:
        said = self.page.text("description") or self.page.text("summary")
        return one_line(said[1:] if _is_left_open(said) else said, 400)

    @property
    def title(self) -> str:
        headings = heading_titles(self.body)
        return one_line(self.page.text("title") or (headings[0] if headings else self.name), 80)

    @property
    def summary(self) -> str:
        """What the file covers, in the owner's words if there are any."""
        if self.description:
            return self.description
        if self.role == "agent" and (headings := heading_titles(self.body)):
            return one_line("; ".join(headings), 120)
        prose = _PROSE.search(self.body)
        return one_line(prose[1], 120) if prose else ""

    @cached_property
    def superseded_by(self) -> str:
        return self.page.text("superseded_by")

    @property
    def needs(self) -> tuple[str, ...]:
        return self.page.items("needs")

    @property
    def owner_may_invoke(self) -> bool:
        return self.role in ("skill", "command") and self.page.flag("user_invocable") is not False

    @property
    def model_may_invoke(self) -> bool:
        barred = self.page.flag("disable-model-invocation")
        return self.role == "skill" and bool(self.description) and not barred

    def covers(self, path: str) -> bool:
        """Whether a scoped entry applies to a file or folder."""
        if not self.globs:
            return is_under(f"{path}/", self.id.rpartition("/")[0])
        # Compiled here and not on loading, which it would slow by half. `doctor` names bad ones.
        try:
            return matcher(self.globs)(path)
        except CostaError:
            return False


def parse_entry(id: str, scope: Scope, place: Place, text: str) -> tuple[Entry, list[Problem]]:
    """The entry, and its faults. A value that makes no sense gives way to the place's default."""
    page = front_matter.parse(text)
    faults = []
    if not page.fields and front_matter.is_unclosed(text):
        faults.append(
            f"Its front matter never ends, or is over {front_matter.MAX_CHARS >> 10} KiB, so it is "
            "read as text. Close it with ---, or shorten it."
        )
    elif not page.fields and _RULED.match(page.body):
        faults.append("Its front matter is read as text. Write each line as `key: value`.")
    for key in ("description", "globs", "needs", "arguments"):
        if _is_left_open(page.fields.get(key, "").strip()):
            faults.append(f"`{key}` opens a quote or bracket and never closes it. Close it.")

    def value(key: str) -> str:
        # Most keys are absent, and this finds that out several times sooner than `text`.
        return page.text(key) if key.replace("_", "").lower() in page.fields else ""

    def one_of(key: str, allowed: tuple[Word, ...], default: Word) -> Word:
        if not (said := value(key).casefold()):
            return default
        if said not in allowed:
            faults.append(f"`{key}: {said}` is ignored. Use one of {', '.join(allowed)}.")
        return next((word for word in allowed if word == said), default)

    def day(key: str) -> date | None:
        if not (said := value(key)):
            return None
        if (found := date_in(said)) is None:
            faults.append(f"`{key}: {said}` is ignored. Write the date as YYYY-MM-DD.")
        return found

    def flag(key: str) -> bool | None:
        if not (said := value(key)):
            return None
        if (found := page.flag(key)) is None:
            faults.append(f"`{key}: {said}` is ignored. Use true or false.")
        return found

    globs = next((page.items(key) for key in ("globs", "paths") if page.fields.get(key)), ())
    delivery = place.delivery
    if flag("alwaysApply") or (place.role == "note" and page.text("kind").lower() == "instruction"):
        delivery = "always"
    elif globs and place.role == "rule":
        delivery = "scoped"
    entry = Entry(
        id,
        scope,
        place.role,
        _name(id, place, page),
        page,
        delivery=one_of("delivery", DELIVERIES, delivery),
        priority=one_of("priority", PRIORITIES, "normal"),
        enabled=flag("enabled") is not False,
        expires=day("expires"),
        review_by=day("review_by"),
        globs=globs,
    )
    return entry, [Problem(id, fault) for fault in faults]


def _is_left_open(value: str) -> bool:
    return value[:1] in _CLOSERS and _CLOSERS[value[0]] not in value[1:]


def _name(id: str, place: Place, page: front_matter.Page) -> str:
    *folders, file = id.split("/")
    stem = file.rpartition(".")[0] or file
    if place.role != "skill":
        return stem
    named = page.text("name")
    own = folders[-1] if stem.casefold() == "skill" else stem
    return named if re.fullmatch(CALLABLE_NAME, named) else own
