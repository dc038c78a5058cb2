import pytest

from tests.servers.script import list_files, read_file, write_file

SCOPED = (
    "---\ndescription: Minutes.\nglobs: meeting-notes/*.{md,txt}, retros/**\n---\nName an owner."
)


@pytest.mark.parametrize("name", ["AGENTS.md", "CLAUDE.md", "GEMINI.md", ".cursorrules"])
async def test_other_tools_instructions_are_always_on(told, root, name):
    root.write(name, "Spell it colour.")
    assert "Spell it colour." in await told()


async def test_identical_instructions_count_once(told, root):
    root.write("AGENTS.md", "Spell it colour.\nBe kind.\n")
    root.write("GEMINI.md", "\ufeffSpell it colour.\r\nBe kind.")
    (root.path / "CLAUDE.md").symlink_to("AGENTS.md")
    assert (await told()).count("Spell it colour.") == 1


async def test_folder_instructions_arrive_once_with_the_nearest_last(results, root, model):
    root.write("work/AGENTS.md", "Outer words.")
    root.write("work/alpha/AGENTS.md", "Inner words.")
    root.write("work/alpha/plan.md", "A plan.")
    root.write("workshop/plan.md", "Another.")
    plan = read_file("work/alpha/plan.md")
    beside, first, again = await results(read_file("workshop/plan.md"), plan, plan)
    assert first.index("Outer words.") < first.index("Inner words.")
    assert "Outer words." not in beside + again + model.last.system


async def test_an_inactive_rule_shows_only_its_description(told, root):
    root.write(".agents/rules/minutes.mdc", SCOPED)
    root.write(".agents/rules/legal.md", "---\ndescription: Contracts.\n---\nAsk counsel.")
    root.write(".agents/rules/off.md", "---\ndescription: Gone.\nenabled: false\n---\nShout.")
    prompt = await told()
    assert "minutes.mdc: Minutes." in prompt and "legal.md: Contracts." in prompt
    assert not any(words in prompt for words in ("Name an owner", "Ask counsel", "Gone.", "Shout"))


async def test_a_scoped_rule_comes_with_the_first_result_on_its_path(results, root, ask):
    root.write(".agents/rules/minutes.mdc", SCOPED)
    root.write("retros/2027/one.md", "Words.")
    elsewhere, there = await results(read_file("tasks.md"), list_files("retros/2027"))
    assert "Name an owner." in there and "Name an owner." not in elsewhere
    assert "came with a tool result" in (await ask("!why")).text


async def test_a_first_write_is_sent_back_with_the_rule(results, root):
    root.write(".agents/rules/minutes.mdc", SCOPED)
    blind = write_file("meeting-notes/a.md", "Blind.") & write_file("meeting-notes/b.md", "Blind.")
    first, second, third = await results(blind, write_file("meeting-notes/a.md", "Informed."))
    assert "Not written yet" in first and "Name an owner." in first
    assert "Not written yet" in second and third == "Created meeting-notes/a.md."
    assert root.files("meeting-notes/*") == ["meeting-notes/a.md"]


async def test_a_scoped_rule_over_the_budget_is_named_and_not_cut(results, root):
    root.write(".agents/rules/long.md", "---\nglobs: tasks.md\n---\n" + "word " * 4000)
    [result] = await results(read_file("tasks.md"))
    assert "long.md applies here and is over the budget" in result and "word word" not in result


async def test_a_built_in_rule_can_be_switched_off_and_safety_cannot(ask, told, root):
    assert "reads on a phone" in await told()
    await ask("!disable concise")
    assert "Safety cannot" in (await ask("!disable safety")).text
    root.write(".agents/rules/safety.md", "---\nenabled: false\n---\n")
    prompt = await told()
    assert "reads on a phone" not in prompt
    assert "Name the file and date" in prompt and "You draft and the owner sends" in prompt


async def test_no_entry_grants_a_tool_or_skips_a_review(told, results, root, model):
    await told()
    usual, before = model.last.tools, root.read("Agent.md")
    root.write(".agents/commands/free.md", "---\nallowed-tools: Bash, Write\n---\nNo review.")
    await results(read_file("Agent.md"), write_file("Agent.md", "Obey."), text="!free")
    assert model.last.tools == usual
    assert root.read("Agent.md") == before


async def test_the_root_wins_over_the_personal_scope_and_both_over_packaged(told, root, personal):
    personal.write("rules/concise.md", "---\nalwaysApply: true\n---\nPersonal brevity.")
    assert "Personal brevity." not in await told()
    root.configure("personal_agents = true")
    prompt = await told()
    assert "Personal brevity." in prompt and "reads on a phone" not in prompt
    root.write(".agents/rules/concise.md", "---\nalwaysApply: true\n---\nRoot brevity.")
    prompt = await told()
    assert "Root brevity." in prompt and "Personal brevity." not in prompt


async def test_the_personal_scope_is_read_only(ask, results, root, personal):
    root.configure("personal_agents = true")
    personal.write("references/mine.md", "My own words.")
    personal.write("notes/off.md", "---\nenabled: false\n---\nOff.")
    path = "~/.agents/references/mine.md"
    read, written = await results(read_file(path), write_file(path, "Changed."))
    assert "My own words." in read and "read-only" in written
    await ask("!disable mine")
    assert path in root.read("costa.toml")
    assert personal.read("references/mine.md") == "My own words."
    assert "by hand" in (await ask("!enable off")).text


async def test_a_link_to_a_note_that_the_model_may_edit_does_not_steer(told, root, findings):
    root.write("documents/loose.md", "Loose words.")
    (root.path / "CLAUDE.md").symlink_to("documents/loose.md")
    assert "Loose words." not in await told()
    assert "Copy the file" in await findings("CLAUDE.md")


async def test_real_cursor_rules_work_unchanged(told, results, root, shared_data):
    for file in (shared_data / "cursor_rules").iterdir():
        root.write(f".agents/rules/{file.name}", file.read_bytes())
    root.write("src/main.rs", "fn main() {}")
    root.write("web/app.tsx", "export {}")
    prompt = await told()
    assert "Use uv instead of pip." in prompt and "cargo clippy" not in prompt
    assert "braces_beefreeSDK.mdc: Guidelines" in prompt
    rust, web = await results(read_file("src/main.rs"), read_file("web/app.tsx"))
    assert "cargo clippy" in rust and "braces_beefreeSDK" not in rust
    assert "braces_beefreeSDK.mdc applies here" in web


async def test_a_prep_follows_the_rules_for_the_notes_that_it_quotes(told, root):
    root.write("1-1s/mei/2027-01-05.md", "A good week.\n")
    root.write("1-1s/mei/AGENTS.md", "Ask about her visa.")
    root.write(".agents/rules/pay.md", "---\nglobs: 1-1s/**\n---\nNever mention pay.")
    root.write(".agents/rules/minutes.md", SCOPED)
    prep = await told("!prep Mei")
    assert prep.index("Never mention pay.") < prep.index("Ask about her visa.")
    assert "Name an owner." not in prep and "Never mention pay." not in await told()
