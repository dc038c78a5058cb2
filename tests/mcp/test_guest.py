"""What another assistant is shown, and what it is not."""

import pytest

from costa_bot.assistant.guest import Guest
from costa_bot.errors import CostaError
from costa_bot.settings import Settings

SECRET = "zanzibar"
CONFIDENCES = {
    "1-1s/ana-silva/2027-01-05.md": f"Acme {SECRET}\n- [ ] Ask about {SECRET}\n",
    "1-1s/omar-zanzibar.md": "## 2027-01-05\nAcme\n",
    "meeting-notes/2027-01-06 Ana 1-1.md": f"Acme {SECRET}\n",
    "briefs/2027-01-07-prep-ana-silva.md": f"Acme {SECRET}\n",
    "documents/2027-01-07-evidence-ana-silva.md": f"Acme {SECRET}\n",
}
TASKS = f"""# Tasks
- [ ] Acme {SECRET} leave [[Ana Silva]] #owe (source:: 1-1s/ana-silva/2027-01-05.md)
    - More on {SECRET}
- [ ] Acme {SECRET} pay [[Ana Silva]] #raise ⏰ 2027-01-20 09:00
- [x] Acme {SECRET} done (source:: meeting-notes/2027-01-06 Ana 1-1.md)
- [ ] Send Acme the slides [[Ana Silva]] #owe (source:: typed) ⏰ 2027-01-21 09:00
- [ ] Book the room (source:: https://chat.example/archives/C1/p1)
- [ ] Acme {SECRET} desk (source:: [[Ana 1-1]])
"""


@pytest.fixture
async def guest_with(root, clock):
    root.write("context/people/ana-silva.md", "# Ana Silva\n")
    root.write("journal/2027-01-11.md", f"- [ ] Acme {SECRET} trip [[Ana Silva]] #raise\n")
    for path, text in {**CONFIDENCES, "tasks.md": TASKS}.items():
        root.write(path, text)
    made = []

    def make(one_on_ones=False):
        made.append(Guest(Settings.load(), one_on_ones=one_on_ones, clock=clock))
        return made[-1]

    yield make
    for each in made:
        await each.close()


@pytest.mark.parametrize(
    ("tool", "arguments"),
    [
        ("search", {"query": "acme", "limit": 50}),
        ("search", {"query": "acme", "person": "Ana"}),
        ("tasks", {}),
        ("tasks", {"person": "Ana"}),
        ("people", {}),
        ("reminders", {}),
        ("read_file", {"path": "tasks.md"}),
    ],
)
async def test_one_on_ones_and_what_comes_from_them_need_the_flag(guest_with, tool, arguments):
    withheld = await guest_with().call(tool, arguments)
    assert SECRET not in withheld.lower() and ("slides" in withheld or "Ana Silva" in withheld)
    assert SECRET in (await guest_with(one_on_ones=True).call(tool, arguments)).lower()


async def test_other_tasks_keep_their_lines_and_the_file_is_untouched(guest_with, root):
    shown = await guest_with().call("read_file", {"path": "tasks.md", "start_line": 6})
    assert "Send Acme the slides" in shown and "Book the room" in shown
    assert root.read("tasks.md") == TASKS


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
async def test_a_task_file_saved_by_notepad_is_withheld_alike(guest_with, root, encoding):
    root.write("tasks.md", TASKS.replace("\n", "\r\n").encode(encoding))
    for tool, arguments in (("read_file", {"path": "TASKS.md"}), ("search", {"query": "acme"})):
        shown = await guest_with().call(tool, arguments)
        assert "slides" in shown and SECRET not in shown


async def test_people_does_not_tell_the_dates_of_notes_and_says_so(guest_with):
    told = await guest_with().call("people", {})
    assert "Jan" not in told and "are withheld" in told


async def test_a_withheld_file_is_refused_like_one_that_is_not_there(guest_with):
    guest = guest_with()
    for path in (*CONFIDENCES, "1-1s/nobody/2027-01-05.md", "x/../1-1s/omar-zanzibar.md"):
        with pytest.raises(CostaError, match="is off limits"):
            await guest.call("read_file", {"path": path})


async def test_the_flag_does_not_open_private_files(guest_with, root):
    root.write("1-1s/ana-silva/2027-01-08.md", "---\nprivate: true\n---\n- [ ] Acme salary\n")
    guest = guest_with(one_on_ones=True)
    assert "salary" not in await guest.call("search", {"query": "acme"})
    assert "salary" not in await guest.call("tasks", {"person": "Ana"})
    with pytest.raises(CostaError, match="is off limits"):
        await guest.call("read_file", {"path": "1-1s/ana-silva/2027-01-08.md"})


async def test_a_prompt_brings_what_it_needs_but_no_confidence(guest_with, root):
    root.write(".agents/commands/coach.md", "---\nneeds: [team]\n---\nCoach $ARGUMENTS.\n")
    root.write("context/agents/team/roles.md", "Ana leads billing.\n")
    root.write("context/agents/team/1-1 with Ana Silva.md", f"{SECRET}\n")
    root.write("context/agents/team/pay.md", "---\nprivate: true\n---\nsalary\n")
    text = guest_with().prompt("coach", "Ana")
    assert "Ana leads billing" in text and text.endswith("Coach Ana.")
    assert SECRET not in text and "salary" not in text
    assert SECRET in guest_with(one_on_ones=True).prompt("coach", "Ana")


async def test_only_commands_and_skills_in_force_are_prompts(guest_with, root):
    root.write(".agents/skills/review/SKILL.md", "---\ndescription: Review.\n---\nReview.\n")
    root.write(".agents/commands/off.md", "---\nenabled: false\n---\nOff.\n")
    root.write(".agents/commands/mine.md", "---\nprivate: true\n---\nMine.\n")
    names = guest_with().prompts().keys()
    assert {"review", "critique"} <= names
    assert not {"off", "mine", "fill-in", "brief"} & names


@pytest.mark.parametrize(
    ("tool", "arguments", "fault"),
    [
        ("search", {}, "needs"),
        ("search", {"query": 5}, "as a string"),
        ("search", {"query": "a", "limt": 5}, "has no limt. It takes query, limit"),
        ("agenda", {"date": "someday"}, "someday"),
        ("read_file", {"path": "tasks.md", "start_line": 0}, "start_line"),
    ],
)
async def test_bad_arguments_are_named(guest_with, tool, arguments, fault):
    with pytest.raises(CostaError, match=fault):
        await guest_with().call(tool, arguments)
