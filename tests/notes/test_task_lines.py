from datetime import date

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from costa_bot.errors import CostaError
from costa_bot.notes.tasks import add_task, close_task, parse_tasks, snooze_task
from costa_bot.root.config import Config
from costa_bot.root.folder import Root
from costa_bot.root.overlay import Overlay
from costa_bot.root.text import lines_of

TODAY, FRIDAY = date(2027, 1, 12), date(2027, 1, 15)


def only(line):
    [task] = parse_tasks(line, "tasks.md")
    return task


def holding(folder, text):
    overlay = Overlay(Root(folder, Config(format=1)))
    overlay.write_bytes("tasks.md", text.encode())
    return overlay


@pytest.mark.parametrize(
    "line",
    [
        "- [ ] Send the plan 📅 2027-01-15",
        "* [/] #task Send the plan ⏫ 🔁 every week 📅\ufe0f2027-01-15 ^a1b",
        "> 1) [ ] Send the plan #work [priority:: high] [due:: 2027-01-15]",
        "\u200b\t+ [!] Send the plan <!-- 📅 2020-01-01 --> 📅 [[2027-01-15]]",
        "-\xa0[\xa0]\xa0Send\xa0the\xa0plan\xa0📅\xa02027-01-15",
        "-[] Send the plan (due: 2027-01-15)",
        "- [ ]Send the [[docs/Plan|plan]] 📅 15 Jan 2027",
    ],
)
def test_a_task_reads_the_same_however_it_is_typed(line):
    task = only(line)
    assert (task.text, task.is_open, task.due) == ("Send the plan", True, FRIDAY)


@pytest.mark.parametrize("mark", ["x", "X", " x", "-"])
def test_ticked_and_cancelled_tasks_are_closed(mark):
    task = only(f"- [{mark}] Send the plan ✅ 2027-01-15")
    assert (task.is_open, task.closed_on) == (False, FRIDAY)


@pytest.mark.parametrize(
    "text",
    [
        "```\n- [ ] Code\n```",
        "<!--\n- [ ] Old\n-->",
        "%%\n- [ ] Old\n%%",
        "---\nlist:\n- [ ] Data\n---\n",
        "- [1] A citation",
        "- [x](https://example.com)",
        "- [ ] \n",
    ],
)
def test_code_comments_and_links_are_not_tasks(text):
    assert parse_tasks(text, "tasks.md") == []


def test_a_comment_mark_in_code_hides_nothing():
    text = "- [ ] Escape `<!--`\n- [ ] Then `-->`\n- [ ] Reach 100%%\n"
    assert len(parse_tasks(text, "tasks.md")) == 3


@pytest.mark.parametrize(
    ("words", "text"),
    [
        ("Review [[Lantern]] [[Ada Quill]] #owe", "Review Lantern"),
        ("Send the plan to [[people/Ada Quill|Ada]] #OWE", "Send the plan to Ada"),
        ("#owe [[Ada Quill]] a post in #general", "Ada Quill a post in #general"),
    ],
)
def test_a_promise_names_its_person(words, text):
    task = only(f"- [ ] {words} ➕ 2027-01-12")
    assert (task.text, task.person, task.promise, task.created) == (text, "Ada Quill", "owe", TODAY)


@pytest.mark.parametrize("written", ["2027-02-30", "01/02/2027"])
def test_a_due_date_that_is_unclear_is_kept_to_be_named(written):
    task = only(f"- [ ] Pay 📅 {written}")
    assert (task.due, task.bad_due) == (None, written)


@pytest.mark.parametrize(
    ("line", "closed", "snoozed"),
    [
        ("A ^id  ", "A ✅ 2027-01-12 ^id  ", "A 📅 2027-01-15 ^id  "),
        (
            "A [due:: 2027-01-01]",
            "A [due:: 2027-01-01] [completion:: 2027-01-12]",
            "A [first_due:: 2027-01-01] [snoozes:: 1] [due:: 2027-01-15]",
        ),
        ("A 📅 2027-02-30 #x", "A 📅 2027-02-30 #x ✅ 2027-01-12", "A 📅 2027-01-15 #x"),
        ("A %% why\n%%", "A ✅ 2027-01-12 %% why\n%%", "A 📅 2027-01-15 %% why\n%%"),
    ],
)
def test_an_edit_follows_the_style_of_its_line(tmp_path, line, closed, snoozed):
    text = f"* [ ] {line}"
    one, other = holding(tmp_path, text), holding(tmp_path, text)
    close_task(one, only(text), TODAY)
    snooze_task(other, only(text), FRIDAY)
    assert (one.read("tasks.md"), other.read("tasks.md")) == (f"* [x] {closed}", f"* [ ] {snoozed}")


def test_a_new_task_joins_the_list_and_not_the_footer_or_the_archive(tmp_path):
    text = "## Work\n- [ ] A\n  detail\n\nSee the wiki.\n\n## Done\n- [x] B\n"
    overlay = holding(tmp_path, text)
    add_task(overlay, "C", today=TODAY)
    assert overlay.read("tasks.md") == text.replace("detail\n", "detail\n- [ ] C ➕ 2027-01-12\n")


def test_a_task_is_not_added_where_nobody_would_see_it(tmp_path):
    with pytest.raises(CostaError, match="code block"):
        add_task(holding(tmp_path, "```\nnever closed\n"), "A", today=TODAY)


def test_a_promises_words_cannot_change_what_it_is(tmp_path):
    words = "Explain #waiting <!-- and %% and (due:: 2020-01-01)"
    overlay = holding(tmp_path, "## Backlog\n\n## Later\n- [ ] Keep --> me %%\n")
    link = "https://example.com/a_(b)"
    task = add_task(overlay, words, today=TODAY, person="Ada", promise="owe", source=link)
    assert (task.text, task.person, task.promise, task.due) == (words, "Ada", "owe", None)
    assert task.source == "https://example.com/a_%28b%29"
    assert len(parse_tasks(overlay.read("tasks.md"), "tasks.md")) == 2


PIECES = ["a", "é", " ", "\t", "#owe", "[[Ada]]", "📅 2027-01-01", "[due:: x]", "^id", "`", "\f"]
WORDS = st.lists(st.sampled_from(PIECES), max_size=5).map(lambda each: "w " + "".join(each))
LINES = st.one_of(
    st.builds("{}[ ] {}".format, st.sampled_from(["- ", "  * ", "> 1. ", "-"]), WORDS),
    st.sampled_from(["", "## Today", "## Backlog", "prose  ", "- [x] old", "<!-- - [ ] no -->"]),
)
FILES = st.builds(
    lambda mark, lines, end, last: mark + end.join(["- [ ] first", *lines]) + end * last,
    st.sampled_from(["", "\ufeff"]),
    st.lists(LINES, max_size=8),
    st.sampled_from(["\n", "\r\n", "\r"]),
    st.booleans(),
)


@settings(max_examples=150)
@given(FILES, st.integers(0, 8), st.booleans())
def test_closing_or_snoozing_changes_one_line_and_keeps_every_other_byte(
    tmp_path, text, number, closing
):
    overlay = holding(tmp_path, text)
    tasks = [task for task in parse_tasks(overlay.read("tasks.md"), "tasks.md") if task.is_open]
    task = tasks[number % len(tasks)]
    new = close_task(overlay, task, TODAY) if closing else snooze_task(overlay, task, FRIDAY)
    before, after = lines_of(text), lines_of(overlay.pending["tasks.md"].decode())
    changed = [n for n, (a, b) in enumerate(zip(before, after, strict=True), 1) if a != b]
    assert changed == [task.line]
    assert (new.text, new.person, new.promise) == (task.text, task.person, task.promise)
    assert (new.is_open, new.due) == ((False, task.due) if closing else (True, FRIDAY))


@settings(max_examples=150)
@given(FILES, WORDS, st.sampled_from([TODAY, FRIDAY, date(2028, 1, 1)]))
def test_adding_keeps_every_line_that_was_there(tmp_path, text, words, due):
    overlay = holding(tmp_path, text)
    task = add_task(overlay, words, today=TODAY, due=due, person="Bo", promise="raise")
    after = lines_of(overlay.pending["tasks.md"].decode())
    del after[task.line - 1]
    kept = [line for line in lines_of(text) if line.strip()]
    assert "".join(line for line in after if line.strip()).startswith("".join(kept))
    assert (task.due, task.person, task.promise) == (due, "Bo", "raise")


def test_the_public_obsidian_vault_is_read(shared_data):
    files = (shared_data / "obsidian_tasks").rglob("*.md")
    tasks = [task for file in files for task in parse_tasks(file.read_text("utf-8"), file.name)]
    assert len(tasks) == 116
    assert [task.bad_due for task in tasks if task.bad_due] == ["2022-02-29"]
    assert not [task.text for task in tasks if set(task.text) & set("📅➕✅⏳🛫🔁")]
