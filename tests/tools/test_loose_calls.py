"""Calls that are a little off, as real models make them."""

from tests.servers.script import append_file, call, draft, read_file, say

STYLE = read_file("context/agents/profile/writing-style.md")


async def test_a_blank_optional_argument_counts_as_left_out(ask, model):
    model.will(
        STYLE,
        call("draft", to="Mei", text="Hello", subject=None)
        & call("remember", text="Tea is at four", kind=None, expires="")
        & call("search", query="tea", since="", limit=None),
        say("Done."),
    )
    outcome = await ask("go")
    assert not any(result["is_error"] for result in model.last.results)
    assert outcome.drafts and outcome.proposal


async def test_a_name_in_other_capitals_means_the_file_that_is_there(ask, model, root):
    model.will(append_file("TASKS.md", "- [ ] Book the room"), say("Added."))
    await ask("go")
    assert root.files("*.md") == ["Agent.md", "tasks.md"]
    assert "Book the room" in root.read("tasks.md")


async def test_a_folder_in_other_capitals_gets_no_twin(ask, model, root):
    root.write("1-1s/omar/2027-01-05.md", "Fine.\n")
    paths = ("1-1s/Omar/2027-01-12.md", "ideas/a.md", "Ideas/A.md")
    model.will(*(append_file(path, "A line") for path in paths), say("Added."))
    await ask("go")
    assert root.files("1-1s/*") == ["1-1s/omar"] and root.exists("1-1s/omar/2027-01-12.md")
    assert root.read("ideas/a.md") == "A line\nA line\n"


async def test_the_home_folder_is_not_made_inside_the_root(ask, model, root):
    model.will(append_file("~/Desktop/plan.md", "A line"), say("I cannot."))
    await ask("go")
    assert "off limits" in model.last.results[0]["content"] and not root.exists("~")


async def test_other_capitals_do_not_lead_to_a_private_file(ask, model, root):
    root.write("pay.md", "---\nprivate: true\n---\nkumquat")
    model.will(read_file("PAY.md"), say("No."))
    await ask("go")
    assert model.last.results[0]["is_error"] and "kumquat" not in model.last.everything


async def test_an_entrys_short_name_is_answered_with_its_path(ask, model):
    model.will(read_file("profile/career.md"), say("I see."))
    await ask("go")
    assert "Did you mean context/agents/profile/career.md?" in model.last.results[0]["content"]


async def test_the_same_draft_twice_is_one_draft(ask, model, root):
    model.will(STYLE, draft("Mei", "Hello"), draft("Mei", "Hello"), say("Done."))
    assert len((await ask("go")).drafts) == len(root.files("documents/*")) == 1


async def test_appending_nothing_changes_nothing(ask, model):
    model.will(append_file("tasks.md", ""), say("Done."))
    assert (await ask("go")).commit is None
