import pytest
from hypothesis import given
from hypothesis import strategies as st

from costa_bot.git_sync.merge import ConflictError, overriding, rebase
from costa_bot.root.changes import Change


@pytest.mark.parametrize(
    ("before", "after", "current", "merged"),
    [
        (b"a\nb\n", b"A\nb\n", b"a\nB\n", b"A\nB\n"),
        (b"a", b"a\nours\n", b"a\ntheirs", b"a\ntheirs\nours\n"),
        (b"a\nb", b"A\nb", b"a\nB", b"A\nB"),
        (b"a\n", b"z\na\n", b"\xef\xbb\xbfa\r\n", b"\xef\xbb\xbfz\r\na\r\n"),
        (b"a\nb\nc\n", b"a\n", b"a\nb\nmine\nc\n", b"a\nmine\n"),
        (b"a\nb\nc\n", b"a\n", b"a\nb\n", b"a\n"),
        (None, b"# Day\n- ours\n", b"# Day\n- theirs\n", b"# Day\n- theirs\n- ours\n"),
    ],
)
def test_edits_to_different_lines_both_survive(before, after, current, merged):
    assert rebase(Change("a.md", before, after), current).after == merged


@pytest.mark.parametrize(
    ("before", "after", "current"),
    [
        (b"a\n", b"b\n", b"c\n"),
        (b"a\n", None, b"a\nb\n"),
        (b"a\n", b"a\nb\n", None),
        (None, b"# Draft\nYes\n", b"# Draft\nNo\n"),
        (b"\0\na\n", b"\0\na\nb\n", b"c\n\0\na\n"),
    ],
)
def test_what_cannot_both_survive_is_a_conflict(before, after, current):
    with pytest.raises(ConflictError, match=r"a\.md has since"):
        rebase(Change("a.md", before, after), current)


@given(st.lists(st.tuples(st.booleans(), st.sampled_from(["keep", "edit", "drop", "add"]))))
def test_a_merge_holds_each_sides_edits_and_nothing_else(plan):
    def version(*sides):
        text = ""
        for n, (side, edit) in enumerate(plan):
            lines = {"edit": f"new {n}\n", "drop": "", "add": f"old {n}\nmore {n}\n"}
            text += lines.get(edit if side in sides else "", f"old {n}\n") + f"gap {n}\n"
        return text.encode()

    merged = rebase(Change("a.md", version(), version(True)), version(False))
    assert merged.after == version(True, False)


@pytest.mark.parametrize(
    ("after", "current", "merged"),
    [
        (b"a\nours\nc\n", b"A\nB\nC\n", b"A\nours\nC\n"),
        (b"a\nours\nc\n", b"a\nc\nd\n", b"a\nours\nc\nd\n"),
        (b"a\nc\n", b"A\r\nB\r\nc\r\n", b"A\r\nc\r\n"),
        (b"a\nb!\nc\n", b"a\nnew\nb?\nnewer\nc\n", b"a\nnew\nb!\nnewer\nc\n"),
        (b"a\nours\nc\n", None, b"a\nours\nc\n"),
    ],
)
def test_an_override_wins_only_where_both_edited(after, current, merged):
    assert overriding(Change("a.md", b"a\nb\nc\n", after), current).after == merged
