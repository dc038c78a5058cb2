"""One reading of the vault. Everyone here is fictional."""

from dataclasses import replace
from datetime import date

import pytest

from costa_bot.notes.archive import newest_first
from costa_bot.notes.reading import all_notes, parse_note, read_note
from costa_bot.root.folder import Root
from costa_bot.root.view import OwnersView, View


def note(text, path="notes/a.md"):
    return parse_note(path, text.encode())


@pytest.mark.parametrize(
    ("path", "text", "day"),
    [
        ("2026-03-10 Vendors.md", "---\ndate: 2020-01-01\n---\n", "2026-03-10"),
        ("a.md", "---\ncreated: 2026-12-17T10:00:00Z\n---\n", "2026-12-17"),
        ("a.md", "# Vendor choice\n\nDate: March 10, 2026\n", "2026-03-10"),
        ("a.md", "Dec 17, 2026\n\nWords.\n", "2026-12-17"),
        ("2025-staff.md", "## October 14\n", "2025-10-14"),
        ("a.md", "## 17. Dezember 2026\n## 5. November 2026\n", "2026-12-17"),
        ("a.md", "## 1er août 2026\n", "2026-08-01"),
        ("a.md", "## 3 de marzo de 2026\n", "2026-03-03"),
        ("a.md", "## 2026年12月17日\n", "2026-12-17"),
        ("a.md", "## October 14\n", None),
        ("a.md", "# Plan\nWe ship the ledger on 2027-01-15.\n", None),
        ("a (conflicted copy 2026-12-20).md", "Words.\n", None),
    ],
)
def test_a_note_is_dated_by_its_own_words_or_not_at_all(path, text, day):
    assert note(text, path).day == (day and date.fromisoformat(day))


def test_a_heading_in_an_unknown_language_is_named():
    found = note("## 17. joulukuuta 2026\nNew\n## 2026-11-05\nOld\n")
    assert found.unclear_heading == "17. joulukuuta 2026"


def test_a_task_is_as_old_as_the_meeting_that_it_is_under():
    tasks = note("- [ ] Standing\n## 2026-12-17\n- [ ] New\n## 2026-11-05\n- [ ] Old\n").tasks
    assert [task.created for task in tasks] == [None, date(2026, 12, 17), date(2026, 11, 5)]


@pytest.mark.parametrize(
    "text",
    [
        "---\nattendees:\n  - Mara Quill\n  - Robin Vale\n---\n",
        '---\nparticipants: ["[[People/Mara Quill|Mara]]", Robin Vale, Otter.ai]\n---\n',
        "# Sync\n**Attendees:** Mara Quill (she/her) and Robin Vale\n",
        "## Attendees\n\n- Mara Quill\n- Robin Vale\n\n## Notes\n- Words\n",
        "Attendees:\r\r- Mara Quill\r- Robin Vale\r",
        "attendees:: [[Mara Quill]] [[Robin Vale]]\n",
        "Invited [Mara Quill](mailto:m@example.com) [Robin Vale](mailto:r@example.com)\n",
    ],
)
def test_a_list_of_who_was_there_is_read(text):
    assert (note(text).attendees, note(text).is_transcript) == (("Mara Quill", "Robin Vale"), False)


@pytest.mark.parametrize(
    "turn",
    [
        "### 00:00:0{0}\n\n**{1}:** Some words.  ",
        "{1}  0:0{0}\nSome words.\n",
        "[00:00:0{0}] {1}: Some words.",
        "**{1}** *[00:0{0}]*: Some words.",
        "0:0{0} - {1} (Acme)\n  Some words.",
        "### {1} (00:00:0{0})\nSome words.",
        "{0}\n00:00:0{0},000 --> 00:00:0{0},900\n{1}: Some words.\n",
        "{1}: Some words.",
    ],
)
def test_speakers_are_read_in_any_transcripts_form(turn):
    voices = ["Mara Quill", "Robin Vale", "Notetaker", "Mara Quill", "Robin Vale"]
    found = note("\n".join(turn.format(*each) for each in enumerate(voices)))
    assert (found.attendees, found.is_transcript) == (("Mara Quill", "Robin Vale"), True)


@pytest.mark.parametrize(
    "text",
    [
        "Mara: shipped billing\nTobin: on leave\nInes: hiring\n",
        "09:30 Standup: quiet\n11:00 Review: long\n15:00 Standup: again\n",
        "Q: Why?\nA: Cost.\nQ: When?\nA: May.\n",
        "People: nothing new to report on this front\n",
    ],
)
def test_an_ordinary_note_has_no_speakers(text):
    assert (note(text).attendees, note(text).is_transcript) == ((), False)


def test_a_surname_that_is_also_a_note_takers_is_a_person():
    assert note("Present: Wei Gong, Gong, Fathom Notetaker\n").attendees == ("Wei Gong",)


def test_a_view_gets_only_the_notes_that_it_shows(root):
    root.write("notes/open.md", "Words.")
    root.write("notes/secret.md", "---\nprivate: true\n---\n")
    root.write("notes/gone.md", "Words.")
    pending = {"notes/new.md": b"# New", "notes/gone.md": None}
    view = View(Root.open(root.path), lambda path: path.startswith("notes/"), pending)
    assert sorted(each.path for each in all_notes(view)) == ["notes/new.md", "notes/open.md"]
    assert read_note(view, "notes/new.md").title == "New"
    assert read_note(view, "notes/secret.md") is None
    assert "notes/secret.md" in [each.path for each in all_notes(OwnersView.of(view.root))]


def test_one_request_walks_once_and_the_next_sees_an_edit(root):
    root.write("notes/a.md", "# Old")
    view = View(Root.open(root.path), lambda path: path == "notes/a.md")
    [first] = all_notes(view)
    root.write("notes/a.md", "# New")
    assert all_notes(view.unlogged()) == [first]
    assert all_notes(replace(view, root=Root.open(root.path)))[0].title == "New"


def test_a_list_says_which_of_its_notes_have_no_date(root):
    root.write("notes/a.md", "Words.")
    [listed] = newest_first(View(Root.open(root.path)), ["notes/a.md"])
    assert not listed.is_dated
