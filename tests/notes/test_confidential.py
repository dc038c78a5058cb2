import pytest

from costa_bot.notes.confidential import is_made_for, without_one_on_ones
from costa_bot.notes.people import load_people
from costa_bot.root.folder import Root
from costa_bot.root.view import View

CAPTIONS = (
    "WEBVTT\n\n00:00:01.000 --> 00:00:02.000\nRobin Owner: How is it going?\n\n"
    "00:00:03.000 --> 00:00:04.000\nOmar Said: Badly, with Priya.\n"
)
OMARS = {
    "1-1s/omar/2027-01-07 trouble with Priya.md": "Words.",
    "1-1s/omar/plan.pdf": "Words.",
    "1-1s/Skip levels/Omar.md": "## 2027-01-04\nWords.",
    "documents/Omar 1_1 2027-01-09.txt": "Words.",
    "meeting-notes/2027-01-08-meeting.md": '---\nspeakers: ["Robin Owner", "Omar Said"]\n---\nHi.',
    "meeting-notes/GMT20270108-100000_Recording.vtt": CAPTIONS,
    "Notes/Talk with Omar.md": "---\ntags: [meeting, 1on1]\n---\nWords.",
    "context/people/omar.md": "# Omar\n\n## 2027-01-04\nWords.",
}


@pytest.fixture
def view(root):
    root.write("1-1s/priya.md", "## 2027-01-05\nWords.\n")
    root.write("1-1s/omar/2027-01-06.md", "Words.\n")
    return View(Root.open(root.path))


def reaches(view, name, path):
    return without_one_on_ones(view, name and load_people(view).find(name))(path)


@pytest.mark.parametrize("path", OMARS)
def test_a_one_on_one_stays_with_its_person_wherever_it_is_filed(root, view, path):
    root.write(path, OMARS[path])
    assert [name for name in ("Omar", "Priya", None) if reaches(view, name, path)] == ["Omar"]


@pytest.mark.parametrize(
    "fields",
    ["speakers: [Robin, Omar, Priya]", "attendees: [Omar, Priya, me]", "tags: [2027-1-1]"],
)
def test_other_meetings_are_open_to_every_prep(root, view, fields):
    root.write("meeting-notes/sync.md", f"---\n{fields}\n---\nWords.")
    assert reaches(view, "Priya", "meeting-notes/sync.md")


def test_a_promise_to_their_whole_name_does_not_open_their_recording(root, view):
    root.write("tasks.md", "- [ ] The form [[Omar Said]] #owe\n")
    root.write("meeting-notes/recording.vtt", CAPTIONS)
    assert not reaches(view, "Priya", "meeting-notes/recording.vtt")


def test_a_name_inside_another_gives_no_claim_to_their_notes(root, view):
    root.write("1-1s/priya-nair.md", "## 2027-01-05\nWords.\n")
    assert not reaches(view, "Priya", "1-1s/priya-nair.md")
    priya = load_people(view).find("Priya")
    assert not is_made_for(priya, "briefs/2027-01-12-prep-supriya.md")
    assert is_made_for(priya, "briefs/2027-01-12-prep-priya-2.md")


def test_a_draft_for_one_person_is_out_of_anothers_prep(view):
    assert not reaches(view, "Priya", "documents/2027-01-12-draft-omar.md")
    assert reaches(view, "Priya", "documents/first-draft-of-the-plan.md")
