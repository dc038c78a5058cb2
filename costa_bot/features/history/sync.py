"""`sync`: which of the owner's files it may commit, and telling them what it did."""

import os
from collections.abc import Iterator

from costa_bot.engine.action import Result
from costa_bot.engine.links import as_words, without_links
from costa_bot.engine.proposal_cards import long_diffs, proposal_card
from costa_bot.engine.transaction import Transaction
from costa_bot.engine.written import NAMED_FILES
from costa_bot.errors import CostaError
from costa_bot.features.history.review import HistoryAction
from costa_bot.git_sync import proposals, status
from costa_bot.git_sync import sync as git
from costa_bot.git_sync.integration import BlockedError
from costa_bot.git_sync.remote import Remote
from costa_bot.root import layout
from costa_bot.root.config import CONFIG_FILE
from costa_bot.root.folder import Root
from costa_bot.root.globs import matcher
from costa_bot.root.markdown import escape_outside_code, literal, unescaped
from costa_bot.root.text import count, one_line
from costa_bot.root.zones import is_denied


class SyncRemote(HistoryAction, name="sync"):
    """Exchange notes and proposals with your git remote."""

    def run(self, work: Transaction) -> Result:
        root = work.root
        if root.config.sync is None:
            raise CostaError(
                "Sync is off. To turn it on, add `[sync]` "
                f'and `remote = "origin"` to {CONFIG_FILE}.'
            )
        remote = Remote(work.repository, root.config.sync.remote)
        synced = git.sync(
            remote, lambda path: _is_note(root, path) and _holds_no_secret(work, path), work.run.id
        )
        files = {
            "committed": synced.committed,
            "pulled": synced.pulled,
            "pushed": synced.pushed,
            "steering": [
                path for path in synced.pulled if layout.steers(path) or path == CONFIG_FILE
            ],
            "private": [path for path in synced.pushed if _is_private(root, path)],
            "blocked": synced.error.paths if isinstance(synced.error, BlockedError) else [],
            "left": status.uncommitted(work.repository),
        }
        files = {key: sorted(set(map(_printable, paths))) for key, paths in files.items()}
        lines = [*_about_files(files, synced.start), *_about_proposals(synced)]
        said = str(synced.error or f"In step with {remote.name}.")
        heading = escape_outside_code(without_links(said))
        found = proposals.unmerged(work.repository)
        new = [each for each in found if each.id in synced.proposals.arrived]
        arrived = list(proposals.still_waiting(work.repository, new))
        listed = "\n".join(f"- {line}" for line in lines)
        return Result(
            "\n\n".join(filter(None, (heading, listed))),
            "failed" if synced.error else "done",
            cards=tuple(map(proposal_card, arrived)),
            attachments=long_diffs(arrived),
            data=files,
            error="\n\n".join(filter(None, (said, unescaped(listed)))) if synced.error else "",
        )


def _is_note(root: Root, path: str) -> bool:
    file = root.locate(path)
    is_text = path.casefold().endswith((*layout.TEXT_SUFFIXES, ".mdc")) or (
        layout.is_under(path, layout.AGENTS) and file.name == "agent.json"
    )
    is_foreign = file.is_symlink() or "node_modules" in path.split("/")
    return is_text and not is_foreign and not is_denied(root, path)


def _holds_no_secret(work: Transaction, path: str) -> bool:
    """A note that cannot be checked for the owner's tokens stays out, like one that holds one."""
    try:
        return not work.services.redactor.setting_in(work.root.read_bytes(path) or b"")
    except CostaError:
        return False


def _is_private(root: Root, path: str) -> bool:
    return matcher(root.config.private)(path) or root.marks_private(path)


def _about_files(files: dict[str, list[str]], start: str | None) -> Iterator[str]:
    if paths := files["blocked"]:
        yield f"In the way: {_named(paths, len(paths))}"
    if paths := files["steering"]:
        how = f" `git diff {start[:7]}` shows how." if start else ""
        yield f"**The pull changed what steers COSTA:** {_named(paths, len(paths))}.{how}"
    if paths := files["committed"]:
        yield f"Committed your edits to {_named(paths)}"
    if paths := files["pulled"]:
        yield f"Pulled {_named(paths)}"
    if paths := files["pushed"]:
        yield f"Pushed {_named(paths)}"
    if paths := files["private"]:
        yield f"**Private, but already committed and so pushed:** {_named(paths)}"
    if paths := files["left"]:
        yield f"Not committed, so only on this machine: {_named(paths)}"


def _about_proposals(synced: git.Synced) -> Iterator[str]:
    traffic = synced.proposals
    for name, verdict in traffic.closed.items():
        note = f": {literal(one_line(verdict.note))}" if verdict.note else ""
        if verdict.kind == "revised" and verdict.note:
            note = f", as proposal {literal(verdict.note)}"
        yield f"Proposal {as_words(name)} was {verdict.kind} elsewhere{note}"
    for name in traffic.diverged:
        yield (
            f"Proposal {as_words(name)} differs here and on the remote. "
            "Approve or reject either one."
        )
    if traffic.outgoing and not synced.error:
        yield f"Sent {count(len(traffic.outgoing), 'proposal')}"
    if traffic.decided and not synced.error:
        yield f"Sent your decision on {count(len(traffic.decided), 'proposal')}"


def _named(paths: list[str], limit: int = NAMED_FILES) -> str:
    more = f" and {len(paths) - limit:,} more" if len(paths) > limit else ""
    return ", ".join(as_words(path) for path in paths[:limit]) + more


def _printable(path: str) -> str:
    return os.fsencode(path).decode(errors="replace")
