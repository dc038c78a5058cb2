"""A reply in a proposal's thread: the turn starts from that proposal, and may replace it."""

from collections.abc import Mapping
from dataclasses import dataclass

from costa_bot.agents.provenance import with_source_run
from costa_bot.git_sync import proposals
from costa_bot.git_sync.apply import on_disk
from costa_bot.git_sync.merge import overriding
from costa_bot.git_sync.proposals import Proposal
from costa_bot.git_sync.repository import Repository
from costa_bot.root import front_matter
from costa_bot.root.changes import Change, ChangeSet
from costa_bot.root.view import View


@dataclass(frozen=True)
class Revision:
    """A waiting proposal that a turn starts from."""

    id: str
    contents: Mapping[str, bytes | None]
    """Its files as they would be once approved."""


def revision_of(repository: Repository, view: View, name: str) -> Revision | None:
    """The latest revision of a proposal. None unless it waits and the model may see all of it."""
    name = proposals.latest_revision(repository, name)
    proposal = proposals.get(repository, name)
    if proposal is None or not all(map(view.shows, proposal.changes.paths)):
        return None
    contents = proposals.contents_if_approved(repository, proposal)
    is_private = any(map(front_matter.bytes_mark_private, contents.values()))
    return None if is_private else Revision(name, contents)


def is_unrevised(repository: Repository, old: Proposal, to_park: list[Change], run: str) -> bool:
    """Whether the changes `to_park` are only the old proposal again."""
    bases = {change.path: change.before for change in to_park}
    again = (
        overriding(each, bases.get(each.path, on_disk(repository, each.path)))
        for each in old.changes.changes
    )
    same = ChangeSet(tuple(each for each in again if each.before != each.after))
    return set(to_park) in (set(same.changes), set(with_source_run(same, run).changes))
