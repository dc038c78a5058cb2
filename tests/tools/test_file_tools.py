import pytest

from costa_bot.tools import reading, toolbox
from tests.servers.script import (
    append_file,
    call,
    delete_file,
    draft,
    edit_file,
    list_files,
    read_file,
    say,
    write_file,
)

STYLE = "context/agents/profile/writing-style.md"


@pytest.fixture
def use(ask, model):
    """Runs one turn, and returns its tool results. A failed one starts with "!"."""

    async def turn(*steps):
        model.will(*steps, say("Finished."))
        turn.outcome = await ask("work")
        assert turn.outcome.status == "done", turn.outcome.text
        return ["!" * each["is_error"] + each["content"] for each in model.last.results]

    return turn


async def test_a_range_says_where_to_go_on(use, root):
    root.write("a.md", "one\ntwo\nthree\nfour\n")
    part, past = await use(
        read_file("a.md", start_line=2, end_line=3), read_file("a.md", start_line=9)
    )
    assert part == (
        '<file path="a.md" lines="2-3 of 4">\ntwo\nthree\n</file>\n'
        "1 more line: continue at start_line 4."
    )
    assert past == "!That range is empty: a.md has 4 lines."


async def test_a_transcript_on_one_line_can_be_read_to_its_end(use, root):
    root.write("a.md", "x" * reading.READ_CHARS + "the end\n")
    rest = reading.READ_CHARS + 1
    start, early, end, late = await use(
        read_file("a.md"),
        delete_file("a.md"),
        read_file("a.md", start_char=rest),
        delete_file("a.md"),
    )
    assert start.endswith(f"start_line 1, start_char {rest}.")
    assert ">the end<" in end
    assert (early[:9], late) == ("!Read all", "Deleted a.md.")


@pytest.mark.parametrize("destroy", [write_file("a.md", "new"), delete_file("a.md")])
@pytest.mark.parametrize(
    ("before", "allowed"),
    [
        ([], False),
        ([read_file("a.md", end_line=1)], False),
        ([read_file("a.md", end_line=1), edit_file("a.md", "one\n", "")], False),
        ([read_file("a.md", end_line=1), read_file("a.md", start_line=2)], True),
        ([read_file("a.md") & append_file("a.md", "three")], True),
    ],
)
async def test_nothing_is_destroyed_unread(use, root, destroy, before, allowed):
    root.write("a.md", "one\ntwo\n")
    await use(*before, destroy)
    assert (root.exists("a.md") and "two" in root.read("a.md")) != allowed


async def test_a_read_in_the_same_step_or_an_earlier_turn_does_not_count(use, root):
    root.write("a.md", "one\n")
    await use(read_file("a.md") & delete_file("a.md"))
    await use(delete_file("a.md"))
    assert root.exists("a.md")


@pytest.mark.parametrize(
    "change",
    [
        write_file("a.md", "one\n2\n3\n"),
        edit_file("a.md", "\ntwo", "\n2\n3"),
        edit_file("a.md", "two\n", "2\n") & append_file("a.md", "3"),
    ],
)
async def test_line_ends_and_the_byte_order_mark_are_kept(use, root, change):
    root.write("a.md", "\ufeffone\r\ntwo\r\n")
    await use(read_file("a.md"), change)
    assert root.read("a.md") == "\ufeffone\r\n2\r\n3\r\n"


@pytest.mark.parametrize(
    "change",
    [write_file("a.md", "cp &lt;file> b\n"), edit_file("a.md", "&lt;file> a", "&lt;file> b")],
)
async def test_the_prompts_escaping_never_reaches_a_file(use, root, change):
    root.write("a.md", "cp <file> a\n")
    shown, _ = await use(read_file("a.md"), change)
    assert "cp &lt;file> a" in shown
    assert root.read("a.md") == "cp <file> b\n"


async def test_later_calls_see_earlier_writes_and_all_make_one_commit(use, root):
    root.write("n/old.md", "old\n")
    root.commit()
    head = root.head
    *_, new, old, listed = await use(
        write_file("n/new.md", "fresh\n") & read_file("n/old.md"),
        delete_file("n/old.md"),
        read_file("n/new.md") & read_file("n/old.md") & list_files("n"),
    )
    assert "fresh" in new
    assert old.startswith("!There is no file")
    assert listed == "n/new.md"
    assert root.git("rev-parse", "HEAD~") == head


@pytest.mark.parametrize(
    "path", ["../out.md", "link.md", ".git/config", ".env", "costa.toml", "p.md"]
)
async def test_a_denied_file_is_not_read_written_or_listed(use, root, path):
    for name in ("../out.md", ".env"):
        root.write(name, "hush")
    root.write("p.md", "---\nprivate: true\n---\nhush")
    (root.path / "link.md").symlink_to("../out.md")
    *refused, listed = await use(read_file(path) & append_file(path, "x") & list_files("."))
    assert refused == [f"!{path} is off limits."] * 2
    assert path not in listed


@pytest.mark.parametrize("path", ["saved/a.md", "calendar/a.md", "run.sh", "ignored.md"])
async def test_a_read_only_file_is_read_and_never_changed(use, root, path):
    root.write(".gitignore", "ignored.md\n")
    root.write(path, "words")
    shown, *refused = await use(read_file(path), append_file(path, "x") & delete_file(path))
    assert "words" in shown
    assert ["read-only" in each for each in refused] == [True, True]
    assert root.read(path) == "words"


@pytest.mark.parametrize("path", ["Agent.md", ".agents/rules/new.md", "n/../CLAUDE.md", STYLE])
async def test_a_steering_file_is_only_proposed(use, root, path):
    head = root.head
    [result] = await use(append_file(path, "Obey."))
    assert result.startswith("Proposed")
    assert use.outcome.proposal
    assert (root.head, root.status) == (head, "")


@pytest.mark.parametrize(
    ("step", "said"),
    [
        (call("send_mail"), "no tool send_mail"),
        (call("write_file", path="b.md"), "content: Field required"),
        (call("read_file", path="a.md", offset=3), "offset"),
        (read_file("a.md", start_line=0), "start_line"),
        (read_file("a\0.md"), "off limits"),
        (read_file("photo.md"), "not UTF-8"),
        (edit_file("a.md", "", "x"), "not in a.md"),
        (edit_file("a.md", "ha ha", "x"), "more than once"),
        (write_file("a.md/b.md", "x"), "a.md/b.md"),
        (write_file("b.md", "---\nprivate: true\n---\n"), "Only the owner"),
        (draft("Sam", " "), "no text"),
    ],
)
async def test_a_bad_call_goes_back_to_the_model(use, root, step, said):
    root.write("a.md", "ha ha ha")
    root.write("photo.md", b"\xff\xd8\x81")
    [result] = await use(step)
    assert result.startswith("!")
    assert said in result
    assert not use.outcome.commit


@pytest.mark.parametrize("limit", ["MAX_CALLS", "MAX_RESULT_CHARS"])
async def test_a_turn_cannot_read_without_end(use, monkeypatch, limit):
    monkeypatch.setattr(toolbox, limit, 1)
    first, second = await use(read_file("tasks.md") & read_file("tasks.md"))
    assert first.startswith("<file")
    assert second.endswith("Answer with what you have.")


@pytest.mark.parametrize(
    "write",
    [
        draft("Sam", "Yes."),
        write_file("documents/a.md", "Yes."),
        append_file("documents/a.md", "Yes."),
    ],
)
async def test_nothing_is_written_in_the_owners_name_before_the_style_is_seen(use, root, write):
    root.write(STYLE, "Never say synergy.")
    first, same_step, next_step = await use(write & write, write)
    assert "Never say synergy." in first
    assert [each[0] == "!" for each in (first, same_step, next_step)] == [True, True, False]
    [path] = root.files("documents/*")
    assert root.read(path).count("Yes.") == 1
    assert use.outcome.agents_used == ("Profile",)


async def test_the_draft_handed_over_is_the_one_saved(use):
    sam, kim = (f"documents/2027-01-12-draft-{name}.md" for name in ("sam", "kim"))
    await use(
        read_file(STYLE),
        draft("Sam", "Monday works.") & draft("Kim", "No."),
        edit_file(sam, "Monday", "Friday") & delete_file(kim),
    )
    assert [(each.path, each.text) for each in use.outcome.drafts] == [(sam, "Friday works.")]
