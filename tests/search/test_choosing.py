"""What gets a place among the results. Everybody here is fictional."""

from datetime import date, timedelta

import pytest

from costa_bot.root.starter import starter_files
from costa_bot.root.view import everywhere
from costa_bot.search.finding import Asked
from costa_bot.search.hits import EXCERPT_CHARS

ROUTINE = "Check the vendor dashboard, clear the inbox, review open alerts, update the team board"


def find(archive, *phrasings, reach=everywhere, **options):
    return archive.index.find(archive.view(reach), Asked(phrasings, **options))


@pytest.mark.parametrize(
    "name",
    [
        "briefs/{}.md",
        "context/agents/a{}/agent.json",
        "Backups/{}.md",
        "plan {} (conflicted copy).md",
        "plan {}.sync-conflict-A1.md",
        "calendar/{}.ics",
    ],
)
def test_files_that_are_not_notes_take_one_place_ahead_of_them(archive, name):
    event = "BEGIN:VCALENDAR\nBEGIN:VEVENT\nSUMMARY:Vendor renewal\nEND:VEVENT\nEND:VCALENDAR\n"
    for number in range(55):
        archive.write(name.format(number), event)
    for note in "abcd":
        archive.write(f"{note}.md", "Among many other things, the vendor came up.\n")
    assert {"a.md", "b.md", "c.md", "d.md"} < set(archive.paths("vendor renewal"))


def test_briefs_are_searched_when_they_are_all_that_is_asked_for(archive):
    for number in range(3):
        archive.write(f"briefs/{number}.md", "vendor\n")
    assert len(archive.paths("vendor", path="briefs")) == 3


def test_a_line_in_every_daily_note_shows_once_and_hides_nothing(archive):
    for number in range(70):
        archive.write(f"{date(2026, 1, 1) + timedelta(number)}.md", f"{ROUTINE} {number}\n")
    archive.write("deal.md", f"{'Plenty else was on the table that day. ' * 9}The vendor left.\n")
    hits = {hit.path: hit.repeats for hit in archive.search("vendor")}
    assert hits == {"2026-03-11.md": 69, "deal.md": 0}


def test_a_chore_among_other_chores_shows_once(archive):
    for number in range(60):
        day = date(2026, 1, 1) + timedelta(number)
        archive.write(f"daily/{day:%Y/%m}/{day}.md", f"- job {number}\n- vendor call\n")
    archive.write("deal.md", f"{'Plenty else was on the table that day. ' * 9}The vendor left.\n")
    hits = {hit.path: hit.repeats for hit in archive.search("vendor")}
    assert hits == {"daily/2026/03/2026-03-01.md": 59, "deal.md": 0}


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("2026-01-0{n}.md", "- vendor\n\t- point {n}\n"),
        ("2026-01-0{n}.md", "## Vendor\n- point {n}\n"),
        ("2026-01-0{n} vendor.md", "- point {n}\n"),
        ("{project}.md", "- vendor agreed\n"),
    ],
)
def test_a_line_that_heads_others_or_is_in_another_series_is_no_chore(archive, name, text):
    for n, project in enumerate(("heron", "lantern", "otter"), 1):
        archive.write(name.format(n=n, project=project), text.format(n=n))
    assert len(archive.search("vendor")) == 3


def test_a_starter_page_is_found_once_it_is_filled_in(archive):
    page = "context/agents/profile/career.md"
    archive.write(page, starter_files()[page])
    assert archive.paths("career") == []
    archive.write(page, starter_files()[page] + "I want to run a larger group.\n")
    assert archive.paths("career") == [page]


def test_of_two_versions_the_newer_is_shown_unless_the_question_names_the_month(archive):
    archive.write("2026-03-02.md", f"{ROUTINE}. Launch on the 15th.\n")
    archive.write("2026-04-02.md", f"{ROUTINE}. Launch now on the 29th.\n")
    assert archive.paths("launch") == ["2026-04-02.md"]
    assert archive.paths("launch in March") == ["2026-03-02.md"]


def test_each_phrasing_gets_its_turn(archive):
    for number in range(9):
        archive.write(f"{number}.md", "vendor contract\n")
    archive.write("x.md", "supplier\n")
    hits = find(archive, "vendor contract", "vendor", "supplier", limit=3).hits
    assert "x.md" in [hit.path for hit in hits]
    assert [hit.score for hit in hits] == sorted((hit.score for hit in hits), reverse=True)


def test_a_word_that_only_a_hidden_note_has_is_named_as_unmatched(archive):
    archive.write("x.md", "vendor\n")
    archive.write("hidden.md", "vendor layoffs\n")
    found = find(archive, "the vendor layoffs", "Zürich", reach=lambda path: path != "hidden.md")
    assert found.unmatched == ["layoffs", "zürich"]


def test_a_passage_that_the_reader_has_is_only_named(archive):
    archive.write("tasks.md", "# Tasks\n- [ ] Call the vendor\n")
    archive.write("day.md", "A long and quiet morning at home.\nThe vendor rang.\n")
    known = (
        "tasks.md: # Tasks\n- [ ] Call the vendor [late]\nday.md: A long and quiet morning at home."
    )
    found = find(archive, "vendor", known=known)
    assert ([hit.path for hit in found.hits], found.known) == (["day.md"], ["tasks.md"])


@pytest.mark.parametrize("gap", ["\n", " "])
def test_an_excerpt_is_the_lines_around_the_match(archive, gap):
    lines = [f"Item {number} was of no great interest to anybody." for number in range(15)]
    lines[12] = "We renew with Acme."
    archive.write("x.md", gap.join(lines))
    (hit,) = archive.search("acme")
    excerpt, on_disk = hit.excerpt, archive.read("x.md").split("\n")
    assert "renew with Acme" in excerpt.text and len(excerpt.text) <= EXCERPT_CHARS < len(hit.text)
    assert excerpt.text.strip("…") in "\n".join(on_disk[excerpt.start_line - 1 : excerpt.end_line])


@pytest.fixture
def decided(archive):
    archive.write(
        "2026-04-09.md",
        "Decision: the ledger runs on Spanner, for the EU launch. Rejected: Aurora.",
    )
    for day in range(1, 9):
        archive.write(f"2026-03-0{day}.md", f"Ledger on Spanner? Spanner ledger trial {day}.\n")
    archive.write("2026-11-01.md", "The launch party is booked.\n")
    return archive


@pytest.mark.parametrize(
    "reversal",
    [
        "The EU launch is off, so we are scrapping the April plan. Aurora it is.",
        "After a long afternoon on costs and staffing and much else, we drop Spanner.",
    ],
)
def test_a_decision_comes_with_the_later_note_that_reversed_it(decided, reversal):
    decided.write("2026-10-14.md", reversal)
    question = "Spanner ledger decision"
    assert "2026-10-14.md" not in decided.paths(question)
    hits = find(decided, question, with_follow_ups=True).hits
    assert (len(hits), hits[0].path) == (5, "2026-04-09.md")
    assert [hit.path for hit in hits if hit.is_follow_up] == ["2026-10-14.md"]


def test_other_phrasings_do_not_push_the_decision_out_of_the_lead(decided):
    decided.write("2026-10-14.md", "The EU launch is off, so we scrap that. Aurora it is.")
    for word in ("heron", "otter", "stoat"):
        decided.write(f"{word}.md", word)
    found = find(decided, "heron", "otter", "stoat", "ledger decision", with_follow_ups=True)
    assert [hit.path for hit in found.hits if hit.is_follow_up] == ["2026-10-14.md"]


def test_a_later_note_out_of_reach_is_not_brought(decided):
    decided.write("2026-10-14.md", "The EU launch is off. Aurora, not Spanner.")
    found = find(decided, "ledger decision", with_follow_ups=True, reach=lambda p: "10-14" not in p)
    assert "2026-10-14.md" not in [hit.path for hit in found.hits]


@pytest.mark.parametrize(
    ("text", "day"),
    [
        ("---\ndate: 2026-12-17\n---\nvendor\n", date(2026, 12, 17)),
        ("# Choice\nDate: 10 March 2026\n\nvendor\n", date(2026, 3, 10)),
        ("## 5. November 2026\nlunch\n## 17. Dezember 2026\nvendor\n", date(2026, 12, 17)),
        ("vendor\n## 2026-01-05\nlunch\n", None),
        ("vendor\n", None),
    ],
)
def test_a_passage_has_the_date_that_its_note_gives_or_none(archive, text, day):
    archive.write("x.md", text)
    assert [hit.day for hit in archive.search("vendor")] == [day]
    assert archive.paths("vendor", since=date(2026, 1, 1)) == (["x.md"] if day else [])
    assert archive.paths("vendor", since=date(2026, 1, 1), with_undated=True) == ["x.md"]
