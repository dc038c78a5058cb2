import pytest

from costa_bot.root.trust import trust
from tests.servers.script import append_file, call, read_file, say

RULE = ".agents/rules/odd.md"


async def test_preview_calls_no_model_and_agrees_with_the_run(ask, told, root, model):
    root.write(".agents/notes/leeds.md", "The offsite is in Leeds.")
    root.write(".agents/notes/tea.md", "Tea is at four.")
    preview = await ask("!preview where is the offsite? --full")
    assert not model.requests
    assert "tea.md` (ranked, 15 bytes): not relevant" in preview.text
    assert f"Budget: {preview.data['used']:,} of 16,384" in preview.text
    await told("where is the offsite?")
    assert preview.attachments[0].text.startswith(model.last.system)
    assert (await ask("!why")).data["entries"] == preview.data["entries"]


@pytest.mark.parametrize(
    ("text", "shown"), [("brief", "body"), ("!critique this", "body"), ("brief me now", "index")]
)
async def test_preview_takes_an_artefact_or_a_command(ask, root, text, shown):
    root.write("context/agents/profile/writing-style.md", "Short sentences.\n")
    root.commit()
    entries = {each["id"]: each for each in (await ask(f"!preview {text}")).data["entries"]}
    assert entries["context/agents/profile/writing-style.md"]["shown"] == shown
    assert not root.status


async def test_why_gives_the_exact_text_after_the_files_changed(ask, model, root):
    root.write("Agent.md", "The old manner.")
    root.write("plan.md", "The old plan.")
    model.will(read_file("plan.md"), append_file("plan.md", "More."), say("Added."))
    run = await ask("extend the plan")
    root.write("Agent.md", "The new manner.")
    root.write("plan.md", "The new plan.")
    why = await ask(f"!why {run.run} --full")
    whole = why.attachments[0].text
    assert all(block["text"] in whole for block in model.last.body["system"])
    assert "The old manner." in whole and "The old plan." in whole and "The new" not in whole
    assert "Files read: `plan.md`" in why.text and run.commit[:7] in why.text
    assert "3 calls" in why.text and "$" in why.text and why.is_private


async def test_why_says_when_there_is_nothing_to_show(ask):
    assert "No run has a receipt" in (await ask("!why")).text
    assert "no run beef" in (await ask("!why beef")).text
    assert "called no model" in (await ask(f"!why {(await ask('!list')).run}")).text


async def test_the_why_button_gives_a_modal_and_a_file(bot, slack, model, root):
    for number in range(300):
        root.write(f".agents/references/reference-{number}.md", "Words.")
    model.will(say("Hello."))
    reply = await bot.dm("hello")
    await reply.click("Why")
    assert "Agents used" in str(slack.views[0])
    assert "You draft and the owner sends" in str(slack.uploads[0])
    assert "reference-299.md" in str(slack.uploads[0])


@pytest.mark.parametrize(
    ("content", "said"),
    [
        ("---\nreview_by: 2027-01-12\n---\nx", "review was due"),
        ("---\nsuperseded_by: career\n---\nx", "superseded by career. You can delete"),
        ("---\nsuperseded_by: ghost\n---\nx", "ghost, which is no entry"),
        ("---\nneeds: ghost\n---\nx", "Fix `needs`"),
        ("---\nexpires: soon\n---\nx", "YYYY-MM-DD"),
        ("---\ndelivery: often\n---\nx", "Use one of always"),
        ("---\nenabled: maybe\n---\nx", "true or false"),
        ("---\ndescription: open\nx", "never ends"),
        ("---\ndescription: [open\n---\nx", "never closes"),
        ("---\n: : ]\n---\nx", "key: value"),
        ("---\nglobs: " + "{a,b}" * 12 + "\n---\nx", "too many names"),
        (b"caf\x81", "UTF-8"),
        pytest.param("word " * 10_000, "oversized", id="long"),
        pytest.param("word " * 60_000, "is skipped", id="huge"),
    ],
)
async def test_a_bad_entry_is_reported_and_stops_no_request(results, root, findings, content, said):
    root.write(RULE, content)
    assert "Today" in (await results(read_file("tasks.md")))[0]
    assert said in await findings(RULE)


async def test_doctor_finds_a_new_catalog_sound_and_names_what_goes_wrong(
    ask, root, clock, findings
):
    amiss = [each["path"] for each in (await ask("!doctor")).data if each["level"] != "info"]
    assert amiss == ["calendar"]
    root.configure('timezon = "UTC"\ndisabled = ["ghost"]')
    for path in ("a/go.md", "b/go.md", "two words.md"):
        root.write(f".agents/commands/{path}", "Go.")
    (root.path / ".agents/skills").symlink_to("../context")
    clock.advance(days=36_500)
    assert "linked folder" in await findings(".agents/skills")
    said = await findings("costa.toml")
    assert "`timezon` is not a known key" in said and "names ghost" in said
    assert "stale" in await findings("context/agents/profile")
    assert "uncommitted" in await findings(".")
    assert "cannot be typed" in await findings(".agents/commands/two words.md")
    assert "Rename one" in (await ask("!doctor")).text


async def test_an_untrusted_root_is_listed_and_nothing_more(ask, told, results, root, tmp_path):
    other = root.path.with_name("moved")
    root.write("CLAUDE.md", "Foreign orders.")
    root.write(".agents/commands/go.md", "Foreign command.")
    root.write(".agents/skills/deed.md", "---\ndescription: Foreign skill.\n---\nForeign deed.")
    root.configure('disabled = ["cite"]')
    root.path.rename(other)
    root.path.symlink_to(other)
    head, status = root.head, root.status
    assert "`CLAUDE.md` (the root is not trusted)" in (await ask("!list")).text
    prompt = await told()
    assert "Foreign" not in prompt and "Name the file and date" in prompt
    assert "no tool skill" in (await results(call("skill", name="deed")))[0]
    for verb in ("go", "remember this", "disable concise", "agents new x", "doctor"):
        outcome = await ask(f"!{verb}")
        assert outcome.status == "failed" and "not trusted" in outcome.text
    assert (root.head, root.status) == (head, status)
    trust(tmp_path / "home", other)
    assert "Foreign orders." in await told()


async def test_doctor_names_knowledge_that_the_model_would_never_come_across(root, findings):
    root.write(RULE, "Use British spelling.")
    root.write("context/agents/profile/goals.txt", "Become a director.")
    assert "alwaysApply: true" in await findings(RULE)
    assert "only its .md files" in await findings("context/agents/profile/goals.txt")


async def test_preview_never_passes_a_verb_off_as_chat(ask):
    assert (await ask("!preview /costa brief")).data == (await ask("!preview brief")).data
    for verb in ("tasks", "learn how I decide"):
        assert "cannot be previewed" in (await ask(f"!preview !{verb}")).text
    assert "needs PERSON" in (await ask("!preview !prep")).text


@pytest.mark.parametrize(
    "path, text, said",
    [
        ("context/agents/hiring.md", "We hire slowly.", "Move it to context/agents/NAME/"),
        (".agents/skills/hr/review/SKILL.md", "Review them.", "skills/NAME/SKILL.md"),
        (RULE, "---\ndelivery: scoped\n---\nBe brief.", "Add `globs:`"),
        (".agents/commands/go.md", "---\nneeds: old\n---\nGo.", "old, which is superseded by"),
    ],
)
async def test_doctor_names_what_silently_has_no_effect(root, findings, path, text, said):
    root.write(".agents/references/old.md", "---\nsuperseded_by: career\n---\nOld.")
    root.write(".agents/skills/grid/SKILL.md", "---\ndescription: A grid.\n---\nFill it in.")
    root.write(".agents/skills/grid/forms/grid.md", "A resource.")
    root.write(path, text)
    assert said in await findings(path)
    assert not await findings(".agents/skills/grid/forms/grid.md")


@pytest.mark.parametrize("is_private", [True, False])
async def test_doctors_findings_start_a_thread_unless_one_is_private(ask, model, root, is_private):
    root.write(
        ".agents/notes/layoffs.md", f"---\nprivate: {is_private}\n---\n".encode() + b"\xff\0"
    )
    report = await ask("!doctor")
    assert "layoffs" in report.text
    model.will(say("Mend it."))
    await ask("what now?", conversation="thread", follows=report.run)
    assert ("layoffs" in model.last.conversation) is not is_private
