import pytest


async def test_a_switch_patches_one_line_and_keeps_every_other_byte(ask, told, root):
    path = ".agents/rules/tone.mdc"
    before = "\ufeff---\r\n# Mine\r\nglobs: **/*\r\nalwaysApply: true\r\n---\r\nBe warm."
    root.write(path, before)
    await ask("!disable tone")
    assert root.read(path) == before.replace("true\r\n", "true\r\nenabled: false\r\n")
    assert "Be warm." not in await told()
    assert (await ask("!disable tone")).commit is None
    await ask("!enable tone")
    assert root.read(path) == before.replace("true\r\n", "true\r\nenabled: true\r\n")
    assert "Be warm." in await told()


@pytest.mark.parametrize(
    "listed", ["", 'disabled = "cite"\n', 'disabled = [\n  "cite", # why\n]\n']
)
async def test_another_tools_file_is_switched_in_the_config(ask, told, root, listed):
    root.write("CLAUDE.md", "Use tabs.")
    root.configure(f"{listed}\n[limits]  # money\ndaily_usd = 2.0")
    before = root.read("costa.toml")
    await ask("!disable CLAUDE.md")
    prompt = await told()
    assert root.read("CLAUDE.md") == "Use tabs." and "Use tabs." not in prompt
    assert ("Name the file and date" in prompt) == (not listed)
    await ask("!enable claude")
    assert "Use tabs." in await told()
    assert root.read("costa.toml").count("#") == before.count("#")


async def test_switching_off_the_top_instructions_leaves_a_folders_own(ask, root):
    root.write("AGENTS.md", "Top.")
    root.write("work/AGENTS.md", "Nested.")
    await ask("!disable AGENTS.md")
    state = {each["id"]: each["inactive"] for each in (await ask("!list instructions")).data}
    assert state["AGENTS.md"] == "disabled in costa.toml" and state["work/AGENTS.md"] is None


async def test_enabling_one_of_two_that_share_a_name_leaves_the_other_off(ask, root):
    for folder in ("a", "b"):
        root.write(f".agents/{folder}/setup.md", "Words.")
    root.configure('disabled = ["setup"]')
    assert "Give its path" in (await ask("!enable setup")).text
    await ask("!enable a/setup")
    assert [bool(each["inactive"]) for each in (await ask("!list references")).data] == [
        False,
        True,
    ]


async def test_a_whole_agent_can_be_switched(ask, told):
    await ask("!disable Profile")
    assert "## Profile" not in await told()
    await ask("!enable profile")
    assert "## Profile" in await told()


async def test_enabling_says_when_the_entry_is_still_not_used(ask, root):
    root.write(".agents/notes/old.md", "---\nenabled: no\nexpires: 2026-01-01\n---\nOld.")
    assert "still not used: expired on 2026-01-01" in (await ask("!enable old")).text


async def test_disabling_one_of_two_identical_files_names_the_other(ask, root):
    root.write("AGENTS.md", "Be brief.")
    root.write("CLAUDE.md", "Be brief.")
    assert "`CLAUDE.md` says the same, and is still on." in (await ask("!disable AGENTS.md")).text
    assert "still on" not in (await ask("!disable CLAUDE.md")).text


@pytest.mark.parametrize("name", ["brief", "learn-voice"])
async def test_a_verbs_prompt_is_never_said_to_be_off(ask, name):
    outcome = await ask(f"!disable {name}")
    assert outcome.status == "failed" and f".agents/commands/{name}.md" in outcome.text
