import pytest

from costa_bot.errors import CostaError
from costa_bot.features.knowledge.export import export
from costa_bot.settings import Settings


async def test_a_new_agent_is_committed_listed_and_never_made_twice(ask, told, root):
    made = await ask('!agents new R&D "Budget"/2027')
    assert made.commit == root.head and made.data["folder"] == "context/agents/r-d-budget-2027"
    assert '## R&D "Budget"/2027' in await told()
    assert len((await ask("!agents")).data) == 3
    assert "there already" in (await ask("!agents new PROFILE")).text
    for wrong in ("new", "new ../", "make finance"):
        assert (await ask(f"!agents {wrong}")).wrong_usage


@pytest.mark.parametrize("kind", ["decision", "Decisions", "notes", "ranked"])
async def test_list_takes_a_kind_a_role_or_a_delivery(ask, root, kind):
    root.write(".agents/notes/leeds.md", "---\nkind: decision\n---\nWe meet in *Leeds*.")
    root.write(".agents/notes/pay.md", "---\nkind: decision\nprivate: true\n---\nPay.")
    outcome = await ask(f"!list {kind}")
    assert outcome.sources == (".agents/notes/leeds.md",)
    assert r"(decision, ranked) We meet in \*Leeds\*." in outcome.text


async def test_list_tells_an_empty_kind_from_an_unknown_one(ask):
    assert "nothing of that kind" in (await ask("!list runbooks")).text
    assert "Use one of" in (await ask("!list pies")).text


async def test_a_long_list_says_how_to_get_the_rest(ask, root):
    for number in range(30):
        root.write(f".agents/notes/n{number}.md", "Words.")
    assert "and 5 more: `list notes`" in (await ask("!list")).text
    assert (await ask("!list notes")).text.count("Words.") == 30


async def test_show_gives_a_file_an_agent_or_a_suggestion(ask, root):
    shown = await ask("!show people")
    assert root.read("context/agents/organisation/people.md").strip() in shown.text
    assert shown.sources == ("context/agents/organisation/people.md",)
    assert "alwaysApply: true" in (await ask("!show concise")).text
    assert "career.md" in (await ask("!show profile")).text
    assert "Did you mean people" in (await ask("!show peple")).text
    root.write(".agents/references/long.md", "word " * 3000)
    assert (await ask("!show long")).attachments[0].text == "word " * 3000


def test_export_copies_the_bytes_and_overwrites_nothing(root, tmp_path):
    data = b"\xef\xbb\xbf---\r\nkind: runbook\r\n---\r\nFail over."
    root.write(".agents/references/db.md", data)
    export(Settings.load(), "db", f"{tmp_path}/out/")
    with pytest.raises(CostaError, match="there already"):
        export(Settings.load(), "concise", f"{tmp_path}/out/db.md")
    with pytest.raises(CostaError, match="cannot be written"):
        export(Settings.load(), "db", f"{tmp_path}/out/db.md/below.md")
    assert (tmp_path / "out/db.md").read_bytes() == data


async def test_agents_with_a_name_shows_that_one(ask):
    assert [each["name"] for each in (await ask("!agents profile")).data] == ["Profile"]


def test_two_skills_can_be_exported_to_one_folder(root, tmp_path):
    for name in ("hire", "review"):
        root.write(f".agents/skills/{name}/SKILL.md", name)
        export(Settings.load(), name, f"{tmp_path}/out/")
    assert (tmp_path / "out" / "review.md").read_text() == "review"
