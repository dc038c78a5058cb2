import os
import sqlite3
import stat
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest
from filelock import FileLock

from costa_bot.root import stamps
from costa_bot.search import freshness
from costa_bot.search.index import StillIndexingError


@pytest.fixture(params=["young", "settled"])
def either_age(request):
    if request.param == "settled":
        request.getfixturevalue("settled")


def test_an_edit_a_rename_and_a_deletion_show_at_once(archive, either_age):
    archive.write("old/a.md", "The vendor is Acme.\n")
    assert archive.paths("acme") == ["old/a.md"]
    archive.edit("old/a.md", "Acme", "Globex")
    assert (archive.paths("acme"), archive.paths("globex")) == ([], ["old/a.md"])
    (archive.path / "old").rename(archive.path / "new")
    assert archive.paths("globex") == ["new/a.md"]
    (archive.path / "new/a.md").unlink()
    assert archive.paths("globex") == []


def test_an_edit_shows_on_a_disk_whose_clock_is_too_coarse_to_tell(archive, monkeypatch):
    monkeypatch.setattr(stamps, "hash", lambda numbers: 1, raising=False)
    archive.write("a.md", "alpha\n")
    archive.search("alpha")
    archive.write("a.md", "omega\n")
    assert archive.paths("omega") == ["a.md"]


def test_an_edit_that_puts_back_the_size_and_time_shows(archive, settled):
    file = archive.write("a.md", "alpha\n")
    before = file.stat()
    archive.search("alpha")
    while file.stat().st_ctime_ns == before.st_ctime_ns:
        archive.write("a.md", "omega\n")
        os.utime(file, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert archive.paths("omega") == ["a.md"]


def test_only_what_changed_is_read_again(archive, settled):
    for name in "abc":
        archive.write(f"{name}.md", "alpha\n")
    totals = []
    for more in ("", "omega\n"):
        archive.write("d.md", f"alpha\n{more}")
        for _ in range(2):
            archive.index.refresh(archive.view(), lambda done, total: totals.append(total))
    assert totals == [4, 1]


def run_sql(file, sql):
    with closing(sqlite3.connect(file)) as db:
        db.executescript(sql)


@pytest.mark.parametrize(
    "damage",
    [
        lambda file: file.unlink(),
        lambda file: file.write_bytes(b"not a database" * 100),
        lambda file: file.write_bytes(file.read_bytes()[:20_000]),
        lambda file: file.write_bytes(file.read_bytes()[:20_000] + b"\xff" * 200_000),
        lambda file: run_sql(file, "DROP TABLE texts"),
        lambda file: run_sql(file, "DELETE FROM texts"),
        lambda file: run_sql(file, "PRAGMA user_version = 7"),
    ],
)
def test_a_damaged_index_rebuilds_itself(archive, settled, damage):
    archive.write("a.md", "alpha\n")
    archive.search("alpha")
    damage(archive.index_file)
    assert archive.paths("alpha") == ["a.md"]
    assert stat.S_IMODE(archive.index_file.stat().st_mode) == 0o600


def test_a_stopped_build_goes_on_where_it_was(archive, settled, monkeypatch):
    monkeypatch.setattr(freshness, "BATCH", 2)
    for name in "abcde":
        archive.write(f"{name}.md", "alpha\n")
    progress = []
    archive.index.refresh(
        archive.view(), lambda *at: progress.append(at), lambda: len(progress) > 1
    )
    assert len(archive.paths("alpha", on_progress=lambda *at: progress.append(at))) == 5
    assert progress == [(0, 5), (2, 5), (0, 3), (2, 3)]


def test_waiting_for_another_build_can_be_stopped(archive):
    with FileLock(f"{archive.index_file}.lock"), ThreadPoolExecutor() as pool:
        waiting = pool.submit(archive.search, "alpha", should_stop=lambda: True)
        assert isinstance(waiting.exception(), StillIndexingError)


def test_first_searches_at_the_same_time_agree(archive):
    for number in range(20):
        archive.write(f"{number}.md", "alpha\n")
    with ThreadPoolExecutor(4) as pool:
        found = pool.map(lambda _: len(archive.paths("alpha", limit=50)), range(4))
    assert list(found) == [20] * 4


def test_each_file_left_out_has_a_reason(archive):
    archive.write("a.md", "alpha\n")
    archive.write("latin.md", b"alpha \x81")
    archive.write("photo.png", b"\x89PNG alpha")
    archive.write("templates/daily.md", "alpha\n")
    archive.write("secret.md", "---\nprivate: true\n---\nalpha\n")
    (archive.path / "link.md").symlink_to("a.md")
    assert archive.paths("alpha") == ["a.md"]
    reasons = dict(archive.index.skipped(archive.view()))
    assert "Save it as UTF-8" in reasons["latin.md"]
    assert "not a kind of file" in reasons["photo.png"]
    assert "is a link" in reasons["link.md"]
    assert "secret.md" not in reasons


def test_moving_the_templates_folder_changes_what_is_searched(archive, settled):
    archive.write("templates/a.md", "alpha\n")
    archive.write("forms/b.md", "alpha\n")
    assert archive.paths("alpha") == ["forms/b.md"]
    archive.configure('[folders]\ntemplates = "forms"')
    assert archive.paths("alpha") == ["templates/a.md"]


def test_dropped_files_and_the_catalog_need_no_import(archive):
    files = {
        "call.vtt": "WEBVTT\n\n00:00:01.000 --> 00:00:02.000\n<v Ana>alpha</v>\n",
        "people.csv": "name,team\nAna,alpha\n",
        ".agents/rules/tone.mdc": "alpha\n",
        ".agents/history/2026-01-01.md": "alpha\n",
        "context/agents/team/agent.json": '{"description": "alpha"}',
    }
    for name, text in files.items():
        archive.write(name, text)
    assert set(archive.paths("alpha")) == set(files)


def test_personal_agents_are_searched_only_when_switched_on(archive, tmp_path):
    archive.write(tmp_path / "user/.agents/notes/a.md", "alpha\n")
    assert archive.paths("alpha") == []
    archive.configure("personal_agents = true")
    assert archive.paths("alpha") == ["~/.agents/notes/a.md"]


def test_a_note_comes_back_when_the_pattern_that_hid_it_is_removed(archive, settled):
    archive.write("hr/a.md", "alpha\n")
    archive.write("hr/b.md", "alpha\n")
    found = []
    for private in ("[]", '["hr/a.md"]', "[]", '["hr/**"]', "[]"):
        archive.write("costa.toml", f"format = 1\nprivate = {private}\n")
        archive.search("alpha")  # The second search finds nothing changed, and marks the folder.
        found.append(len(archive.paths("alpha")))
    assert found == [2, 1, 2, 0, 2]


def test_a_search_without_briefs_leaves_them_indexed_and_still_finds_a_copy(archive, settled):
    archive.write("briefs/2027-01-04-brief.md", "The launch.\n")
    archive.write("Website copy.md", "The launch.\n")
    archive.search("launch")
    assert archive.paths("launch", with_briefs=False) == ["Website copy.md"]
    totals = []
    assert len(archive.paths("launch", on_progress=lambda _, total: totals.append(total))) == 2
    assert totals == []
