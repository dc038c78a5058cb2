"""A large root is read once, and what is kept of it is never stale or private."""

import gc
import os
import weakref
from collections import Counter
from datetime import date

import pytest

from costa_bot.notes import reading, saved, stored
from costa_bot.notes.confidential import people_with_all_notes, without_one_on_ones
from costa_bot.notes.people import load_people
from costa_bot.notes.people.loading import Census, census_of
from costa_bot.notes.reading import reading_of, store_readings
from costa_bot.notes.tasks import gathering
from costa_bot.notes.tasks.ledger import ledger
from costa_bot.root import stamps
from costa_bot.root.folder import Root
from costa_bot.root.view import OwnersView, View
from costa_bot.search import index as search_index
from costa_bot.search.finding import Asked
from costa_bot.search.index import SearchIndex
from tests.harness.folder import Folder

TODAY = date(2027, 1, 12)
ADA = "1-1s/ada-quill/2026-01-05.md"
NOTES = {
    "costa.toml": 'format = 1\nname = "Robin Vale"\n',
    "tasks.md": "- [ ] Call [[Ada Quill]] #owe 📅 2027-01-14 ⏰ 2027-01-13 15:00 🔁 every week\n",
    ADA: "# Zeppelin\n- [ ] Ada: the zeppelin plan\n- [x] Done ✅ 2026-01-06\n",
    "1-1s/bo-reed.md": "## 2027-01-04\n- [ ] Read [[plan]]\n## 2026-12-01\nFine.\n",
    "context/people/ada-quill.md": "---\naliases: [Addie]\nemail: ada@example.com\n---\n",
    "meeting-notes/2027-01-05T10-00+01:00.md": "---\nattendees: [Ada, Bo, Cy]\n---\nHello.\n",
}


class Vault(Folder):
    def __init__(self, folder):
        super().__init__(folder / "root")
        self.state, self.opened = folder, []

    def view(self):
        return View(Root.open(self.path))

    def restart(self):
        """As in a new process."""
        reading._memories.pop(self.path, None)
        store_readings(Root.open(self.path), self.state)
        self.opened.clear()

    def stored(self):
        return (self.state / "notes.db").read_bytes().lower()


@pytest.fixture
def vault(tmp_path, monkeypatch):
    vault, read = Vault(tmp_path.resolve()), reading._from_disk
    for path, text in NOTES.items():
        vault.write(path, text)
    monkeypatch.setattr(stamps, "SETTLE_NS", -(10**12))
    monkeypatch.setattr(reading, "WORTH_STORING", 1)
    monkeypatch.setattr(
        reading, "_from_disk", lambda root, path: vault.opened.append(path) or read(root, path)
    )
    vault.restart()
    return vault


def test_a_new_process_opens_only_the_note_that_changed_and_knows_the_same(vault):
    first = reading_of(vault.view()).notes
    vault.restart()
    assert (reading_of(vault.view()).notes, vault.opened) == (first, [])
    assert [person.name for person in load_people(vault.view()).all] == ["Ada Quill", "Bo Reed"]
    vault.write(ADA, "- [ ] Ada: another plan\n")
    vault.restart()
    assert reading_of(vault.view()).notes[ADA].tasks[0].text == "Ada: another plan"
    assert vault.opened == [ADA]


@pytest.mark.parametrize("is_owners", [False, True])
@pytest.mark.parametrize("has_restarted", [False, True])
@pytest.mark.parametrize(
    "hide",
    [
        lambda vault: vault.write(ADA, f"---\nprivate: true\n---\n{NOTES[ADA]}"),
        lambda vault: vault.write("costa.toml", f'{NOTES["costa.toml"]}private = ["{ADA}"]\n'),
        lambda vault: (vault.path / ADA).unlink(),
    ],
    ids=["marked", "by a pattern", "deleted"],
)
def test_the_words_of_a_note_that_turns_private_are_erased(vault, hide, has_restarted, is_owners):
    def read():
        reading_of(OwnersView.of(vault.view().root) if is_owners else vault.view())

    read()
    assert b"zeppelin" in vault.stored()
    hide(vault)
    if has_restarted:
        vault.restart()
    read()
    assert b"zeppelin" not in vault.stored() and b"addie" in vault.stored()


def test_a_damaged_store_or_one_of_other_code_is_made_again(vault, monkeypatch):
    first = reading_of(vault.view()).notes
    for spoil in (
        lambda: (vault.state / "notes.db").write_bytes(b"rubbish" * 1000),
        lambda: monkeypatch.setattr(stored, "_version", lambda: 7),
    ):
        spoil()
        for opened in (len(first), 0):
            vault.restart()
            assert (reading_of(vault.view()).notes, len(vault.opened)) == (first, opened)
    assert (vault.state / "notes.db").stat().st_mode & 0o777 == 0o600


def test_a_small_root_stores_nothing(vault, monkeypatch):
    monkeypatch.setattr(reading, "WORTH_STORING", 300)
    reading_of(vault.view())
    assert not (vault.state / "notes.db").exists()


def test_both_views_and_several_searches_share_one_walk(vault, monkeypatch):
    index, looks, lstat = SearchIndex(vault.state, shares_walk=True), Counter(), os.lstat
    index.refresh(vault.view())

    def counting(path, **how):
        looks[str(path).rpartition("/")[2]] += 1
        return lstat(path, **how)

    monkeypatch.setattr(os, "lstat", counting)
    view = vault.view()
    reading_of(view), reading_of(OwnersView.of(view.root))
    assert [len(index.find(view, Asked(["zeppelin"])).hits) for _ in range(3)] == [1, 1, 1]
    assert looks["bo-reed.md"] == 1


def test_the_searches_of_one_request_catch_up_once(vault, monkeypatch):
    index, calls, catch_up = SearchIndex(vault.state, shares_walk=True), [], search_index.catch_up
    index.refresh(vault.view())
    monkeypatch.setattr(search_index, "catch_up", lambda *a: calls.append(a) or catch_up(*a))
    for view in (vault.view(), vault.view()):
        assert [len(index.find(view, Asked(["zeppelin"])).hits) for _ in range(3)] == [1, 1, 1]
    assert len(calls) == 2


def narrowed_ledger(view):
    return ledger(View(view.root, without_one_on_ones(view)), TODAY)


def test_a_narrowed_ledger_reads_no_box_again(vault, monkeypatch):
    assert ADA in {task.path for task in ledger(vault.view(), TODAY).live}
    monkeypatch.setattr(gathering, "_Gathering", None)
    assert {task.path for task in narrowed_ledger(vault.view()).live} == {"tasks.md"}


def test_a_request_that_narrowed_the_ledger_leaves_nothing_behind(vault):
    view = vault.view()
    assert narrowed_ledger(view).live
    root = weakref.ref(view.root)
    del view
    gc.collect()
    assert root() is None


def test_any_other_search_finds_a_note_saved_during_the_request(vault):
    reading_of(view := vault.view())
    vault.write(ADA, "A dirigible.\n")
    [hit] = SearchIndex(vault.state).find(view, Asked(["dirigible"])).hits
    assert hit.path == ADA


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("meeting-notes/2027-01-08-plan.md", "Nothing about anybody.\n"),
        ("meeting-notes/2027-01-08-chat.md", "---\none_on_one: Cy Lund\n---\n"),
        ("meeting-notes/Cy Lund.md", "---\ntype: person\n---\n"),
        ("1-1s/cy-lund/2027-01-08.md", "New.\n"),
        ("tasks.md", "- [ ] Plan [[Cy Lund]] #waiting\n"),
        ("context/people/ada-quill.md", "No longer Addie.\n"),
    ],
)
def test_after_a_change_the_people_are_those_that_a_new_process_finds(vault, path, text):
    def known(census):
        return [(person, person.files) for person in census.people.all], set(census.reading.notes)

    load_people(vault.view())
    vault.write(path, text)
    view = vault.view()
    assert known(census_of(view)) == known(Census(reading_of(view), view.root.config, False))


def test_a_new_one_on_one_filed_elsewhere_makes_the_last_ones_boxes_old(vault):
    def theirs():
        book = ledger(vault.view(), TODAY)
        return [task.text for task in book.live if task.path == ADA]

    assert theirs() == ["the zeppelin plan"]
    later = "meeting-notes/2027-01-08-chat.md"
    vault.write(later, "---\nattendees: [Ada Quill, Robin Vale]\n---\nWe talked.\n")
    assert later in people_with_all_notes(vault.view()).find("Ada").files
    assert theirs() == []


def test_only_the_saved_messages_that_wait_are_opened(vault, monkeypatch):
    for name, top in (("a", "author: Bo"), ("b", "for: Ada"), ("c", "for: Ada\ndone: 2027-01-06")):
        vault.write(f"{saved.layout.SAVED}/2027-01-05-{name}.md", f"---\n{top}\n---\n> {name}\n")
    opened, read = [], saved.read
    monkeypatch.setattr(saved, "read", lambda view, note: opened.append(note) or read(view, note))
    assert [each.text for each in saved.kept_for_later(vault.view())] == ["b"]
    assert len(opened) == 1


def ledgers(vault):
    """The words of the owner's open tasks, and then of the model's."""
    view = vault.view()
    return [
        sorted(task.text for task in ledger(each, TODAY).live)
        for each in (OwnersView.of(view.root), view)
    ]


@pytest.mark.parametrize(
    ("path", "top"),
    [("tasks.md", "---\nprivate: true\n---\n"), ("costa.toml", 'private = ["tasks.md"]\n')],
)
def test_the_views_stop_sharing_a_ledger_when_the_task_file_turns_private(vault, path, top):
    owners, models = ledgers(vault)
    assert owners == models == ["Call", "Read plan", "the zeppelin plan"]
    vault.write(path, top + NOTES[path])
    assert ledgers(vault) == [owners, ["Read plan", "the zeppelin plan"]]


def test_an_outdated_reading_is_freed(vault):
    ledgers(vault)
    first = weakref.ref(reading_of(vault.view()))
    vault.write("journal/2027-01-11.md", "A quiet day.\n")
    ledgers(vault)
    gc.collect()
    assert first() is None
