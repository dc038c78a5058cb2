import pytest

from costa_bot import formats
from costa_bot.errors import CostaError
from costa_bot.root.folder import Root
from costa_bot.root.overlay import Overlay
from costa_bot.root.text import decode

NOTE = "# Zoë\r\n\r\n- [ ] Send José’s plan – it costs €5\n"
SAVED_AS = {
    "utf-8": NOTE.encode(),
    "utf-8 with a mark": NOTE.encode("utf-8-sig"),
    "ansi": NOTE.encode("cp1252"),
    "unicode": f"\ufeff{NOTE}".encode("utf-16-le"),
    "unicode big endian": f"\ufeff{NOTE}".encode("utf-16-be"),
}


@pytest.mark.parametrize("form", SAVED_AS)
def test_a_note_from_notepad_is_read_and_an_edit_changes_one_byte(root, form):
    root.write("a.md", SAVED_AS[form])
    overlay = Overlay(Root.open(root.path))
    assert overlay.read("a.md") == NOTE
    overlay.write("a.md", NOTE.replace("[ ]", "[x]"))
    pairs = zip(SAVED_AS[form], overlay.pending["a.md"], strict=True)
    assert [(chr(old), chr(new)) for old, new in pairs if old != new] == [(" ", "x")]


def test_an_edit_that_the_encoding_cannot_hold_is_refused(root):
    root.write("a.md", SAVED_AS["ansi"])
    with pytest.raises(CostaError, match=r"Windows-1252, which cannot hold '📅'\. Save it as"):
        Overlay(Root.open(root.path)).append("a.md", "- [ ] Call 📅 2027-01-04")


def test_utf_8_is_never_taken_for_anything_else():
    text = "<meta charset=windows-1252> café"
    assert decode(text.encode(), "a.md") == text


def test_another_code_page_is_named_and_not_garbled():
    with pytest.raises(CostaError, match=r"a\.md is not UTF-8.* Save it as UTF-8"):
        decode("Привет, это бюджет на год".encode("cp1251"), "a.md")


@pytest.mark.parametrize(("encoding", "separator"), [("cp1252", ";"), ("utf-16", "\t")])
def test_excels_tables_are_read(encoding, separator):
    data = "Name;Team\r\nZoë Müller;Payments\r\n".replace(";", separator).encode(encoding)
    assert formats.text_of(data, "a.csv") == "Name | Team\nZoë Müller | Payments\n"
