"""The dates and marks on a task's line, as Obsidian's plug-ins, TaskPaper and Logseq write them."""

import re
from dataclasses import dataclass, replace

from costa_bot.dates.spelling import DAY_OF_MONTH, MONTH
from costa_bot.dates.written import leading_moment
from costa_bot.root.text import encoding_of

BLOCK_ID = re.compile(r"(?<=\s)\^[\w-]++\s*+$")
_CLOCK = r"(?:[01]?\d|2[0-3]):[0-5]\d(?: ?[ap]m\b)?"

_SPELLED = rf"(?:{DAY_OF_MONTH} {MONTH}|{MONTH} {DAY_OF_MONTH})\b"
_FULL_DAY = rf"\d++[-./]\d++[-./]\d++|{_SPELLED},? \d{{4}}"
_DAY = rf"(?P<value>{_FULL_DAY}|{_SPELLED}|\d\d?/\d\d?\b)"
_WRAPPED_DAY = rf"(?:(?P<link>\[\[)|(?P<brace>\{{))?{_DAY}(?(link)\]\])(?(brace)\}})"

# Each has a `sign` and a `value`.
_FORMS = (
    # 📅 2027-01-05, due: 5 Jan, (due [[2027-01-05]]), due:: 2027-01-05
    rf"(?P<bracket>\()?(?P<sign>[📅📆🗓➕✅❌⏳⌛🛫]|\bdue(?=:|\s*+(?:{_FULL_DAY})))\ufe0f?:{{0,2}}"
    rf"\s*+{_WRAPPED_DAY}(?(bracket)\))",
    # Dataview: [due:: 2027-01-05], (source:: typed)
    r"[\[(](?P<sign>\w++)::\s*+(?P<value>(?:\[\[[^\[\]]*+\]\]|[^\[\]()])*+)[\])]",
    rf"(?P<sign>⏰)\ufe0f?[\s:@]*+(?P<value>(?:{_FULL_DAY})(?:[ T]{_CLOCK})?|{_CLOCK}|)",
    r"(?P<sign>🔁)\ufe0f? ?(?P<value>[a-z][a-z0-9, !]*(?<![ ,]))(?![\w:])",
    r"(?P<sign>[🆔⛔🏁])\ufe0f? ?(?P<value>[a-z0-9,_-]++)",
    r"(?P<sign>(?P<value>[🔺⏫🔼🔽⏬]))\ufe0f?",
    # Kanban: @{2027-01-05} @@{09:00}
    rf"(?P<sign>@)(?=[{{\[]){_WRAPPED_DAY}(?: @@\{{{_CLOCK}\}})?",
    # Reminder: (@2027-01-05 09:00)
    rf"\((?P<sign>@){_DAY}(?: {_CLOCK})?\)",
    # TaskPaper: @due(2027-01-05)
    rf"@(?P<sign>due|start|defer|done)\({_DAY}(?: {_CLOCK})?\)",
    # Logseq: DEADLINE: <2027-01-05 Tue>, [#A]
    r"\b(?P<sign>deadline|scheduled): <(?P<value>[\d-]{10}(?: [a-z]{3}\b)?)[^<>\r\n]{0,30}>",
    r"\[(?P<sign>#)(?P<value>[abc])\]",
)
# A pattern may use a group's name only once, so each form's names get its number.
FIELD = re.compile(
    "|".join(
        f"(?P<_{n}>" + re.sub(r"(\?P<|\(\?\()\w+", rf"\g<0>_{n}", form) + ")"
        for n, form in enumerate(_FORMS)
    ),
    re.IGNORECASE,
)
_ANY_SIGN = re.compile(r"(?i)[^\0-\u2319]|due|::|@|: <|\[#")
_NAMES = {
    **dict.fromkeys(("📅", "📆", "🗓", "@", "deadline"), "due"),
    **dict.fromkeys("⏳⌛", "scheduled"),
    **dict.fromkeys(("🛫", "defer"), "start"),
    **dict.fromkeys(("✅", "done"), "completion"),
    **dict.fromkeys("🔺⏫🔼🔽⏬#", "priority"),
    "➕": "created",
    "❌": "cancelled",
    "⏰": "at",
    "🔁": "repeat",
    "🆔": "id",
}
_SIGNS = {
    "due": "📅",
    "completion": "✅",
    "cancelled": "❌",
    "created": "➕",
    "at": "⏰",
    "repeat": "🔁",
}
_TASKS_DUE, _DATAVIEW_DUE = "📅 DAY", "[due:: DAY]"
# The first wins a tie, and so is the form of a file that has no dates yet.
_DUE_FORMS = {
    form: re.compile(re.escape(form.partition("DAY")[0]) + r"\d{4}-\d\d-\d\d")
    for form in (_TASKS_DUE, _DATAVIEW_DUE, "@{DAY}", "@[[DAY]]", "@due(DAY)")
}
_COSTAS_OWN = ("source", "first_due", "first_at", "snoozes", "kept")


@dataclass(frozen=True)
class Field:
    name: str
    value: str
    span: tuple[int, int]
    value_span: tuple[int, int]
    is_dataview: bool


def fields_in(text: str) -> list[Field]:
    """The fields of a task's line, in the order in which they are written."""
    if not _ANY_SIGN.search(text):
        return []
    fields, position = [], 0
    while found := FIELD.search(text, position):
        sign, value = found[f"sign{found.lastgroup}"].lower(), f"value{found.lastgroup}"
        (start, stop), position = found.span(value), found.end()
        if sign == "⏰":
            stop = position = max(stop, leading_moment(text, start))
            if start == stop:
                continue
        name, spans = _NAMES.get(sign, sign), ((found.start(), position), (start, stop))
        fields.append(Field(name, text[start:stop].strip(), *spans, is_dataview="::" in found[0]))
    return fields


@dataclass(frozen=True)
class FieldStyle:
    """How a new field is written in one file."""

    holds_signs: bool = True
    """Windows-1252 has no 📅, so such a file gets Dataview's fields."""
    due_form: str = _TASKS_DUE

    @classmethod
    def of(cls, file: bytes | None, prose: str) -> "FieldStyle":
        """A due date takes the form that most in the file have."""
        counts = {form: len(pattern.findall(prose)) for form, pattern in _DUE_FORMS.items()}
        return cls(encoding_of(file or b"") != "cp1252", max(counts, key=counts.__getitem__))

    def written(self, name: str, value: object) -> str:
        if name == "due" and self.due_form != _TASKS_DUE:
            return self.due_form.replace("DAY", str(value))
        # An alarm keeps its sign, which Obsidian's Reminder plug-in reads too.
        is_dataview = not self.holds_signs or (self.due_form == _DATAVIEW_DUE and name != "at")
        return f"[{name}:: {value}]" if is_dataview else f"{_SIGNS[name]} {value}"


def without_fields(text: str, fields: list[Field]) -> str:
    edges = [0, *(edge for field in fields for edge in field.span), len(text)]
    return " ".join(text[start:stop] for start, stop in zip(edges[::2], edges[1::2], strict=True))


@dataclass(frozen=True)
class TaskLine:
    """A task as it is in its file, for changing one thing and keeping every other character."""

    text: str
    prose: str
    """The same, with its comments blanked."""
    style: FieldStyle

    def replacing(self, start: int, stop: int, new: str) -> "TaskLine":
        text, prose = (each[:start] + new + each[stop:] for each in (self.text, self.prose))
        return replace(self, text=text, prose=prose)

    def field(self, name: str) -> Field | None:
        return next((f for f in reversed(fields_in(self.prose)) if f.name == name), None)

    def with_field(self, name: str, value: object) -> "TaskLine":
        """Changes the field where it stands, or adds it in the style of its line or its file."""
        if old := self.field(name):
            has_weekday = re.fullmatch(r"[\d-]{10} [A-Za-z]{3}", old.value)
            return self.replacing(*old.value_span, format(value, "%F %a" if has_weekday else ""))
        first = re.split(r"[\r\n]", self.prose)[0]
        # Obsidian wants a block's id last.
        fields, end = fields_in(first), len(BLOCK_ID.sub("", first).rstrip())
        if name not in _SIGNS:
            # The Tasks plug-in reads from the end, and stops at the first field that is not its.
            for field in reversed(fields):
                between = first[field.span[1] : end].split()
                if field.name in _COSTAS_OWN or not all(word.startswith("#") for word in between):
                    break
                end = len(first[: field.span[0]].rstrip())
            return self.replacing(end, end, f" [{name}:: {value}]")
        dates = [f for f in fields if f.name in ("due", "created", "scheduled", "start")]
        is_dataview = dates and all(field.is_dataview for field in dates)
        style = replace(self.style, due_form=_DATAVIEW_DUE) if is_dataview else self.style
        return self.replacing(end, end, f" {style.written(name, value)}")

    def without(self, *names: str) -> "TaskLine":
        line = self
        for field in reversed(fields_in(self.prose)):
            if field.name in names:
                start, stop = field.span
                line = line.replacing(start - (self.text[start - 1] == " "), stop, "")
        return line
