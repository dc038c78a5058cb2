"""Whose 1-on-1 a note is, and who there is. Everyone here is fictional."""

from datetime import UTC, datetime, timedelta

import pytest

from costa_bot.calendars import Attendee, Event
from costa_bot.notes.confidential import Confidences, people_with_all_notes, without_one_on_ones
from costa_bot.notes.people import load_people
from costa_bot.root.folder import Root
from costa_bot.root.view import View

CALL = "meeting-notes/2026-12-17 call.vtt"
NOTE = "meeting-notes/2026-12-17 billing.md"


def captions(*voices):
    cues = (f"00:00:0{n}.000 --> 00:00:0{n}.900\n{who}: Words.\n" for n, who in enumerate(voices))
    return "\n".join(["WEBVTT\n", *cues])


@pytest.fixture
def look(root):
    root.configure('name = "Robin Vale"')
    root.write("1-1s/mara-quill/2026-09-01.md", "Met.\n")
    root.write("1-1s/tobin-reed/2026-12-11.md", "Met.\n")
    root.write("context/people/mara-quill.md", "---\naliases: [Mo]\n---\n")
    return lambda: View(Root.open(root.path))


def readers(view, path, events=()):
    people = load_people(view)
    return [
        name
        for name in ("Mara", "Tobin", None)
        if view.narrowed(without_one_on_ones(view, name and people.find(name), events)).shows(path)
    ]


def names(view):
    return [person.name for person in load_people(view).all]


@pytest.mark.parametrize(
    ("path", "text"),
    [
        (CALL, captions("Notetaker", "Mara Quill", "Robin Vale")),
        (CALL, captions("Mara’s iPhone", "Robin Vale")),
        (CALL, captions("Mara Quill", "+1 555 0100", "Mo's iPad", "Robin", "Fireflies.ai")),
        (NOTE, "---\nattendees: [Mara Quill, Robin Vale]\n---\nTobin is hard work."),
        (NOTE, "Present: me, Mo\n"),
        (NOTE, "Attendees: Robin, Mara, Read AI, tl;dv, MeetGeek, Avoma Assistant, Otter AI\n"),
        (NOTE, "Attendees: Quill, Mara; Vale, Robin; Room 4\n"),
        (NOTE, "Attendees:\n- Mara - EM\n- robin.vale@example.com\n- Wants billing\n"),
        (NOTE, "With: Mara\n## Transcript\nMe: How is it?\nThem: Tobin is hard work.\n"),
        ("meeting-notes/2026-12-17 About Tobin 1-1.md", "With: Mara\n"),
        ("Granola/Mara _ Robin.md", "---\ncreated: 2026-12-17T10:00:00Z\n---\n"),
        ("meeting-notes/2026-12-17-catch-up-with-mo.md", "Words."),
        ("Team/Mara Quill/2026-12-17.md", "Words."),
        (NOTE, '---\none_on_one: "Mara Quill"\n---\n'),
    ],
)
def test_a_one_on_one_is_known_by_who_was_there(root, look, path, text):
    root.write(path, text)
    assert readers(look(), path) == ["Mara"]
    assert path in people_with_all_notes(look()).find("Mara").files


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("Inbox/Untitled.md", "skip level w/ Yuki: says that Tobin is hard work"),
        ("journal/2026-12-17.md", "## 1:1 with Mara\n- Words\n## Tobin 1:1\n- Words\n"),
        (CALL, captions("Speaker 1", "Speaker 2")),
        (CALL, captions("Mara Quill", "Robin Vale", "Unknown Speaker")),
        (CALL, captions("Robin Vale", "+1 555 0100")),
        (CALL, captions("Mara Quill", "Tobin Reed")),
        (NOTE, "Attendees: Robin Vale, Yuki Sato\n"),
        (NOTE, "## Transcript\nMe: How is it?\nThem: Tobin is hard work.\n"),
        ("meeting-notes/2026-12-17 1-1.md", "Words."),
        ("1-1s/2026-12-17.md", "Words."),
    ],
)
def test_a_note_that_may_be_one_is_withheld_and_asked_about(root, look, path, text):
    root.write(path, text)
    assert readers(look(), path) == []
    assert [each for each, _ in Confidences(look()).doubts()] == [path]


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("meeting-notes/2026-12-17 Mara career conversation.md", "Words."),
        ("meeting-notes/2026-12-17-mara-quill-performance-review.md", "Words."),
        (NOTE, "---\nperson: Mara Quill\n---\nWords."),
    ],
)
def test_a_dated_note_on_one_persons_affairs_is_kept_for_them(root, look, path, text):
    root.write(path, text)
    assert readers(look(), path) == ["Mara"]
    assert [each for each, _ in Confidences(look()).doubts()] == [path]


@pytest.mark.parametrize(
    ("path", "text"),
    [
        (CALL, captions("Mara Quill", "Robin Vale", "Ines Costa")),
        (NOTE, "Attendees: Mara, Tobin\n- Kudos to Tobin.\n"),
        ("meeting-notes/2026-12-17 Staff.md", "- Mara: shipped\n- Tobin: away\n- 1:1s move\n"),
        (
            "journal/2026-12-17.md",
            "- skip level\n- 1:1 with Mara\n- [ ] Move the 1:1 with Mara a day\n",
        ),
        ("meeting-notes/2026-12-17 Mara's launch.md", "Words."),
        ("meeting-notes/2026-12-17 Mara design review.md", "Words."),
        ("meeting-notes/2026-12-17 1-1.md", "---\none_on_one: false\n---\n"),
    ],
)
def test_a_group_meeting_gets_through(root, look, path, text):
    root.write(path, text)
    assert readers(look(), path) == ["Mara", "Tobin", None]


@pytest.mark.parametrize(
    ("guests", "text", "expected"),
    [
        (["Mara Quill", "Robin Vale"], captions("Speaker 1", "Speaker 2"), ["Mara"]),
        (["Mara Quill", "Tobin Reed"], captions("Mara Quill"), ["Mara", "Tobin", None]),
    ],
)
def test_the_calendar_settles_what_the_voices_do_not(root, look, guests, text, expected):
    path, at = "meeting-notes/GMT20261217-100200.vtt", datetime(2026, 12, 17, 10, tzinfo=UTC)
    root.write(path, text)
    invited = tuple(Attendee(name, "") for name in guests)
    event = Event(at, at + timedelta(minutes=30), "Billing", False, attendees=invited)
    assert readers(look(), path) == []
    assert readers(look(), path, [event]) == expected


@pytest.mark.parametrize("link", ["1-1s", "1-1s/mara-quill", "1-1s/mara-quill/2026-09-01.md"])
def test_it_holds_through_a_symbolic_link(root, look, link):
    (root.path / link).rename(root.path / "elsewhere.md")
    (root.path / link).symlink_to(root.path / "elsewhere.md")
    filed = "1-1s/mara-quill/2026-09-01.md"
    assert (
        readers(look(), filed) == readers(look(), filed.replace(link, "elsewhere.md")) == ["Mara"]
    )
    assert len(load_people(look()).find("Mara").files) == 1


@pytest.mark.parametrize(
    "path",
    [
        "1-1s/Mara Quill 0f1e2d3c4b5a46978877665544332211.md",
        "1-1s/goals/mara-quill-goals.md",
        "1-1s/Growth/Mara Quill.md",
        "1-1s/2026-12-17 Robin & Mo.md",
    ],
)
def test_ids_and_topic_folders_are_not_people(root, look, path):
    root.write(path, "Words.")
    assert names(look()) == ["Mara Quill", "Tobin Reed"]
    assert path in load_people(look()).find("Mara").files


@pytest.mark.parametrize(
    "mark",
    [
        " (Robin's conflicted copy 2026-12-20)",
        ".sync-conflict-20261220-101010-ABCDEFG",
        "-DESKTOP-4F2K9",
        " 2",
        " (1)",
    ],
)
def test_a_sync_tools_copy_is_nobody_and_in_nobodys_prep(root, look, mark):
    for name in ("1-1s/Tobin Reed", "context/people/mara-quill"):
        root.write(f"{name}.md", "Words.")
        root.write(f"{name}{mark}.md", "Words.")
    assert names(look()) == ["Mara Quill", "Tobin Reed"]
    assert readers(look(), f"1-1s/Tobin Reed{mark}.md") == []


def test_a_page_counts_wherever_it_is(root, look):
    root.write("20 People/Jose\u0301 Ruiz.md", "---\ntags: [person]\naliases: [Pepe]\n---\n")
    root.write("1-1s/people/Tobin-Reed.md", "Likes detail.")
    root.write("20 People/_Org.md", "# My org")
    root.write("Projects/Heron.md", "---\naliases: [ledger]\n---\n")
    root.write("Old templates/Person.md", "---\ntags: [person]\n---\n")
    assert names(look()) == ["Jos\u00e9 Ruiz", "Mara Quill", "Tobin Reed"]
    assert load_people(look()).find("Pepe Ruiz").name == "Jos\u00e9 Ruiz"
    assert load_people(look()).find("Tobin").page == "1-1s/people/Tobin-Reed.md"


def test_the_owner_is_not_a_person_and_an_alias_names_a_one_on_one(root, look):
    root.write("context/people/robin-vale.md", "---\naliases: [RV]\n---\n")
    root.write("1-1s/Robin Vale.md", "Words.")
    at = datetime(2026, 12, 17, tzinfo=UTC)
    assert names(look()) == ["Mara Quill", "Tobin Reed"]
    for title in ("Mo:Robin", "RV / Mo", "Mo 1:1"):
        assert load_people(look()).met_in(Event(at, at, title, False)).name == "Mara Quill"
