from costa_bot import formats
from tests.harness.documents import PNG, ZOOM, ics, pdf, word
from tests.servers.script import read_file, say


async def results(ask, model, *steps):
    model.will(*steps, say("Read."))
    await ask("read")
    return [each["content"] for each in model.last.results]


async def test_a_dropped_file_is_read_with_no_import_step(ask, model, root):
    dropped = {
        "a.vtt": ZOOM.encode(),
        "a.docx": word("The vendor"),
        "a.pdf": pdf("The vendor"),
        "a.csv": b"Who;What\nAda;vendor\n",
        "a.ics": ics("The vendor"),
    }
    for name, content in dropped.items():
        root.write(f"documents/{name}", content)
    read = await results(ask, model, *(read_file(f"documents/{name}") for name in dropped))
    assert ["vendor" in each for each in read] == [True] * 5


async def test_a_long_file_is_converted_once_for_all_its_ranges(ask, model, root, monkeypatch):
    root.write("long.pdf", pdf("One", "Two", "Three"))
    await results(ask, model, read_file("tasks.md"))  # Which dates every note, this one too.
    converted, convert = [], formats.text_of
    monkeypatch.setattr(formats, "text_of", lambda *of: converted.append(of[1]) or convert(*of))
    ranges = (read_file("long.pdf", start_line=n, end_line=n) for n in (2, 5))
    one, two = await results(ask, model, *ranges)
    assert ">One<" in one and "6 more lines" in one and ">Two<" in two
    assert converted.count("long.pdf") == 1


async def test_a_range_of_a_table_names_its_columns(ask, model, root):
    root.write("team.csv", "Team,,\n,,\nName,Level,Days\nAda,5,2\nBo,4,1\n")
    [read] = await results(ask, model, read_file("team.csv", start_line=5))
    assert 'columns="Name | Level | Days">Bo | 4 | 1<' in read


async def test_the_model_is_told_why_a_file_cannot_be_read(ask, model, root):
    root.write("scan.pdf", pdf([]))
    root.write("board.png", PNG)
    scan, picture = await results(ask, model, read_file("scan.pdf"), read_file("board.png"))
    assert "scan.pdf has no text" in scan and "board.png is not a kind of file" in picture
