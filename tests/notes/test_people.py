"""Everyone here is fictional."""

from datetime import UTC, date, datetime

import pytest

from costa_bot.calendars import Attendee, Event
from costa_bot.errors import CostaError
from costa_bot.notes.people import file_note, load_people, one_on_ones
from costa_bot.notes.tasks.ledger import ledger
from costa_bot.root.folder import Root
from costa_bot.root.overlay import Overlay
from costa_bot.root.view import View

RUNNING = "# Mei\n\n## 5 Jan 2027\nNew\n### Due 2027-03-01\nSoon\n\n## 2026-12-01\n- [ ] Course\n"
PAGE = "---\naliases: [Tom]\nemail: TH@example.com\nslack: U0TOMAS\n---\n# Tomás Herrera\n"


@pytest.fixture
def view(root):
    root.write("context/people/tomas-herrera.md", PAGE)
    root.write("1-1s/Tomás/2027-01-04.md", "Rota")
    root.write("1-1s/sam-lee/2027-01-04.md", "One")
    root.write("1-1s/2026-12-01 1-1 with Sam Ortiz.md", "Two")
    root.write("1-1s/archive/Søren.md", "Three")
    root.write("1-1s/mei.md", RUNNING)
    root.write("1-1s/README.md", "How I run these")
    return View(Root.open(root.path))


def test_people_come_from_pages_folders_file_names_and_promises(view, root):
    root.write("tasks.md", "- [ ] Pay [[Noor]] #owe\n- [ ] Rota [[Tom]] #owe\n- [ ] [[Lantern]]\n")
    names = [person.name for person in load_people(view).all]
    assert names == ["Mei", "Noor", "Sam Lee", "Sam Ortiz", "Søren", "Tomás Herrera"]


@pytest.mark.parametrize(
    "text",
    [
        "TOMAS",
        "Toma\u0301s h",
        "@tom",
        "Herrera, Tomás",
        "th@example.com",
        "<mailto:th@example.com|th@example.com>",
        "<@U0TOMAS>",
        "[[people/tomas-herrera|T]]",
    ],
)
def test_one_person_is_found_by_any_of_their_names(view, text):
    assert load_people(view).find(text).files == ("1-1s/Tomás/2027-01-04.md",)


def test_two_matches_get_a_question_and_none_the_nearest_names(view):
    people = load_people(view)
    assert people.find("soren").name == "Søren"
    with pytest.raises(CostaError, match=r"Which sam: Sam Lee or Sam Ortiz\?"):
        people.find("sam")
    with pytest.raises(CostaError, match=r"Did you mean Tomás Herrera\?"):
        people.find("Thomas")


def test_a_namesakes_notes_are_not_merged_into_somebody_elses(view, root):
    root.write("context/people/sam-lee.md", "")
    root.write("1-1s/sam/2027-01-01.md", "Another Sam")
    people = load_people(view)
    assert people.find("Sam Lee").files == ("1-1s/sam-lee/2027-01-04.md",)
    assert people.owner_of("1-1s/sam/2027-01-01.md").name == "Sam"
    assert people.owner_of("1-1s/sam-lee/not-yet.md").name == "Sam Lee"
    assert people.owner_of("journal/sam.md") is None


def test_a_private_person_or_note_is_not_shown(view, root):
    root.write("1-1s/hidden.md", "---\nprivate: true\n---\n")
    root.write("1-1s/sam-lee/2027-01-11.md", "---\nprivate: true\n---\n- [ ] Secret\n")
    people = load_people(view)
    assert not people.matching("hidden")
    assert [note.text for note in one_on_ones(view, people.find("Sam Lee"))] == ["One"]
    assert not ledger(view, date(2027, 1, 12)).with_person(people.find("Sam Lee"))


@pytest.mark.parametrize(
    ("title", "guests", "name"),
    [
        ("Catch up", [("", "th@example.com")], "Tomás Herrera"),
        ("Chat", [("Lee, Sam", "s@example.com")], "Sam Lee"),
        ("Chat", [("", "sam.ortiz@example.com")], "Sam Ortiz"),
        ("Sam Lee 1:1", [], "Sam Lee"),
        ("Mei's one-on-one", [], "Mei"),
        ("Robin <> Tom weekly", [], "Tomás Herrera"),
        ("1:1", [("", "th@example.com"), ("Me", "me@home.example")], "Tomás Herrera"),
        ("Sam 1:1", [], None),
        ("Mei's promotion case", [], None),
        ("Mei at 11:10", [], None),
        ("Mei / Tom", [], None),
        ("Tom / Robin", [("Tom Vendor", "tom@vendor.example")], None),
        ("Planning", [("", "th@example.com"), ("Ann", "ann@example.com")], None),
    ],
)
def test_a_one_on_one_is_known_by_its_guest_or_its_title(view, title, guests, name):
    at = datetime(2027, 1, 12, tzinfo=UTC)
    event = Event(at, at, title, False, attendees=tuple(Attendee(*each) for each in guests))
    met = load_people(view).met_in(event)
    assert (met and met.name) == name


def test_the_owners_own_page_is_not_somebody_they_meet(view, root):
    root.configure('emails = ["robin@example.com"]')
    root.write("context/people/robin.md", "---\nemail: Robin@example.com\n---\n")
    at = datetime(2027, 1, 12, tzinfo=UTC)
    people = load_people(View(Root.open(root.path)))
    assert people.met_in(Event(at, at, "Mei / Robin 1:1", False)).name == "Mei"


def test_a_running_file_is_split_at_its_meetings_and_joined_with_dated_files(view, root):
    root.write("1-1s/mei/2026-12-15.md", "Between")
    root.write("1-1s/mei/2026-01-01.md", "Бюджет на год".encode("cp1251"))
    notes = list(one_on_ones(view, load_people(view).find("mei")))
    assert [str(note.day) for note in notes[:3]] == ["2027-01-05", "2026-12-15", "2026-12-01"]
    assert notes[0].text.endswith("Soon")
    assert "UTF-8" in notes[3].problem


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("## 2027-01-05\nB\n## 2027-01-01\nA\n", "## 2027-01-12\n\nN\n\n{}"),
        ("### 2027-01-01\r\nA\r\n### 2027-01-05\r\nB", "{}\r\n\r\n### 2027-01-12\r\n\r\nN\r\n"),
        ("## 2027-01-12\nA\n", "{}\nN\n"),
    ],
)
def test_a_note_keeps_the_order_and_style_of_a_running_file(view, root, before, after):
    root.write("1-1s/mei.md", before)
    overlay = Overlay(view.root)
    path = file_note(overlay, load_people(view).find("mei"), date(2027, 1, 12), "N")
    assert (path, overlay.read(path)) == ("1-1s/mei.md", after.format(before))


def test_a_checkbox_carried_over_counts_once_and_its_newest_copy_decides(view, root):
    root.write("1-1s/mei/2026-11-01.md", "- [ ] Course\n- [ ] Budget\n")
    root.write("1-1s/mei/2026-11-15.md", "- [x] Budget\n")
    people = load_people(view)
    [task] = ledger(view, date(2027, 1, 12)).with_person(people.find("mei"))
    assert (task.text, task.path, task.created) == ("Course", "1-1s/mei.md", date(2026, 12, 1))


def test_bold_dates_divide_a_running_file_and_a_note_keeps_to_them(view, root):
    root.write("1-1s/mei.md", "**2027-01-05**\nNew\n- 2027-03-01\n\n**1 Dec 2026:**\nOld\n")
    mei, overlay = load_people(view).find("mei"), Overlay(view.root)
    assert [str(note.day) for note in one_on_ones(view, mei)] == ["2027-01-05", "2026-12-01"]
    path = file_note(overlay, mei, date(2027, 1, 12), "Newer")
    assert overlay.read(path).startswith("**2027-01-12**\n\nNewer\n\n**2027-01-05**")


def test_a_topic_after_a_name_or_a_folder_of_people_is_nobody_new(view, root):
    before = [person.name for person in load_people(view).all]
    root.write("1-1s/2027-01-06 Mei career chat.md", "Words")
    root.write("1-1s/Direct reports/Mei/2027-01-07.md", "Words")
    root.write("1-1s/2027-01-06 Mei van Dam.md", "Words")
    people = load_people(View(Root.open(root.path)))
    assert sorted(person.name for person in people.all) == sorted([*before, "Mei van Dam"])
    assert len(people.find("mei").files) == 3
