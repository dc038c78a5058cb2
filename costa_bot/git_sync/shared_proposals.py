"""Making a clone and its remote agree on which proposals wait.

A verdict from either side closes a proposal everywhere. Each clone also notes which branches it
has shared, to tell one that was deleted by hand from one that is new on the other side.
"""

from dataclasses import dataclass, field, replace

from costa_bot.git_sync import proposals, verdicts
from costa_bot.git_sync.remote import Remote
from costa_bot.git_sync.repository import BRANCHES, PROPOSAL_REFS
from costa_bot.git_sync.verdicts import Verdict

_DELETED = "Its branch was deleted."


@dataclass
class ProposalTraffic:
    """What one sync received and has to send, by proposal id."""

    arrived: list[str] = field(default_factory=list)
    closed: dict[str, Verdict] = field(default_factory=dict)
    """Those that waited here and were decided elsewhere."""
    diverged: list[str] = field(default_factory=list)
    """Those that were amended both here and on the remote."""
    outgoing: dict[str, str] = field(default_factory=dict)
    decided: dict[str, Verdict] = field(default_factory=dict)
    """Those whose branches the remote is to drop."""
    refspecs: list[str] = field(default_factory=list)


def reconcile(remote: Remote, traffic: ProposalTraffic, remote_is_new: bool) -> None:
    """Brings this clone up to date, and works out what to push. Hold the lock."""
    repository = remote.repository
    here = proposals.branches(repository)
    there = repository.refs(f"{remote.copies}heads/{BRANCHES}")
    shared = repository.refs(_shared(remote))
    ours, theirs = verdicts.read(repository), verdicts.read(repository, remote.copies)
    waiting = {each.id for each in proposals.waiting(repository)}
    for name in sorted({*here, *there, *shared}):
        mine, other = here.get(name), there.get(name)
        # A branch beside its own verdict was brought back by hand, and stays in this clone.
        if name in waiting and name in ours:
            continue
        verdict = ours.get(name) or theirs.get(name)
        if verdict is None and mine and name not in waiting:
            verdict = Verdict("approved", mine)
        elif verdict is None and name in shared and not (mine and (other or remote_is_new)):
            verdict = Verdict("rejected", shared[name], _DELETED)
        if verdict is None:
            _share(remote, traffic, name, mine, other)
            continue
        if name not in ours:
            # With this clone's own commit, so that an amendment made here can be recovered.
            proposals.close(repository, name, replace(verdict, commit=mine or verdict.commit))
        if name in waiting or (mine and name in theirs):
            traffic.closed[name] = verdict
        _note_shared(remote, name, None)
        if other:
            traffic.decided[name] = verdict
            traffic.refspecs.append(f":{PROPOSAL_REFS}{name}")
        if other and name not in theirs:
            traffic.refspecs.append(verdicts.ref(name, verdict.kind))


def send(remote: Remote, traffic: ProposalTraffic) -> None:
    remote.push(traffic.refspecs)
    for name, commit in traffic.outgoing.items():
        _note_shared(remote, name, commit)


def _share(
    remote: Remote, traffic: ProposalTraffic, name: str, mine: str | None, other: str | None
) -> None:
    repository = remote.repository
    if other and (mine is None or repository.contains(other, mine)):
        if mine != other:
            repository.run("update-ref", f"{PROPOSAL_REFS}{name}", other, mine or "")
            traffic.arrived.append(name)
        _note_shared(remote, name, other)
    elif mine and (other is None or repository.contains(mine, other)):
        traffic.outgoing[name] = mine
        traffic.refspecs.append(f"{mine}:{PROPOSAL_REFS}{name}")
    else:
        traffic.diverged.append(name)


def _note_shared(remote: Remote, name: str, commit: str | None) -> None:
    ref = _shared(remote) + name
    remote.repository.run("update-ref", *((ref, commit) if commit else ("-d", ref)))


def _shared(remote: Remote) -> str:
    return f"{remote.copies}shared/"
