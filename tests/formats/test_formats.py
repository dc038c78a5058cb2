import re
import struct

import pytest
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls
from hypothesis import given
from hypothesis import strategies as st

from costa_bot.errors import CostaError
from costa_bot.formats import is_readable, text_of
from tests.harness.documents import ZOOM, ics, pdf, word, zipped

COMPATIBILITY = 'xmlns:mc="http://schemas.openxmlformats.org/markup-compatibility/2006"'


def read(text, name):
    return text_of(text.encode(), name).splitlines()


def declaring(archive, size):
    """The archive, with another unpacked size in its last member's entry."""
    at = archive.rindex(b"PK\x01\x02") + 24
    return archive[:at] + struct.pack("<I", size) + archive[at + 4 :]


def test_notes_come_back_unchanged():
    assert text_of("\ufeff# Café\r\n\r\n a \n".encode(), "a.MD") == "# Café\r\n\r\n a \n"
    assert is_readable("Plan.PDF") and not is_readable("photo.png")


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_a_caption_keeps_its_line_its_speaker_and_its_angle_brackets(line_end):
    lines = read(ZOOM.replace("\n", line_end), "a.vtt")
    at = ZOOM.splitlines().index("Sam Ode: Only if p99 < 200ms and > 5 nodes.")
    assert lines[at] == "[00:01:05] Sam Ode: Only if p99 < 200ms and > 5 nodes."


@pytest.mark.parametrize(
    ("cue", "said"),
    [
        ("<v Ode, Sam>R&amp;D\nis <i>late</i></v>", "Ode, Sam: R&D is late"),
        ("<v A>Yes.</v> <v.loud B>No: never.</v>", "A: Yes. [00:00:01] B: No: never."),
        ("Sam: use List<String> &copy that", "Sam: use List<String> &copy that"),
        ("Sam: it costs\n\n40", "Sam: it costs 40"),
        ("NOTE this is speech", "NOTE this is speech"),
    ],
)
def test_no_word_of_a_cue_is_lost(cue, said):
    assert read(f"WEBVTT\n\n00:01.000 --> 00:02.000\n{cue}\n", "a.vtt")[-1] == f"[00:00:01] {said}"


@pytest.mark.parametrize("separator", [",", ";", "\t", "|", ", "])
def test_a_table_reads_alike_with_any_separator_under_a_title(separator):
    text = 'Team, by level\n\nName~Note~Days\n~~\nAda~"one, two;\nthree"~1.5\nBo~~2\n'
    assert read(text.replace("~", separator), "team.csv")[1:] == [
        "",
        "Name | Note | Days",
        "",
        "Ada | one, two; three | 1.5",
        "",
        "Bo |  | 2",
    ]


def test_excels_separator_line_and_trailing_separators_are_not_data():
    assert read("sep=;\na,1;b;\nc,2;d;\n", "a.csv") == ["", "a,1 | b", "c,2 | d"]


def test_decimal_commas_do_not_pass_for_the_separator():
    assert read("Name;Days\nAda;1,5\nBo;2,5\n", "a.csv")[1] == "Ada | 1,5"


def test_a_stray_quotation_mark_swallows_no_row():
    assert read('a,b\n1,"open\n2,x\n3,y\n', "a.csv") == [
        "a | b",
        '1,"open',
        "2 | x",
        "3 | y",
    ]


@given(st.text('ab,;" \n\t'))
def test_a_table_keeps_every_letter_and_the_count_of_its_lines(text):
    shown = text_of(text.encode(), "a.csv")
    assert re.findall("[ab]", shown) == re.findall("[ab]", text)
    assert len(shown.splitlines()) == len(text.splitlines())


def test_a_calendar_is_unfolded_in_place():
    lines = text_of(ics("Budget\\, rev\n iew"), "a.ics").splitlines()
    assert lines[4:] == [
        "Starts: 2027-01-12 10:00 UTC",
        "Ends: 2027-01-12 10:30 UTC",
        "Title: Budget, review",
    ]


def test_word_gives_headings_tables_comments_and_page_headers():
    def fill(document):
        document.add_heading("Plan", 2)
        hire = document.add_paragraph("Hire two", "List Bullet")
        document.add_comment(hire.runs, "Three?", author="Priya")
        table = document.add_table(2, 3)
        table.cell(0, 0).merge(table.cell(0, 1)).text = "Who"
        table.cell(0, 2).text = "Cost"
        table.cell(1, 0).text, table.cell(1, 2).text = "Ada\nLee", "a|b"
        document.sections[0].header.paragraphs[0].text = "Draft"

    assert text_of(word(edit=fill), "a.docx").strip().split("\n\n") == [
        "## Plan",
        "- Hire two [comment 0]",
        "| Who |  | Cost |\n| Ada Lee |  | a\\|b |",
        "[comment 0] Priya: Three?",
        "[page header] Draft",
    ]


def test_word_gives_a_text_box_once_and_tracked_changes_as_accepted():
    box = "<w:txbxContent><w:p><w:r><w:t>Boxed</w:t></w:r></w:p></w:txbxContent>"
    xml = f"""<w:sdt {nsdecls("w")} {COMPATIBILITY}><w:sdtContent><w:p>
        <w:del><w:r><w:delText>Old</w:delText></w:r></w:del><w:ins><w:r><w:t>New</w:t></w:r></w:ins>
        <w:r><mc:AlternateContent><mc:Choice>{box}</mc:Choice><mc:Fallback>{box}</mc:Fallback>
        </mc:AlternateContent></w:r></w:p></w:sdtContent></w:sdt>"""
    data = word(edit=lambda document: document.element.body.insert(0, parse_xml(xml)))
    assert text_of(data, "a.docx") == "New\n\nBoxed\n"


def test_a_pdf_names_its_pages_and_those_without_text():
    text = text_of(pdf("Offer", [], password=""), "a.pdf")
    assert text.startswith("[Page 1]\nOffer\n\n[Page 2]\n(This page has no text.")


def test_a_figure_in_a_pdf_stays_under_its_column():
    rows = [("Name", "Planned", "Actual"), ("Ada", "10", ""), ("Bo", "", "12"), ("Cy", "7", "8")]
    cells = [
        (50 + 150 * column, 700 - 14 * number, text)
        for number, row in enumerate(rows)
        for column, text in enumerate(row)
        if text
    ]
    _, names, _, bo, _ = text_of(pdf(cells), "a.pdf").splitlines()
    assert abs(bo.index("12") - names.index("Actual")) <= 2


@pytest.mark.parametrize(
    ("name", "make", "cause"),
    [
        ("a.pdf", lambda: pdf([]), "probably a scan"),
        ("a.pdf", lambda: pdf("Pay", password="secret"), "encrypted"),
        ("a.pdf", lambda: pdf("Pay")[:200], "damaged"),
        ("a.docx", lambda: word("Pay")[:2000], "damaged"),
        ("a.docx", lambda: zipped({"a.txt": "a"}), "not a Word file"),
        ("a.docx", lambda: word(), "no text"),
        ("a.docx", lambda: b"\xd0\xcf\x11\xe0" + bytes(99), "encrypted"),
        ("a.docx", lambda: declaring(word("Pay"), 201 << 20), "unpacks to over 200 MB"),
        ("a.docx", lambda: declaring(word("Pay"), 10), "damaged"),
        ("a.csv", lambda: "Бюджет на год".encode("cp1251"), "Save it as UTF-8"),
        ("a.vtt", lambda: b"WEBVTT\n\n\x81\x8d", "Save it as UTF-8"),
        ("a.vtt", lambda: b"WEBVTT\n", "no captions"),
        ("a.ics", lambda: b"hello", "not a calendar"),
    ],
)
def test_a_file_that_cannot_be_read_is_named_with_the_cause(name, make, cause):
    with pytest.raises(CostaError, match=f"^{name} .*{cause}"):
        text_of(make(), name)
