import pytest

from costa_bot.search.finding import Asked


@pytest.mark.parametrize(
    ("text", "question"),
    [
        ("내년 예산은 줄인다.", "예산"),
        ("김민수와 합의했다.", "김민수"),
        ("내년 예산 삭감", "예산은"),
        ("Herr Müller", "Mueller"),
        ("Herr Müller", "Muller"),
        ("Herr Mu\u0308ller", "Mueller"),
        ("Herr Mueller", "Müller"),
        ("die Maßnahme", "Maßnahmen"),
        ("die Maßnahmen", "Massnahme"),
        ("die Entscheidung", "Entscheidungen"),
        ("Łukasz agreed.", "Lukasz"),
        ("Søren agreed.", "Soren"),
        ("Søren agreed.", "Soeren"),
        ("Soren agreed.", "Søren"),
        ("сокращение бюджета", "бюджет"),
        ("новый бюджет", "бюджетами"),
        ("la réunion", "réunions"),
    ],
)
def test_another_form_of_a_word_finds_it(archive, text, question):
    archive.write("x.md", text)
    archive.write("y.md", "Lunch. We mulled it over. 내년 회의. Обед.\n")
    assert archive.paths(question) == ["x.md"]


def test_english_words_get_no_foreign_endings(archive):
    archive.write("x.md", "The intern is due.\n")
    archive.write("y.md", "The internet, says Du.\n")
    assert archive.paths("intern") == archive.paths("due") == ["x.md"]


def test_a_compound_comes_before_its_last_word(archive):
    archive.write("2026-01-01.md", "The on-call rota.\n")
    archive.write("2026-01-02.md", "The sales call rota.\n")
    assert archive.paths("on-call rota")[0] == "2026-01-01.md"


@pytest.mark.parametrize(
    ("question", "found"),
    [
        ("Kasia", {"alias.md", "name.md"}),
        ("Katarzyna's", {"alias.md", "name.md"}),
        ("Alex Chen", {"chen.md", "alex.md"}),
        ("Alex", {"alex.md"}),
    ],
)
def test_a_name_finds_the_aliases_of_the_one_person_who_has_it(archive, question, found):
    for name, alias in (("katarzyna-nowak", "Kasia"), ("alex-chen", "AC"), ("alex-roy", "Rook")):
        archive.write(f"context/people/{name}.md", f"---\naliases: [{alias}]\n---\n")
    notes = {"alias": "Kasia", "name": "Katarzyna", "chen": "AC", "roy": "Rook", "alex": "Alex"}
    for name, text in notes.items():
        archive.write(f"{name}.md", f"Kudos to {text}.\n")
    view = archive.view()
    hits = archive.index.find(view, Asked([question], limit=9, with_aliases=True)).hits
    assert {hit.path for hit in hits if "/" not in hit.path} == found


def test_aliases_come_from_a_page_in_any_folder_unless_it_is_hidden(archive):
    page = "---\naliases: [Kasia]\ntags: [person]\n{}---\n"
    archive.write("x.md", "Kudos to Kasia.\n")
    for mark, is_found in (("", True), ("private: true\n", False)):
        archive.write("Team/Katarzyna Nowak.md", page.format(mark))
        hits = archive.index.find(archive.view(), Asked(["Nowak"], with_aliases=True)).hits
        assert ("x.md" in [hit.path for hit in hits]) == is_found
