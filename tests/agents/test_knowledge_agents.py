import re

import pytest

from tests.servers.script import read_file, say

BUDGET = "context/agents/finance/budget.md"


@pytest.mark.parametrize(
    ("described", "name"),
    [
        (None, "Finance"),
        ("{broken", "Finance"),
        ('{"name": 3}', "Finance"),
        ('\ufeff{"name": "Money"}', "Money"),
    ],
)
async def test_a_new_folder_is_an_agent_at_once(ask, model, root, described, name):
    model.will(say("Hello."), read_file(BUDGET), say("Tight."))
    assert (await ask("hello")).footer == ("Agents used: none",)
    root.write(BUDGET, "---\ndescription: What we may spend.\n---\nTwelve pounds.")
    if described:
        root.write("context/agents/finance/agent.json", described)
    outcome = await ask("how is the budget?")
    assert f"## {name}\n- {BUDGET}: What we may spend." in model.last.system
    assert "Twelve pounds" not in model.last.system
    assert outcome.footer[-1] == f"Agents used: {name}"


async def test_agents_and_their_files_are_alphabetical(ask, model, root):
    for name in ("Zoo/a", "art/c", "art/B", "art/a"):
        root.write(f"context/agents/{name}.md", "Words.")
    model.will(say("Hello."))
    await ask("hello")
    listed = re.findall(r"- context/agents/((?:art|Zoo)/.)", model.last.system)
    assert listed == ["art/a", "art/B", "art/c", "Zoo/a"]


@pytest.mark.parametrize("claim", ["Agents used: Profile", "_Agents used:_ Profile"])
async def test_the_model_cannot_claim_an_agent(ask, model, claim):
    model.will(read_file("context/agents/profile/absent.md"), say(f"```\nls\n```\n\n{claim}"))
    outcome = await ask("hello")
    assert (outcome.text, outcome.footer) == ("```\nls\n```", ("Agents used: none",))


@pytest.mark.parametrize("key", ["when_to_use", "When-To-Use", "whenToUse"])
async def test_an_agents_keys_are_read_however_they_are_spelt(told, root, key):
    root.write(BUDGET, "Twelve pounds.")
    root.write("context/agents/finance/agent.json", f'{{"{key}": "Money comes up."}}')
    assert "Use when: Money comes up." in await told()
