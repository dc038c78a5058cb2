"""Days as people say them: alone, as in `--until Friday`, or at the end of a task."""

import re
from contextlib import suppress
from datetime import date, timedelta
from itertools import islice

from costa_bot.dates.resolving import (
    AHEAD,
    BACK,
    COUNTED_FROM,
    EXAMPLES,
    NUMBER,
    ORDINAL,
    SPAN,
    SPELLED,
    TwoDaysError,
    day_words,
    end_of_month,
    normalised,
    resolve,
    shifted,
)
from costa_bot.dates.spelling import DAY_OF_MONTH, FULL_WEEKDAY, MONTH, WEEKDAY, YEAR_LAST, say_day
from costa_bot.errors import UsageError
from costa_bot.root.text import one_line

_ANY_DAY = date(2000, 1, 1)
_LONGEST_PHRASE = 9
_PERIOD = r"week|month|quarter|year"
_DEADLINE = r"due (?:by|on|before)|by|due:?|(?:on or )?before|until|till|not? later than"

_LEAD_IN = re.compile(rf"(?:(?:{_DEADLINE}) |due:|📅\ufe0f? ?)(.+)")
_SOFT_LEAD_IN = re.compile(r"(?:on|to|for) (.+)")
# With nothing before them, "Fri", "Sun" and "3 days" are more often part of the task.
_STANDS_ALONE = re.compile(
    rf"(?:today|tonight|tomorrow|{FULL_WEEKDAY}|(?:the )?day after)\b.*|(?:next|this|in|within) .+"
)
# "Prepare for tomorrow" and "Slides from Monday" say what the task is about, not when it is due.
_ABOUT = re.compile(r"for|from|of|on|about|re:?|since|after|with|to|the")
_NOT_AFTER_ON = re.compile(r"last|yesterday|today|(?:this|next) (?:week|month)")
# After one of these, a day is only part of what was said: "not before Monday", "Monday or Tuesday".
_QUALIFIES = re.compile(
    r"not|never|or|and|nor|&|/|than|except|unless|between|through|thru|starting|beginning|early"
    r"|late|mid|last|this|next|every|each|other|a|any|some|first|second|third|fourth|following"
    rf"|previous|coming|before|by|until|till|due|days?|weeks?|fortnight|months?|{FULL_WEEKDAY}"
)
_NEGATED = re.compile(r"\b(?:not|never|don['’]?t|can['’]?t|cannot|won['’]?t)\b", re.IGNORECASE)
_NAMED_DAY = re.compile(
    r"(?:black|good|casual) friday|(?:cyber|easter|blue) monday|ash wednesday|maundy thursday"
    r"|(?:ruby|taco|giving|patch|super|fat|shrove) tuesday|(?:easter|palm|bowl) sunday",
    re.IGNORECASE,
)
# What may follow the day, and stays in the task.
_TRAILING = re.compile(r"(?i)[#@]\S+|\[\[\S+\]\]|\(?(?:please|pls|plz|thanks|thx|asap)[,.!)]*|\W+")
_LATEST = re.compile(r" (?:at the )?latest$")
_DAY_AND_MONTH = rf"(?:{DAY_OF_MONTH} (?:of )?{MONTH}|{MONTH}\.? {DAY_OF_MONTH})"
_LIKE_DATES = (
    rf"(?:{WEEKDAY},? )?{_DAY_AND_MONTH}(?:,? \d{{4}})?",
    r"\d{4}-\d\d?-\d\d?|today|tonight|tomorrow|tmrw?|eo[dwmqy]",
    rf"(?:(?:next|this|last) )?{FULL_WEEKDAY}|(?:next|this) (?:weekend|{_PERIOD})",
    rf"(?:end|start|beginning|middle) of (?:the |this |next )?(?:day|{_PERIOD}|q[1-4]|{MONTH})",
    rf"(?:in|within) (?:{NUMBER}|a few|\w+(?:teen|ty)\S*) (?:\w+ )?(?:day|fortnight|{_PERIOD})s?",
    rf"on the {ORDINAL.pattern}$",
    rf"(?:early|mid|late)[ -]{MONTH}",
    rf"(?:on|{_DEADLINE}) (?:{WEEKDAY}\b(?!,? {_DAY_AND_MONTH})|{YEAR_LAST})",
    rf"(?:{_DEADLINE}) (?:the {ORDINAL.pattern}|the weekend|christmas|q[1-4]|{MONTH}(?!\.? \d))",
)
_DATE_LIKE = re.compile(rf"(?i)(?<![\w/#@.])(?:{'|'.join(_LIKE_DATES)})(?![\w/]|\.\w|['’]s)")


def day_from(text: str, today: date) -> date:
    """The day that a phrase names, looking ahead: "Friday" is the next one, today included.

    A date with no year that has only just passed is that day, and not next year's.
    """
    return _required_day(re.sub(r"(?i)^\s*by\s+", "", text), today, AHEAD)


def past_day_from(text: str, today: date) -> date:
    """As `day_from`, looking back: "Friday" is the last before today, "November" its first day."""
    return _required_day(re.sub(r"(?i)^\s*since\s+", "", text), today, BACK)


def last_day_from(text: str, today: date) -> date:
    """As `past_day_from`, but "November" and "last week" give their last day."""
    day, phrase = past_day_from(text, today), normalised(text)
    if re.fullmatch(rf"(?:{MONTH}|(?:last|this) month)(?: \d{{4}})?", phrase):
        return end_of_month(day)
    return day + timedelta(days=6) if phrase in ("last week", "this week") else day


def days_from(text: str, today: date) -> tuple[date, date]:
    """The first and last day that a phrase names, looking ahead: "next week" is all of it."""
    phrase = re.sub(r"^(?:the )?rest of (?:the|this) ", "this ", normalised(text))
    if found := re.fullmatch(r"(?:the )?next (\w+ (?:days|weeks|months))", phrase):
        return today, day_from(f"in {found[1]}", today) - timedelta(days=1)
    if re.fullmatch(rf"{MONTH}(?: \d{{4}})?", phrase):
        first = past_day_from(phrase, shifted(today, 11, "month"))
    elif re.fullmatch(r"(?:last|this|next) (?:week|month)", phrase):
        first = today if phrase.startswith("this") else day_from(phrase, today)
    else:
        return (day := day_from(text, today)), day
    if phrase.endswith("week"):
        return first, first + timedelta(days=6 - first.weekday())
    return first, end_of_month(first)


def split_due(text: str, today: date, *, loosely: bool = False) -> tuple[str, date | None]:
    """A task's words, and the day that they end with, as in "by Friday".

    Only a whole phrase that is understood leaves the text. `loosely` is for `snooze`, where a day
    is expected, so "to Friday" and "3 days" count.
    """
    words = text.split()
    end = len(words)
    while end and _TRAILING.fullmatch(words[end - 1]):
        end -= 1
    for start in range(max(1, end - _LONGEST_PHRASE), end):
        phrase = _LATEST.sub("", normalised(" ".join(words[start:end])))
        said = _loose_day(phrase) if loosely else _deadline(phrase, words[start - 1].lower())
        if not (said and (day := _resolve_typed(said, text, today, AHEAD))):
            continue
        if not loosely and (
            _has_just_passed(said, day, today) or _is_changed_by_context(words, start, phrase)
        ):
            break
        # A due date holds no time of day, so words that give one are kept.
        if not loosely and re.search(r"(?:[ap]m|:\d\d|noon)$", phrase):
            return " ".join(words), day
        return " ".join([" ".join(words[:start]).rstrip(",;:-–— "), *words[end:]]).strip(), day
    return " ".join(words), None


def unread_date(text: str, today: date) -> str:
    """The words of a task that look like a date, for telling the owner that none was set."""
    found = _DATE_LIKE.search(_NAMED_DAY.sub("", " ".join(text.split())))
    return found[0] if found else ""


def split_leading_day(text: str) -> tuple[str, str] | None:
    """The longest run of first words that names a day, and the rest."""
    for word in reversed(list(islice(re.finditer(r"\S+", text), _LONGEST_PHRASE))):
        if _names_a_day(normalised(text[: word.end()])):
            return text[: word.end()].strip(), text[word.end() :]
    return None


def still_to_come(day: date, today: date) -> date:
    if day < today:
        raise UsageError(f"{say_day(day, today)} has passed. Give a day that is to come.")
    return day


def _names_a_day(phrase: str) -> bool:
    with suppress(UsageError):
        try:
            return any(resolve(phrase, _ANY_DAY, direction) for direction in (AHEAD, BACK))
        except TwoDaysError:
            return True  # In some year, the two agree.
    return False


def _loose_day(phrase: str) -> str:
    """The phrase, less a lead-in such as "until" or "to"."""
    led = _LEAD_IN.fullmatch(phrase) or _SOFT_LEAD_IN.fullmatch(phrase)
    return led[1] if led else phrase


def _deadline(phrase: str, word_before: str) -> str:
    """The words of a task's last phrase that may give its due day. Empty if they are its topic."""
    if led := _LEAD_IN.fullmatch(phrase):
        span = SPAN.fullmatch(led[1])
        return "" if span and not span["in"] else led[1]  # "Extend the trial by 2 weeks"
    if phrase.startswith("on "):
        # "Report on last week", "A desk on the 3rd"
        rest = phrase.removeprefix("on ")
        is_number = re.fullmatch(YEAR_LAST, rest) or ORDINAL.fullmatch(rest.removeprefix("the "))
        return "" if is_number or SPAN.fullmatch(rest) or _NOT_AFTER_ON.match(rest) else rest
    stands_alone = _STANDS_ALONE.fullmatch(phrase) or COUNTED_FROM.fullmatch(phrase)
    return phrase if stands_alone and not _ABOUT.fullmatch(word_before) else ""


def _has_just_passed(said: str, day: date, today: date) -> bool:
    """Whether it is a past date with no year, which may be a topic, a missed day or next year."""
    has_a_month = SPELLED.fullmatch(day_words(said)) or day_words(said).startswith("end of")
    return bool(day < today and has_a_month and not re.search(r"\d{4}", said))


def _is_changed_by_context(words: list[str], start: int, phrase: str) -> bool:
    """Whether the words before a day change what it means, or make a name of it."""
    before = words[start - 1].lower().strip(",(")
    if phrase.startswith(("before ", "until ", "till ")) and _NEGATED.search(" ".join(words)):
        return True
    if phrase.startswith(("by ", "due ")):  # "Plan the team day by Friday"
        return before in ("not", "never", "or", "and", "nor")
    if (start, before) == (1, "plan"):  # "Plan next week"
        return True
    return bool(_QUALIFIES.fullmatch(before)) or _is_in_a_name(words, start)


def _is_in_a_name(words: list[str], at: int) -> bool:
    """As in "Ruby Tuesday", "USA Today" or "for Demo Friday", and not "Call Dana Thursday"."""
    word, before = words[at].strip(".,!?"), words[max(0, at - 2) : at]
    if not before or not re.fullmatch(rf"today|tonight|tomorrow|{FULL_WEEKDAY}", word.lower()):
        return False
    if _NAMED_DAY.fullmatch(f"{before[-1]} {word}"):
        return True
    if not (at > 1 and word.istitle() and before[-1][0].isupper() and before[-1].isalpha()):
        return False
    return word in ("Today", "Tonight", "Tomorrow") or before[0] in ("at", "the", "for", "of")


def _required_day(text: str, today: date, direction: int) -> date:
    if day := _resolve_typed(normalised(text), text, today, direction):
        return day
    raise UsageError(f"“{one_line(text, 60)}” is not a date. {EXAMPLES}")


def _resolve_typed(phrase: str, text: str, today: date, direction: int) -> date | None:
    """`resolve`, with a question that points at the owner's own words, for an answer to replace."""
    try:
        return resolve(phrase, today, direction)
    except TwoDaysError as error:
        typed = re.findall(r"[\s,]+".join(map(re.escape, error.typed.split())), text, re.IGNORECASE)
        error.typed = typed[-1] if typed else error.typed
        raise
