"""What must be true of the root and the DM after a soak."""

import re
import subprocess
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from costa_bot import Outcome
from costa_bot.engine import records
from costa_bot.handlers.outbound.delivery import run_shown_in
from costa_bot.state.store import Store
from tests.harness.folder import Folder
from tests.servers.slack import Slack


@dataclass(frozen=True)
class Asked:
    kind: str
    token: str
    """A word that only this request can bring into the root."""
    key: str


def faults_in(
    root: Folder, store: Store, slack: Slack, asked: Sequence[Asked], hand_edits: Sequence[str]
) -> Iterator[str]:
    files = ["tasks.md", "log.md", *root.files("saved/*.md")]
    written = Counter(re.findall(r"(?:tk|hand)\d{6}", "\n".join(map(root.read, files))))
    proposed = root.git("log", "--patch", "--branches=costa/proposal/*", "--not", "HEAD")
    posted = [each for each in slack.messages.values() if "bot_id" in each]
    answers = Counter(run_shown_in(store.marks, each["ts"]) for each in posted)
    endings: Counter[str] = Counter()
    for each in asked:
        run = store.runs.with_key(each.key)
        if run is None or run.outcome is None:
            yield f"{each} was never answered"
            continue
        outcome, copies = records.load(Outcome, run.outcome), written[each.token]
        endings[ending := _ending(outcome)] += 1
        if answers[run.id] != 1:
            yield f"{each} has {answers[run.id]} answers in the DM"
        if ending == "failed":
            yield f"{each} failed: {outcome.text}"
        is_owed = each.kind == "save" or (each.kind in ("todo", "write") and ending == "done")
        if copies > 1 or (is_owed and not copies):
            yield f"{each} is written {copies} times"
        if ending == "parked for review" and each.token not in proposed:
            yield f"{each} is in no proposal"
    print("Endings:", ", ".join(f"{n:,} {ending}" for ending, n in endings.most_common()))
    print(f"Saves: {sum(each.kind == 'save' for each in asked)}, streams: {len(slack.streams)}")
    yield from (
        f"{each} is there {written[each]} times" for each in hand_edits if written[each] != 1
    )
    if answers[None]:
        yield f"{answers[None]} messages in the DM answer nothing"
    fsck = subprocess.run(
        ["git", "fsck", "--strict", "--no-dangling"], cwd=root.path, capture_output=True, text=True
    )
    if fsck.returncode or fsck.stdout or fsck.stderr:
        yield f"git fsck: {fsck.stdout}{fsck.stderr}"


def _ending(outcome: Outcome) -> str:
    if outcome.status == "done":
        return "parked for review" if outcome.proposal else "done"
    offers_retry = any(action.verb == "retry" for action in outcome.actions)
    return "cut by a kill, with Retry" if offers_retry and "shut down" in outcome.text else "failed"
