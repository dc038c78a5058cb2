import json
import re
from dataclasses import replace

import pytest

from benchmarks import day
from benchmarks.archive import grow, make_root
from costa_bot import Costa, Request
from costa_bot.root.trust import trust
from tests.harness.shell import costa_command
from tests.servers.messages_rules import unmarked
from tests.servers.script import read_file, say


@pytest.fixture
def root(tmp_path):
    folder = make_root(tmp_path.resolve() / "root")
    trust(tmp_path / "home", folder.path)
    return folder


async def test_the_prompt_names_15_files_of_each_kind_among_2000_notes(ask, root, model, clock):
    grow(root.path, 2_000, clock().date())
    model.will(say("Hello."))
    await ask("hello")
    assert len(root.files("**/*.md")) == 2_000
    assert len(re.findall(r"^## .* \(15 of \d+\)$", model.last.system, re.MULTILINE)) == 5


async def test_what_every_chat_turn_pays_for_fits_in_8500_bytes(ask, root, model):
    root.write(".agents/skills/plan.md", "---\ndescription: Plan.\n---\nPlan it.")
    model.will(say("Hello."))
    await ask("hello")
    ours = model.last.system.partition("<knowledge")[0]
    tools = json.dumps(model.last.body["tools"], ensure_ascii=False, separators=(",", ":"))
    assert "skill" in model.last.tools and "The owner reads on a phone" in ours
    assert len(f"{tools}{ours}".encode()) <= 8_500


async def test_the_prefix_is_the_same_across_turns_minutes_and_restarts(root, model, clock):
    model.cache.now, model.otherwise = clock, say("Yes.")
    for words in ("hello", "What did I promise Tomás?", "And the Beaconly limit?"):
        async with Costa(clock=clock) as costa:
            await costa.run(Request(words))
        clock.advance(minutes=4)
    for before, after in zip(model.requests, model.requests[1:], strict=False):
        assert after.usage["cache_read_input_tokens"] == before.input_tokens
        assert unmarked(after.body["system"]) == unmarked(before.body["system"])


async def test_a_new_process_with_another_hash_seed_sends_the_same_prefix(root, model, monkeypatch):
    model.otherwise = say("Yes.")
    for seed in "12":
        monkeypatch.setenv("PYTHONHASHSEED", seed)
        await costa_command("ask", "hello")
    first, second = (
        json.dumps([each.body["tools"], each.body["system"]]) for each in model.requests
    )
    assert first == second


async def test_a_step_pays_in_full_only_for_what_it_adds(ask, model):
    model.will(read_file("tasks.md"), say("Yes."))
    await ask("hello")
    first, second = model.requests
    assert second.usage["cache_read_input_tokens"] == first.input_tokens


async def test_a_changed_task_leaves_the_tools_and_the_knowledge_cached(ask, model):
    model.otherwise = say("Yes.")
    for words in ("hello", "!todo Book the room", "hello"):
        await ask(words)
    assert "Book the room" in model.last.system
    assert 0 < model.last.usage["cache_read_input_tokens"] < model.requests[0].input_tokens


async def test_a_brief_that_keeps_reading_starts_to_cache(ask, model):
    model.will(*[read_file("tasks.md")] * 3, say("Busy."))
    await ask("!brief")
    assert model.last.usage["cache_read_input_tokens"] == model.requests[-2].input_tokens


async def test_a_brief_thinks_little_and_writes_no_cache_that_nobody_would_read(ask, model):
    model.will(say("Busy."))
    await ask("!brief")
    assert model.last.body["output_config"] == {"effort": "low"}
    assert model.last.usage["input_tokens"] == model.last.input_tokens


async def test_the_day_costs_under_28_cents_with_its_output(tmp_path):
    sent = await day.play(tmp_path.resolve())
    assert sum(not words.startswith("!") for _, words, _ in day.DAY) == 15
    usages = [each.usage for each in sent]
    without_output = day.dollars(replace(each, output=0) for each in usages)
    assert 0 < without_output < day.dollars(usages) < day.TARGET_USD == 0.28
