from datetime import date

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from costa_bot.errors import CostaError
from costa_bot.root.text import lines_of
from costa_bot.search import ranking
from costa_bot.search.passages import PASSAGE_CHARS, cut

FILLER = "Nothing of note came up here. " * 27 + "\n"


@pytest.mark.parametrize(
    ("text", "question"),
    [
        ("Our 1:1 moved.", "1:1"),
        ("A follow-up is due.", 'follow-up* AND (NEAR "'),
        ("O'Brien's plan", "what's O’Brien’s plan?"),
        ("Tomás, Straße", "tomas"),
        ("Tomas, Straße", "TOMÁS"),
        ("Tomás, Straße", "strasse"),
        ("We decided on hiring.", "who did we hire"),
        ("我们决定更换供应商。", "供应商是谁？"),
        ("来週ベンダーと会議します", "ベンダー"),
        ("与Acme签约", "acme"),
        ("ประชุมเรื่องงบประมาณ", "งบประมาณ"),
        ("Обсудили бюджет", "БЮДЖЕТ"),
        ("To be or not to be", "to be"),
    ],
)
def test_a_question_is_taken_as_typed(archive, text, question):
    archive.write("x.md", text)
    archive.write("y.md", "Lunch. 供货应该很快。ปลา\n")
    assert archive.paths(question) == ["x.md"]


@settings(max_examples=60)
@given(question=st.text(st.characters() | st.sampled_from("\"'*:-()^\0 \ud800"), max_size=30))
def test_nothing_in_a_question_is_syntax(archive, settled, question):
    if not archive.exists("x.md"):
        archive.write("x.md", "vendor\n")
    assert archive.paths(f"vendor {question}") == ["x.md"]
    assert archive.paths(question) in ([], ["x.md"])


@settings(max_examples=60)
@given(st.lists(st.sampled_from(["word ", "x" * 700, "\n", "\r\n", "\r", "\f", "# 2026-01-05"])))
def test_passages_hold_every_word_at_the_lines_they_give(bits):
    text = "".join(bits)
    passages, lines = list(cut(text, "x.md")), lines_of(text)
    assert "".join("".join(each.text for each in passages).split()) == "".join(text.split())
    for each in passages:
        cited = "".join(lines[each.start_line - 1 : each.end_line])
        assert " ".join(each.text.split()) in " ".join(cited.split())
        assert len(each.text) <= 2 * PASSAGE_CHARS


def test_a_running_file_is_dated_by_its_headings(archive):
    archive.write(
        "ana.md", "# Ana\n\n## 2026-06-02\nBudget cut.\n\n## 2026-03-03\n### Pay\nBudget.\n"
    )
    (hit,) = archive.search("budget", until=date(2026, 3, 31))
    assert (hit.day, hit.start_line, hit.end_line) == (date(2026, 3, 3), 6, 8)
    assert [hit.end_line for hit in archive.search("budget", since=date(2026, 6, 2))] == [4]


def test_a_month_in_the_question_favours_its_notes_and_a_tie_the_newest(archive):
    for month in range(1, 10):
        archive.write(f"2026-0{month}-04.md", "We decided to keep the vendor.\n")
    assert archive.paths("What did we decide about the vendor in March?")[0] == "2026-03-04.md"
    assert archive.paths("may we keep the vendor")[0] == "2026-09-04.md"


def test_a_passage_is_found_by_its_file_and_heading(archive):
    archive.write("acme.md", f"# Renewal\n{FILLER * 3}They want 12% more.\n")
    archive.write("globex.md", f"# Trial\n{FILLER * 3}They want 12% more.\n")
    for question in ("what does Acme want", "what do they want for the renewal"):
        best = archive.search(question)[0]
        assert (best.path, best.end_line) == ("acme.md", 5)


def test_a_subject_named_just_before_counts(archive):
    archive.write("x.md", f"Vendor. {FILLER}Price. {FILLER}")
    archive.write("y.md", f"Office. {FILLER}Price. {FILLER}")
    assert [h.path for h in archive.search("vendor price") if h.start_line == 2] == ["x.md", "y.md"]


def test_the_snippet_is_where_the_words_are(archive):
    archive.write("x.md", f"{FILLER[:600]} We are renewing with Acme. {FILLER[:400]}")
    (hit,) = archive.search("renew acme")
    assert hit.snippet.startswith("…") and "renewing with Acme" in hit.snippet


def test_a_common_word_still_finds_what_a_filter_leaves(archive, monkeypatch):
    monkeypatch.setattr(ranking, "CANDIDATES", 2)
    monkeypatch.setattr(ranking, "MATCHES_TO_SCORE", 2)
    archive.write("kept/x.md", "plan\n")
    for name in "xyz":
        archive.write(f"{name}.md", "vendor plan\n")
    assert archive.paths("vendor plan", limit=1, path="kept") == ["kept/x.md"]


def test_a_word_that_is_nearly_everywhere_only_orders_what_a_rarer_one_finds(archive, monkeypatch):
    monkeypatch.setattr(ranking, "MATCHES_TO_SCORE", 2)
    for name in "abcd":
        archive.write(f"{name}.md", "plan\n")
    archive.write("x.md", "vendor lunch\n")
    archive.write("y.md", "vendor plan\n")
    assert archive.paths("vendor plan") == ["y.md", "x.md"]
    assert len(archive.paths("plan")) == 5


@pytest.mark.parametrize("path", ["Work [old]", "./work [old]/", "Work*/*.md", "Work [old]/x.md"])
def test_a_path_is_a_folder_a_file_or_a_glob(archive, path):
    archive.write("Work [old]/x.md", "vendor\n")
    archive.write("Work [old] 2/deep/y.md", "vendor\n")
    assert archive.paths("vendor", path=path) == ["Work [old]/x.md"]


def test_a_person_means_their_files_and_passages_that_name_them(archive):
    archive.write("context/people/ana-silva.md", "---\naliases: [Nita]\n---\n")
    theirs = {"1-1s/ana-silva/2026-01-05.md": "", "x.md": "Nita:", "y.md": "Ana's"}
    others = {"1-1s/sam-lee/2026-01-05.md": "", "1-1s/sam-roy.md": "", "z.md": "Banana, says Kofi."}
    for name, text in (theirs | others).items():
        archive.write(name, f"{text} budget\n")
    assert set(archive.paths("budget", person="ana")) == set(theirs)
    assert archive.paths("budget", person="Kofi") == ["z.md"]
    with pytest.raises(CostaError, match="Sam Lee or Sam Roy"):
        archive.search("budget", person="Sam")


def test_a_note_comes_before_the_briefs_that_repeat_it(archive):
    note = "meeting-notes/2026-03-02-review.md"
    archive.write(note, "After a long talk we chose to keep Acme as the vendor.\n")
    archive.write("briefs/2026-03-03-brief.md", "Keep Acme as the vendor.\n")
    assert archive.paths("keep vendor Acme") == [note, "briefs/2026-03-03-brief.md"]
