"""What became of proposals that no longer wait: a tag object each, under refs/costa/."""

import time
from dataclasses import dataclass
from typing import Literal, get_args

from costa_bot.git_sync.repository import COSTA_EMAIL, Repository

LOCAL_REFS = "refs/costa/"

Kind = Literal["approved", "rejected", "revised"]
KINDS: tuple[Kind, ...] = get_args(Kind)


@dataclass(frozen=True)
class Verdict:
    kind: Kind
    commit: str
    note: str = ""
    """The reason for a rejection, or the id of the proposal that replaced a revised one."""


def ref(name: str, kind: Kind) -> str:
    return f"{LOCAL_REFS}{kind}/{name}"


def keep(repository: Repository, name: str, verdict: Verdict) -> None:
    note = verdict.note.replace("\0", "").strip()
    tag = (
        f"object {verdict.commit}\ntype commit\ntag {verdict.kind}\n"
        f"tagger COSTA <{COSTA_EMAIL}> {int(time.time())} +0000\n\n{note}\n"
    )
    made = repository.text("mktag", stdin=tag.encode(errors="replace"))
    repository.run("update-ref", ref(name, verdict.kind), made)


def read(repository: Repository, under: str = LOCAL_REFS) -> dict[str, Verdict]:
    """Each verdict, by its proposal's id."""
    found: dict[str, Verdict] = {}
    fields = "--format=%(refname)%00%(*objectname)%00%(objectname)%00%(contents)%00"
    for kind in KINDS:
        folder = f"{under}{kind}/"
        for record in filter(None, repository.text("for-each-ref", fields, folder).split("\0\n")):
            name, tagged, itself, note = record.split("\0")[:4]
            verdict = Verdict(kind, tagged, note.strip()) if tagged else Verdict(kind, itself)
            found.setdefault(name.removeprefix(folder), verdict)
    return found
