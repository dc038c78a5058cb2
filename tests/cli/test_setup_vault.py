from costa_bot.notes.people import load_people
from costa_bot.root.folder import Root
from costa_bot.root.view import View
from tests.harness.calendars import ics
from tests.harness.folder import Folder

RELEASED = [""] * 5


def vault(tmp_path):
    folder = Folder(tmp_path / "root")
    for path in ("Work/Meetings/a.md", "Work/Meetings/b.md", "Home/Meetings/a.md", "HR/pay.md"):
        folder.write(path, "Notes")
    folder.write("People/Helen Voss.md", "A fictional manager\n")
    return folder


async def test_a_script_needs_no_more_lines_and_nothing_is_decided_for_it(shell, tmp_path):
    path = vault(tmp_path).path
    assert (await shell("setup", answers=RELEASED)).status == 0
    config = Root.open(path).config
    assert (config.name, config.private, config.folders.meetings) == ("", (), "meeting-notes")


async def test_it_asks_who_you_are_and_what_it_is_unsure_of(shell, tmp_path):
    path = vault(tmp_path).path
    assert (await shell("setup", answers=[*RELEASED, "Robin O'Neil", "", "2", "y"])).status == 0
    root = Root.open(path)
    assert (root.config.name, root.config.folders.meetings) == ("Robin O'Neil", "Home/Meetings")
    assert root.hides_name("HR/pay.md")


async def test_the_manager_is_noted_on_their_own_page(shell, tmp_path):
    path = vault(tmp_path).path
    assert (await shell("setup", answers=[*RELEASED, "", "Helen"])).status == 0
    [helen] = load_people(View(Root.open(path))).all
    assert (helen.page, helen.relation) == ("People/Helen Voss.md", "manager")


async def test_a_script_gets_a_path_in_an_error_as_it_was_typed(shell, tmp_path):
    vault(tmp_path)
    finished = await shell("setup", answers=[*RELEASED, "", "", "*a*"])
    assert "There is no *a* in the root" in finished.err


async def test_a_file_that_was_added_is_named_without_backslashes(shell, root, tmp_path):
    (file := tmp_path / "_work_.ics").write_text(ics())
    finished = await shell("setup", answers=["", "", "", file, ""])
    assert "_work_.ics is filed as calendar/_work_.ics." in finished.out
