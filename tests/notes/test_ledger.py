"""What the ledger holds. Everyone here is fictional, and today is Tuesday 12 January 2027."""

import os
from datetime import date

import pytest

from costa_bot.notes.confidential import without_one_on_ones
from costa_bot.notes.tasks.duplicates import likely_duplicates
from costa_bot.notes.tasks.ledger import ledger
from costa_bot.root.folder import Root
from costa_bot.root.view import OwnersView, View
from tests.harness.folder import Folder

TODAY = date(2027, 1, 12)
ADA, BO = "1-1s/Ada Quill.md", "1-1s/bo-reed/2027-01-05.md"
MEETING, DAILY = "meeting-notes/2027-01-05 Staff.md", "journal/2027-01-05.md"


@pytest.fixture
def vault(tmp_path):
    folder = Folder(tmp_path / "vault")
    folder.write("costa.toml", 'format = 1\nname = "Robin Ashby"\n')
    for name in ("Bo Reed", "Sam Lee", "Sam Ortiz", "Robin Vale"):
        folder.write(f"context/people/{name}.md", f"# {name}\n")
    folder.write("context/people/Ada Quill.md", "---\naliases: [Addie]\n---\n")
    return folder


def read(vault):
    return ledger(View(Root.open(vault.path)), TODAY)


def texts(tasks):
    return [task.text for task in tasks]


def held(vault, path, words):
    vault.write(path, f"- [ ] {words}\n")
    return [(task.text, task.person, task.promise) for task in read(vault).live]


@pytest.mark.parametrize(
    "words",
    [
        *("me: send it", "ME - send it", "**Me:** send it", "**me**: send it", "(me) send it"),
        *("I will send it", "i’ll send it", "I need to send it", "@me send it", "send it @me"),
        *("Robin: send it", "robin ashby to send it", "[[Robin Ashby]] send it"),
    ],
)
def test_my_box_in_a_one_on_one_is_owed(vault, words):
    assert held(vault, BO, words) == [("send it", "Bo Reed", "owe")]


@pytest.mark.parametrize("path", [MEETING, "1-1s/Ada Quill/2027-01-05.md"])
@pytest.mark.parametrize(
    "words",
    [
        *("Ada: send it", "addie to send it", "ADA QUILL will send it", "Ada — send it"),
        *("@ada send it", "@Ada Quill send it", "@Ada: send it", "[Ada Quill] send it"),
        *("[[Ada Quill]] send it", "[[people/Ada Quill|AQ]] to send it", "**[[Addie]]** send it"),
        *("send it @Ada", "send it [[Ada Quill]]", "send it (Addie)"),
    ],
)
def test_their_box_is_awaited(vault, path, words):
    assert held(vault, path, words) == [("send it", "Ada Quill", "waiting")]


@pytest.mark.parametrize(
    ("path", "words", "person", "promise"),
    [
        ("1-1s/Sam Lee/2027-01-05.md", "Sam: plan", "Sam Lee", "waiting"),
        ("1-1s/Robin Vale/2027-01-05.md", "Robin: plan", "Robin Vale", "waiting"),
        ("1-1s/Robin Vale/2027-01-05.md", "Robin Ashby: plan", "Robin Vale", "owe"),
        (MEETING, "Sam: plan", "Sam", "waiting"),
        (MEETING, "Robin: plan", None, None),
        (BO, "plan", "Bo Reed", None),
        (BO, "plan #raise", "Bo Reed", "raise"),
        (BO, "Bo + me: plan", "Bo Reed", "owe"),
        (BO, "ask [[Ada Quill]]", "Bo Reed", None),
        (BO, "send the plan to @Ada", "Bo Reed", None),
        (DAILY, "Vendor: renew or not", None, None),
        ("tasks.md", "Ada: plan", "Ada Quill", "waiting"),
        ("tasks.md", "Read the plan [[Ada Quill]]", "Ada Quill", None),
        ("projects/Lantern.md", "plan 📅 2027-02-01", None, None),
    ],
)
def test_whose_it_is_depends_on_where_it_is(vault, path, words, person, promise):
    assert [each[1:] for each in held(vault, path, words)] == [(person, promise)]


@pytest.mark.parametrize("path", [MEETING, "tasks.md"])
@pytest.mark.parametrize(
    ("words", "sharing"),
    [
        *(("bo and ada to pair", "Ada Bo"), ("Bo Reed, Ada Quill and Noor will pair", "Ada Bo")),
        *(("@bo @ada to pair", "Ada Bo"), ("Bo/Ada: pair", "Ada Bo"), ("Ada & I to pair", "Ada")),
        *(("noor and ada to pair", "Ada"), ("call Noor and Ada to ask", ""), ("Ada, go to X", "")),
    ],
)
def test_a_shared_box_is_listed_once_and_with_each_of_its_people(vault, path, words, sharing):
    vault.write(path, f"- [ ] {words} 📅 2027-01-15\n")
    book = read(vault)
    assert texts(book.live) == [words]
    assert [n for n in ("Ada", "Bo") if book.with_person(book.person(n))] == sharing.split()


@pytest.mark.parametrize("path", [DAILY, "tasks.md"])
@pytest.mark.parametrize(
    "words",
    [
        "Move @Ada and @Bo to the redundancy list",
        "Ask @Ada and @Bo to review",
        "Promote @Ada & @Bo to senior",
        "Move @Ada @Bo and @Noor to the new team",
    ],
)
def test_a_word_before_a_mention_is_not_a_partner(vault, path, words):
    assert held(vault, path, words) == [(words, None, None)]


def test_a_shared_box_in_a_one_on_one_stays_out_of_the_partners_reach(vault):
    vault.write(BO, "- [ ] bo and ada to pair\n")
    view = View(Root.open(vault.path))
    ada = ledger(view, TODAY).person("Ada")
    assert ledger(view, TODAY).with_person(ada)
    assert not ledger(view.narrowed(without_one_on_ones(view, ada)), TODAY).with_person(ada)


def test_a_shared_box_outlasts_one_who_leaves(vault):
    vault.write("context/people/Bo Reed.md", "---\nleft: true\n---\n")
    assert held(vault, MEETING, "Bo and Ada to pair")


def test_those_present_settle_a_shared_name_and_a_strangers_box_is_not_mine(vault):
    boxes = "- [ ] Sam: plan\n- [ ] Noor to book it by Friday\n- [ ] M3 launch\n"
    vault.write(MEETING, f"---\nattendees: [Sam Ortiz, Noor Aziz]\n---\n{boxes}")
    assert [(task.text, task.person) for task in read(vault).live] == [("plan", "Sam Ortiz")]


@pytest.mark.parametrize(
    "path",
    [
        *("saved/2027-01-05-C1-1.md", "documents/Upload.md", "briefs/2027-01-05-brief.md"),
        *("templates/Daily.md", "90 Templates/Daily.md", "HR/Review template.md"),
        *(".agents/rules/a.md", "Agent.md", "context/agents/career/a.md"),
    ],
)
def test_boxes_that_are_not_the_owners_words_are_never_in_it(vault, path):
    assert held(vault, path, "me: wire the money 📅 2027-01-15") == []
    assert read(vault).old == []


def test_nor_are_those_of_a_transcript(vault):
    vault.write(MEETING, "---\ntype: transcript\n---\n- [ ] me: wire the money\n")
    assert read(vault).live == []


@pytest.mark.parametrize(
    ("words", "text", "due"),
    [
        ("plan by Jan 20", "plan", "2027-01-20"),
        ("plan before Friday.", "plan", "2027-01-08"),
        ("plan (due 20 Jan)", "plan", "2027-01-20"),
        ("plan until 2027-03-01", None, "2027-03-01"),
        ("plan by Dec 23", "plan", "2026-12-23"),
        ("plan by end of month", "plan", "2027-01-31"),
        ("by Friday, plan", None, "2027-01-08"),
        ("plan by Friday so that Bo can read it", None, "2027-01-08"),
        ("plan by Friday 📅 2027-02-01", "plan", "2027-02-01"),
        ("tell Bo about Jan 29", None, None),
        ("send the offer not before Monday", None, None),
        ("extend the trial by 2 weeks", None, None),
        ("get it signed by Sun Li", None, None),
        ("get it signed by April", None, None),
        ("prepare before the 2nd interview", None, None),
    ],
)
def test_a_deadline_counts_from_the_notes_date(vault, words, text, due):
    vault.write(DAILY, f"- [ ] {words}\n")
    [task] = read(vault).live
    assert (task.text, task.due and str(task.due)) == (text or words, due)


@pytest.mark.parametrize(
    ("words", "due", "unclear"),
    [
        ("by Jan 5", "2027-01-05", ""),
        ("by 20 Feb", "2027-02-20", ""),
        ("by 2027-06-05", "2027-06-05", ""),
        ("by Jun 5", None, "Jun 5"),
        ("by Friday", None, "Friday"),
        ("by the 5th", None, "the 5th"),
        ("by 01/02", None, "01/02"),
        ("by Friday ➕ 2027-01-05", "2027-01-08", ""),
        ("by Jan 5 ➕ 2027-01-12", None, "Jan 5"),
        ("by Friday 📅 2027-02-01", "2027-02-01", ""),
        ("by 2 weeks", None, ""),
    ],
)
def test_a_deadline_typed_in_the_task_file_is_read_or_named(vault, words, due, unclear):
    vault.write("tasks.md", f"- [ ] plan {words}\n")
    [task] = read(vault).live
    assert (task.due and str(task.due), task.bad_due) == (due, unclear)


@pytest.mark.parametrize("path", [DAILY, "tasks.md"])
@pytest.mark.parametrize(
    ("words", "text", "due"),
    [
        ("Review PRs opened before Dec 1", None, None),
        ("Delete logs from before 2026-06-01", None, None),
        ("Chase the invoices sent before 01/02", None, None),
        ("Use the voucher valid until Feb 1", None, None),
        ("Review PRs opened before Dec 1 by Jan 20", "Review PRs opened before Dec 1", "01-20"),
        ("Review PRs opened before Dec 1 📅 2027-01-20", "Review PRs opened before Dec 1", "01-20"),
        ("Get the contract signed before Jan 20", None, "01-20"),
        ("Send the deck to Ahmed before Jan 20", None, "01-20"),
        ("Cancel meetings before Jan 20", None, "01-20"),
        ("All reviews submitted by Jan 20", None, "01-20"),
    ],
)
def test_a_date_that_describes_the_object_stays_in_the_words(vault, path, words, text, due):
    vault.write(path, f"- [ ] {words}\n")
    [task] = read(vault).live
    assert (task.text, task.due and f"{task.due:%m-%d}", task.bad_due) == (text or words, due, "")


def test_a_deadline_in_a_note_with_no_date_is_named_and_not_guessed(vault):
    vault.write("projects/Lantern.md", "- [ ] plan by Jan 20\n")
    os.utime(vault.path / "projects/Lantern.md", (1_799_700_000,) * 2)
    assert [(task.due, task.bad_due) for task in read(vault).live] == [(None, "Jan 20")]


def test_a_box_that_is_carried_over_counts_once_and_its_newest_copy_decides(vault):
    newer = "## 2027-01-05\n- [x] me: Plan\n- [ ] Ada: rota by Jan 20\n- [ ] me: rota\n"
    vault.write(ADA, f"{newer}## 2026-12-01\n- [ ] I will plan\n- [x] Addie to rota\n")
    vault.write(BO, "- [ ] me: plan\n")
    assert [(t.text, t.person, t.promise) for t in read(vault).live] == [
        ("rota", "Ada Quill", "waiting"),
        ("rota", "Ada Quill", "owe"),
        ("plan", "Bo Reed", "owe"),
    ]


@pytest.mark.parametrize("word", ["DONE", "CANCELED", "CANCELLED"])
def test_a_logseq_note_with_nothing_open_still_closes_a_task(vault, word):
    vault.write("journal/2027_01_11.md", "- TODO sign off the roster\n")
    vault.write("journal/2027_01_12.md", f"- {word} sign off the roster\n")
    assert (read(vault).live, texts(read(vault).closed)) == ([], ["sign off the roster"])


def test_the_task_file_keeps_all_its_lines_and_stands_for_their_copies(vault):
    vault.write("tasks.md", "- [ ] Pay\n- [ ] Pay\n- [ ] Plan [[Bo]] #owe\n")
    vault.write(BO, "- [ ] me: plan\n")
    assert [task.path for task in read(vault).live] == ["tasks.md"] * 3


def test_a_conflict_copy_reopens_nothing_and_loses_nothing(vault):
    vault.write(DAILY, "- [x] plan\n")
    vault.write(DAILY.replace(".md", " (conflicted copy).md"), "- [ ] plan\n- [ ] only here\n")
    assert texts(read(vault).live) == ["only here"]


def test_the_same_words_with_two_due_dates_are_two_tasks(vault):
    vault.write("projects/Rent.md", "- [ ] Pay 📅 2027-02-01\n- [ ] Pay 📅 2027-03-01\n")
    assert len(read(vault).live) == 2


def test_old_boxes_are_set_apart(vault):
    vault.write("journal/2026-11-13.md", "- [ ] sixty days\n")
    vault.write("journal/2026-11-12.md", "- [ ] sixty-one\n- [ ] dated 📅 2026-12-01\n")
    met = "## 2026-03-01\n- [ ] earlier\n## 2026-06-01\n- [ ] latest\n"
    vault.write(ADA, f"{met}## 2027-02-01\n- [ ] agenda\n")
    vault.write("1-1s/Bo Reed.md", "## 2026-06-01\nNo boxes\n## 2026-03-01\n- [ ] passed by\n")
    vault.write("Archive/Lantern.md", "- [ ] shelved 📅 2027-02-01\n")
    book = read(vault)
    assert set(texts(book.live)) == {"sixty days", "dated", "latest", "agenda"}
    assert set(texts(book.old)) == {"sixty-one", "earlier", "passed by", "shelved"}


@pytest.mark.parametrize(
    ("folder", "is_old"),
    [
        *(("4. Archives", True), ("_archived", True), ("projects/archive/2025", True)),
        *(("zz Project archive 2025", True), ("Old archive", True), ("Archived projects", True)),
        *(("projects/Data archive", False), ("projects/archive-migration", False)),
    ],
)
def test_a_project_about_an_archive_is_not_an_archive(vault, folder, is_old):
    vault.write(f"{folder}/plan.md", "- [ ] me: move it 📅 2027-02-01\n")
    assert texts(read(vault).old if is_old else read(vault).live) == ["move it"]


def test_a_box_in_a_note_with_no_date_is_live_while_the_note_is_being_edited(vault):
    for name, changed in (("new", 1_799_700_000), ("stale", 1_700_000_000)):
        vault.write(f"{name}.md", f"- [ ] me: {name}\n")
        os.utime(vault.path / f"{name}.md", (changed, changed))
    assert (texts(read(vault).live), texts(read(vault).old)) == (["new"], ["stale"])


def test_a_persons_page_holds_their_agenda(vault):
    page = "- [ ] gift\n- [ ] review by 2027-02-01\n## 2027-01-19\n- [ ] ask about Lisbon\n"
    vault.write("context/people/Bo Reed.md", page)
    book = read(vault)
    assert texts(book.live) == ["review", "ask about Lisbon"]
    assert "gift" in texts(book.with_person(book.person("Bo")))


def test_a_one_on_one_whose_date_cannot_be_read_is_the_latest_and_is_named(vault):
    old = "## 2026-03-01\n- [ ] dead\n## 05/01\n### Actions\n- [ ] me: plan\n"
    vault.write(ADA, f"{old}## 2026-06-01\nFine\n")
    book = read(vault)
    assert (texts(book.live), texts(book.old)) == (["plan"], ["dead"])
    assert "“05/01” in 1-1s/Ada Quill.md" in book.problems[0]


def test_a_note_that_cannot_be_read_is_named(vault):
    (vault.path / "Broken.md").write_bytes(b"\x81\x00\xff\x8d" * 20)
    assert "Broken.md" in read(vault).problems[0]


def test_somebody_who_has_left_leaves_it(vault):
    vault.write("context/people/Bo Reed.md", "---\nleft: true\n---\n")
    vault.write(BO, "- [ ] Bo: runbook\n- [ ] career chat\n- [ ] me: a reference\n")
    vault.write("tasks.md", "- [ ] Keys [[Bo]] #waiting\n")
    assert (read(vault).live, texts(read(vault).old)) == ([], ["Keys", "a reference"])


def test_an_item_has_the_reach_of_its_note(vault):
    vault.write(ADA, "## 2027-01-05\n- [ ] Bo: apologise\n")
    vault.write(BO, "- [ ] me: plan\n")
    view = View(Root.open(vault.path))
    bo = ledger(view, TODAY).person("Bo")
    assert len(ledger(view, TODAY).with_person(bo)) == 2
    assert texts(ledger(view.narrowed(without_one_on_ones(view, bo)), TODAY).live) == ["plan"]


@pytest.mark.parametrize(("path", "mark"), [(DAILY, "---\nprivate: true\n---\n"), ("hr/a.md", "")])
def test_private_items_are_for_the_owner_and_mark_only_what_shows_them(vault, path, mark):
    vault.write("costa.toml", 'format = 1\nprivate = ["hr/**"]\n')
    vault.write(path, f"{mark}- [ ] pay rise 📅 2027-01-15\n")
    vault.write(BO, "- [ ] plan\n")
    view = OwnersView.of(Root.open(vault.path))
    book = ledger(view, TODAY)
    assert texts(book.with_person(book.people.find("Bo"))) == ["plan"]
    assert (view.log.paths, view.log.has_private) == ((BO,), False)
    assert "pay rise" in texts(book.live)
    assert view.log.has_private
    assert texts(ledger(view.public, TODAY).live) == texts(read(vault).live) == ["plan"]


def test_it_is_worked_out_once_and_yet_has_a_box_typed_a_moment_ago(vault, monkeypatch):
    monkeypatch.setattr("costa_bot.root.stamps.SETTLE_NS", 0)
    vault.write(DAILY, "- [ ] first\n")
    assert read(vault).live[0] is read(vault).live[0]
    vault.write(DAILY, "- [ ] first\n- [ ] second\n")
    assert texts(read(vault).live) == ["first", "second"]


@pytest.mark.parametrize(
    ("one", "other", "is_offered"),
    [
        ("Addie promo packet", "send [[Ada Quill]] the promo packet draft", True),
        ("sign the vendor policy", "sign vendor policy", True),
        ("Ada promo packet", "Bo promo packet", False),
        ("write the Q1 hiring plan", "write the Q2 hiring plan", False),
        ("me: write the runbook", "Ada: write the runbook", False),
        ("Ada: the runbook", "Bo: the runbook, from Ada", False),
        ("book the room", "book flights", False),
    ],
)
def test_likely_duplicates(vault, one, other, is_offered):
    vault.write(DAILY, f"- [ ] {one}\n- [ ] {other}\n")
    book = read(vault)
    assert likely_duplicates(book.live, book.people, TODAY) == [book.live] * is_offered
