import pytest

from costa_bot.errors import CostaError
from costa_bot.root.changes import Change
from costa_bot.root.folder import MAX_FILE_BYTES, Root
from costa_bot.root.overlay import Overlay


@pytest.fixture
def overlay(root):
    return Overlay(Root.open(root.path))


def test_an_edit_keeps_the_mark_and_line_ends_and_the_base_first_seen(root, overlay):
    before = b"\xef\xbb\xbfa\r\nb"
    root.write("a.md", before)
    overlay.read("a.md")
    root.write("a.md", "edited meanwhile")
    overlay.append("a.md", "c\ud83d")
    assert overlay.changes().changes == (Change("a.md", before, before + b"\r\nc?\r\n"),)
    assert root.read("a.md") == "edited meanwhile"


def test_a_file_that_is_not_utf8_is_named_and_not_rewritten(root, overlay):
    root.write("a.md", "Бюджет на год".encode("cp1251"))
    with pytest.raises(CostaError, match=r"a\.md .* Save it as UTF-8"):
        overlay.append("a.md", "more")
    assert not overlay.changes().changes


@pytest.mark.parametrize("path", ["a\nb.md", "x" * 256, "context", "tasks.md/x.md", "\ud83d.md"])
def test_a_path_that_cannot_be_a_file_is_refused(overlay, path):
    with pytest.raises(CostaError):
        overlay.write(path, "text")


def test_nothing_is_written_that_could_not_be_read_back(overlay):
    with pytest.raises(CostaError, match="25 MB"):
        overlay.write_bytes("a.md", bytes(MAX_FILE_BYTES + 1))
