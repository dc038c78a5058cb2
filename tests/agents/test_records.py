import pytest

from costa_bot.agents.selection import BUDGET
from tests.servers.script import append_file, call, read_file, say, write_file

ALWAYS = "---\nkind: instruction\n---\n"


async def test_a_record_is_saved_at_once_and_given_only_when_it_is_relevant(ask, told, root):
    outcome = await ask("!remember We're freezing hires until March --kind Decision")
    assert outcome.commit == root.head and not root.status
    assert 'kind="decision" saved="2027-01-12">We\'re freezing' in await told("can I hire?")
    assert "freezing hires" not in await told("what is for lunch?")
    await ask("!undo")
    assert not root.exists(outcome.data["id"])


async def test_instructions_are_always_on_in_order_of_priority(ask, told):
    for word, priority in (("Alpha", "low"), ("Beta", "critical"), ("Gamma", "normal")):
        await ask(f"!remember {word} matters --kind instruction --priority {priority}")
    prompt = await told()
    assert prompt.index("Beta m") < prompt.index("Gamma m") < prompt.index("Alpha m")


async def test_the_better_match_ranks_first(ask):
    for text in ("The offsite budget is nine thousand", "The offsite is in Leeds", "Tea at four"):
        await ask(f"!remember {text}")
    entries = (await ask("!preview what is the offsite budget?")).data["entries"]
    ranked = [each for each in entries if each["delivery"] == "ranked"]
    assert [each["shown"] for each in ranked] == ["body", "body", "omitted"]
    assert "budget" in ranked[0]["id"] and ranked[0]["score"] > ranked[1]["score"] > 0


@pytest.mark.parametrize(
    ("message", "given"),
    [("what is the door code?", False), ("see @door.", True), ("use door.md", True)],
)
async def test_a_manual_record_comes_only_by_name(told, root, message, given):
    root.write(".agents/notes/door.md", "---\ndelivery: manual\n---\nThe door code is 4711.")
    assert ("4711" in await told(message)) == given


async def test_a_record_holds_through_the_day_it_expires(ask, told, clock, findings):
    saved = await ask("!remember Avoid Leeds --delivery always --expires 2027-01-12")
    assert "Avoid Leeds" in await told()
    clock.advance(days=1)
    assert "Avoid Leeds" not in await told()
    assert "expired on 2027-01-12" in await findings(saved.data["id"])


async def test_text_that_would_hide_its_own_record_is_refused(ask, root):
    outcome = await ask("!remember ---\nprivate: true\n---\nx")
    assert outcome.commit is None and "Not saved: `private: true`" in outcome.text


@pytest.mark.parametrize(
    "text", ["index", "!!!", "../../Agent", "---\nenabled: no\n---\nx", "予算は凍結 " * 30]
)
async def test_any_text_makes_an_ordinary_record_and_replaces_none(ask, root, text):
    first = await ask(f"!remember {text}")
    await ask(f"!remember {text}!")
    notes = (await ask("!list notes")).data
    assert [note["delivery"] for note in notes] == ["ranked", "ranked"]
    assert root.read(first.data["id"]).endswith(f"\n{text.strip()}\n")


@pytest.mark.parametrize(
    ("flags", "said"),
    [
        ("--kind wish", "note, decision, constraint, instruction"),
        ("--delivery listed", "always, ranked, manual"),
        ("--expires 2027-13-01", "YYYY-MM-DD"),
        ("--expires 2026-01-01", "has passed"),
        pytest.param("word " * 4000, "could never be delivered", id="long"),
    ],
)
async def test_a_bad_record_is_refused_with_the_remedy(ask, root, flags, said):
    outcome = await ask(f"!remember Tea at four {flags}")
    assert outcome.status == "failed" and said in outcome.text
    assert not root.exists(".agents")


async def test_the_models_record_is_a_proposal_that_names_its_run(ask, told, model, root):
    model.will(call("remember", text="No meetings on Fridays", kind="instruction"), say("Asked."))
    outcome = await ask("remember that I take no meetings on Fridays")
    assert outcome.commit is None and "No meetings on Fridays" not in await told()
    await ask(f"!approve {outcome.proposal}")
    assert "No meetings on Fridays" in await told()
    assert outcome.run in root.read(".agents/notes/no-meetings-on-fridays.md")


async def test_the_model_cannot_choose_the_run_that_a_reference_names(ask, model, root):
    path = ".agents/references/billing.md"
    model.will(write_file(path, "---\nsource_run: other\n---\nBilling."), say("Drafted."))
    outcome = await ask("write up billing")
    await ask(f"!approve {outcome.proposal}")
    assert outcome.run in root.read(path) and "other" not in root.read(path)


async def test_references_are_listed_maps_are_shown_and_history_is_marked(told, root):
    root.write(".agents/references/db.md", "---\nkind: runbook\n---\n# Failover\n\nHow.\n\nDetail.")
    root.write(".agents/vendors/acme.md", "# Acme\n\nOur printer.\n\nDetail.")
    root.write(".agents/vendors/index.md", "Start with Acme.")
    root.write(".agents/history/org.md", "---\nfrom: 2024\nuntil: 2025\n---\n# Old org")
    prompt = await told()
    assert "db.md: (runbook) Failover — How." in prompt
    assert "acme.md: (reference) Acme — Our printer." in prompt
    assert "org.md: (2024 to 2025; no longer current) Old org" in prompt
    assert "Start with Acme." in prompt and "Detail." not in prompt


async def test_a_superseded_item_leaves_the_index_and_stays_readable(results, root, model, ask):
    root.write(".agents/references/old.md", "---\nsuperseded_by: new\n---\nOld words.")
    [result] = await results(read_file(".agents/references/old.md"))
    assert "old.md" not in model.last.system
    assert "Old words." in result and "not in force: superseded by new" in result
    assert "Old words." in (await ask("!show old")).text


async def test_an_overflow_fails_the_run_by_name_and_the_verbs_can_mend_it(ask, told, root, model):
    root.write(".agents/notes/huge.md", ALWAYS + "é" * (BUDGET // 2))
    failed = await ask("hello")
    assert failed.status == "failed" and ".agents/notes/huge.md (16,384)" in failed.text
    assert not model.requests
    assert "It would fail" in (await ask("!preview")).text
    assert (await ask("!doctor")).status == "failed"
    for verb in ("list", "show huge", "remember Tea at four", "disable huge"):
        assert (await ask(f"!{verb}")).status == "done"
    await told()
    assert "would overflow" in (await ask("!enable huge")).text


async def test_what_would_overflow_is_neither_approved_nor_remembered(ask, model, root):
    root.write("AGENTS.md", "x" * 12_000)
    model.will(append_file("Agent.md", "y" * 5_000), say("Proposed."))
    proposal = (await ask("add this")).proposal
    for verb in (f"approve {proposal}", f"remember {'z ' * 2_500} --kind instruction"):
        outcome = await ask(f"!{verb}")
        assert outcome.status == "failed" and "would overflow" in outcome.text
    assert "yyy" not in root.read("Agent.md") and not root.exists(".agents")
    assert len((await ask("!proposals")).data) == 1


async def test_remembering_the_same_words_again_updates_the_one_note(ask, root):
    first = await ask("!remember No meetings on Friday --kind instruction")
    again = await ask("!remember No meetings on Friday")
    assert "I already have the instruction" in again.text and again.commit is None
    dated = await ask("!remember No meetings on Friday --expires 2027-03-01")
    assert dated.text.startswith("Updated the instruction")
    assert root.files(".agents/notes/*") == [first.data["id"]]
    assert "expires: 2027-03-01" in root.read(first.data["id"])


async def test_a_note_from_obsidian_is_found_by_its_name(told, root):
    root.write(".agents/notes/Offsite plans.md", "---\nsuperseded_by: []\n---\nLeeds, in March.")
    assert "Leeds" in await told("where is the offsite?")


async def test_the_model_proposes_no_copy_of_a_record(ask, model):
    await ask("!remember Tea is at four")
    model.will(call("remember", text="Tea is at four"), say("I knew."))
    assert (await ask("remember that tea is at four")).proposal is None
