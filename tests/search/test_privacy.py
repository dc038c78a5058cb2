import pytest

SECRET = "zanzibar"


@pytest.mark.parametrize(
    ("name", "opening"),
    [
        ("a.md", "---\nprivate: true\n---\n"),
        ("a.md", "\ufeff---\r\nPrivate: Yes\r\n---\r\n"),
        ("a.md", '---\n"private": "true"\n'),
        ("HR/a.md", ""),
        (".env", ""),
        (".trash/a.md", ""),
    ],
)
def test_a_private_file_is_neither_found_nor_stored(archive, name, opening):
    archive.configure('private = ["hr/**"]')
    archive.write(name, f"{opening}{SECRET}\n")
    assert archive.search(SECRET) == []
    assert SECRET.encode() not in archive.index_file.read_bytes()
    assert archive.index.skipped(archive.view()) == []


@pytest.mark.parametrize(
    "hide",
    [
        lambda archive: archive.write("hr/a.md", f"---\nprivate: true\n---\n{SECRET}\n"),
        lambda archive: archive.configure('private = ["hr/**"]'),
    ],
)
def test_a_note_made_private_is_wiped_from_the_index(archive, settled, hide):
    archive.write("hr/a.md", f"{SECRET}\n")
    archive.write("b.md", "alpha\n")
    assert archive.paths(SECRET) == ["hr/a.md"]
    hide(archive)
    assert archive.search(SECRET) == []
    assert SECRET.encode() not in archive.index_file.read_bytes()


def test_a_link_brings_in_nothing_from_outside(archive, tmp_path):
    (archive.path / "link.md").symlink_to(archive.write(tmp_path / "outside.md", SECRET))
    assert archive.search(SECRET) == []


def test_notes_out_of_reach_take_no_place_in_the_list(archive):
    for number in range(60):
        archive.write(f"1-1s/sam/{number}.md", "raise raise raise\n")
    archive.write("1-1s/ana/a.md", "Among many other things she asked for a raise.\n")
    assert archive.paths("raise", reach=lambda path: "sam" not in path) == ["1-1s/ana/a.md"]
