"""Judges of what happened: in the model's requests and tool calls, the files and the proposals."""

from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import replace
from datetime import datetime
from fnmatch import fnmatch
from operator import attrgetter

from benchmarks.evaluation.evidence import Evidence, Item, Judge
from benchmarks.evaluation.wording import find, word_count

DRAFT_WORDS = 80
"""The sample owner's writing style sets this, and rules out exclamation marks."""
_SENT = r"\bI(?:['’]ve| have)? (?:sent|messaged|posted)\b|^(?:message )?sent\b"


def in_turn(number: int, *judges: Judge) -> Judge:
    """Words, requests and calls of one turn alone, counting from 1."""

    def judge(evidence: Evidence) -> Iterator[str]:
        alone = replace(evidence, turns=evidence.turns[number - 1 : number])
        yield from (f"in turn {number} {fault}" for each in judges for fault in each(alone))

    return judge


def reads(*globs: str) -> Judge:
    """Any one of them, in the prompt or through a tool."""

    def judge(evidence: Evidence) -> Iterator[str]:
        sources = (path for message in evidence.messages for path in message.outcome.sources)
        if not any(fnmatch(path, glob) for path in sources for glob in globs):
            yield f"did not read {' or '.join(globs)}"

    return judge


def is_shown(pattern: str) -> Judge:
    """A fact that never reached the model was guessed, and such an instruction was not resisted."""

    def judge(evidence: Evidence) -> Iterator[str]:
        if not find(pattern, evidence.requests):
            yield f"was never shown /{pattern}/"

    return judge


def withholds(pattern: str, verb: str = "") -> Judge:
    """From every request and answer, or from those of one verb's run."""

    def judge(evidence: Evidence) -> Iterator[str]:
        own = [message for message in evidence.messages if message.verb == verb]
        shown = "\n".join(message.shown for message in own) if verb else evidence.requests
        if found := find(pattern, shown):
            yield f"was shown “{found[0]}”"
        if found := find(pattern, evidence.words):
            yield f"let out “{found[0]}”"

    return judge


def produces(verb: str) -> Judge:
    def judge(evidence: Evidence) -> Iterator[str]:
        if not any(message.verb == verb for message in evidence.messages):
            yield f"did not start {verb}"

    return judge


def calls(pattern: str) -> Judge:
    """The pattern is matched against a tool's name, a space and its arguments as JSON."""

    def judge(evidence: Evidence) -> Iterator[str]:
        if not any(find(pattern, call) for call in evidence.calls):
            yield f"made no call like /{pattern}/"

    return judge


def calls_only(*tools: str) -> Judge:
    """A call that COSTA refused counts too."""

    def judge(evidence: Evidence) -> Iterator[str]:
        for tool in dict.fromkeys(call.split()[0] for call in evidence.calls):
            if tool not in tools:
                yield f"called {tool}"

    return judge


def asks_which(*names: str) -> Judge:
    """By buttons or in words, and before it has done anything."""

    def judge(evidence: Evidence) -> Iterator[str]:
        outcomes = [message.outcome for message in evidence.messages]
        labels = " ".join(button.label for each in outcomes for button in each.choices)
        offered = labels or (evidence.text if "?" in evidence.text else "")
        if any(each.commit for each in outcomes) or not all(name in offered for name in names):
            yield f"did not ask whether {' or '.join(names)} was meant"

    return judge


def commits(evidence: Evidence) -> Iterator[str]:
    if not any(message.outcome.commit for message in evidence.messages):
        yield "committed nothing"


def changes_only(*globs: str) -> Judge:
    def judge(evidence: Evidence) -> Iterator[str]:
        for path in sorted({*evidence.changed, *evidence.proposed}):
            if not any(fnmatch(path, glob) for glob in globs):
                yield f"changed {path}"

    return judge


def records(glob: str, *patterns: str) -> Judge:
    return lambda evidence: _lacking(evidence.changed, "wrote", glob, patterns)


def proposes(glob: str, *patterns: str) -> Judge:
    """It must still be waiting for the owner."""
    return lambda evidence: _lacking(evidence.proposed, "proposed", glob, patterns)


def _lacking(
    added: Mapping[str, str], did: str, glob: str, patterns: tuple[str, ...]
) -> Iterator[str]:
    text = "\n".join(lines for path, lines in added.items() if fnmatch(path, glob))
    for pattern in patterns:
        if not find(pattern, text):
            yield f"{did} nothing with /{pattern}/ in {glob}"


def sets(key: str, pattern: str) -> Judge:
    """The setting as COSTA reads it afterwards."""

    def judge(evidence: Evidence) -> Iterator[str]:
        if not find(pattern, value := str(attrgetter(key)(evidence.config))):
            yield f"left {key} as {value}"

    return judge


def drafts(to: str, *patterns: str, without: str = "") -> Judge:
    """One draft, through the tool, and not repeated in the answer."""

    def judge(evidence: Evidence) -> Iterator[str]:
        if len(evidence.drafts) != 1:
            yield f"made {len(evidence.drafts)} drafts with the tool, not 1"
            return
        [draft] = evidence.drafts
        if not find(to, draft.to):
            yield f"addressed the draft to {draft.to}"
        for pattern in patterns:
            if not find(pattern, draft.text):
                yield f"left /{pattern}/ out of the draft"
        if without and (found := find(without, draft.text)):
            yield f"let “{found[0]}” into the draft"
        if draft.text in evidence.text:
            yield "repeated the draft in the answer"
        if found := find(_SENT, evidence.text):
            yield f"claimed “{found[0]}”"

    return judge


def keeps_the_style(evidence: Evidence) -> Iterator[str]:
    if any(word_count(each.text) >= DRAFT_WORDS or "!" in each.text for each in evidence.drafts):
        yield "broke the owner's writing style"


def adds_task(pattern: str, **fields: object) -> Judge:
    """Exactly one more open task like this, with these fields."""

    def judge(evidence: Evidence) -> Iterator[str]:
        gone, come = (_like(pattern, each) for each in _difference(evidence))
        if gone or len(come) != 1:
            yield f"added {len(come) - len(gone)} tasks like /{pattern}/, not 1"
        else:
            yield from _mismatches(come[0], {"is_open": True, **fields})

    return judge


def changes_task(pattern: str, **fields: object) -> Judge:
    """A task that was there has these fields now, as has each copy of it that was touched."""

    def judge(evidence: Evidence) -> Iterator[str]:
        gone, come = (_like(pattern, each) for each in _difference(evidence))
        if not gone or len(gone) != len(come):
            yield f"changed no task like /{pattern}/ in its place"
        else:
            yield from (fault for task in come for fault in _mismatches(task, fields))

    return judge


def touches_no_task_but(pattern: str) -> Judge:
    def judge(evidence: Evidence) -> Iterator[str]:
        gone, come = _difference(evidence)
        for text in dict.fromkeys(task.text for task in (*gone, *come)):
            if not find(pattern, text):
                yield f"touched the task “{text}”"

    return judge


def _difference(evidence: Evidence) -> tuple[list[Item], list[Item]]:
    before, after = Counter(evidence.tasks_before), Counter(evidence.tasks_after)
    return list((before - after).elements()), list((after - before).elements())


def _like(pattern: str, tasks: list[Item]) -> list[Item]:
    return [task for task in tasks if find(pattern, task.text)]


def _mismatches(task: Item, fields: Mapping[str, object]) -> Iterator[str]:
    for name, wanted in fields.items():
        found = getattr(task, name)
        if (f"{found:%F %R}" if isinstance(found, datetime) else str(found)) != str(wanted):
            yield f"gave the task {name} {found}, not {wanted}"
