import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st

from costa_bot.errors import CostaError
from costa_bot.root.front_matter import MAX_CHARS, compose, is_unclosed, marks_private, parse, patch
from costa_bot.root.text import decode


@pytest.mark.parametrize("end", ["\n", "\r\n"])
@pytest.mark.parametrize(
    "value",
    [
        "Use when: asked",
        "@name",
        "[a] [b]",
        "[[A]], [[B]]",
        "2026-13-01",
        "1:1",
        "10:30",
        "1.000100",
    ],
)
def test_a_value_is_the_text_that_was_typed(value, end):
    page = parse(f"---\ncontent: {value}\nx.y (z): 1\n---\nBody".replace("\n", end))
    assert (page.text("content"), page.body) == (value, "Body")


@pytest.mark.parametrize(
    "value",
    ["**/*.{md,txt}, notes/*", '["**/*.{md,txt}", notes/*]', "\n- **/*.{md,txt}\n- notes/*"],
)
def test_a_list_can_be_written_three_ways(value):
    assert parse(f"---\nglobs: {value}\n---\n").items("globs") == ("**/*.{md,txt}", "notes/*")


def test_a_rule_on_the_first_line_drops_no_text():
    text = "---\nSome thoughts.\n---\nMore."
    assert parse(text).body == text


@pytest.mark.parametrize(
    "line",
    [
        *(f"private: {v}" for v in ("true", "'Yes'", "1", "[true]", "!!bool true", "*a", "✅")),
        *("Private:true", '"private" : on', "{a: 1, private: true}", "private = true"),
        *(
            "private:\n  true",
            "private: >\n  true",
            "private: no one else",
            "private: # why\n  true",
            "...\nprivate: true",
        ),
    ],
)
@pytest.mark.parametrize("form", ["---\n{}\n---\n", "\ufeff\n--- \r\n{}\r\n", "+++\n{}\n+++\n"])
def test_every_spelling_of_private_is_private(line, form):
    assert marks_private(form.format(line))


@pytest.mark.parametrize("line", ["private: false", "private: 'No' # ok", "private:\ntitle: x"])
def test_only_a_no_or_nothing_is_not_private(line):
    assert not marks_private(f"---\n{line}\n---\nBody\n")


def test_a_block_past_the_limit_stays_private_and_is_not_patched():
    text = f"---\na: {'x' * MAX_CHARS}\nprivate: true\n---\n"
    assert is_unclosed(text) and marks_private(text)
    with pytest.raises(CostaError, match="64 KB"):
        patch(text, "enabled", "false")


def test_aliases_and_deep_nesting_stay_text():
    page = parse(f'---\na: &a [x, x]\nb: [*a, *a]\nc: "k": {"[" * 600}\n---\n')
    assert page.items("b") == ("*a", "*a")
    assert page.text("c").endswith("[[[")


@pytest.mark.parametrize(
    "form",
    ["---\r\n# why\r\n{}\r\n📅 due (soon): x\r\n---\r\nBody", "---\n  a: **\n  {}\n  b: 1\n---"],
)
def test_a_patch_keeps_every_other_byte(form):
    assert patch(form.format("Enabled: yes"), "enabled", "no") == form.format("enabled: no")


def test_removing_a_key_removes_its_repeats():
    assert patch("---\na: 1\nb: 2\na: 3\n---\n", "a", None) == "---\nb: 2\n---\n"


words = st.text(min_size=1).map(str.strip).filter(bool)


@given(words, st.lists(words, min_size=1, max_size=3))
def test_any_text_written_as_a_value_stays_that_text(value, items):
    text = compose({"one": value, "many": items}, "Body")
    page = parse(text)
    assert (page.text("one"), page.items("many"), page.body) == (value, tuple(items), "Body")
    assert yaml.load(text[4:].rpartition("---")[0], yaml.BaseLoader)["many"] == items
    assert patch(patch(text, "more", value), "more", None) == text


def test_real_files_load_and_survive_a_patch(shared_data):
    files = [*shared_data.rglob("*.md"), *shared_data.rglob("*.mdc")]
    assert files
    for file in files:
        text = decode(file.read_bytes(), file.name)
        page, patched = parse(text), parse(patch(text, "probe", "yes"))
        assert patched.fields == {**page.fields, "probe": " yes"}, file
        assert patched.body == page.body, file
