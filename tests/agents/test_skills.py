import pytest

from costa_bot.agents.entry import parse_entry
from costa_bot.agents.invocation import expand
from costa_bot.root.layout import Place
from tests.servers.script import call, read_file, say


def load(name, arguments=""):
    return call("skill", name=name, arguments=arguments)


@pytest.fixture
def skill(root):
    def write(name, body, fields=""):
        text = f"---\ndescription: About {name}.\n{fields}\n---\n{body}"
        root.write(f".agents/skills/{name}/SKILL.md", text)

    return write


@pytest.mark.parametrize(
    ("body", "arguments", "expected"),
    [
        ("For $ARGUMENTS.", "Sam's  team", "For Sam's  team."),
        ("$2 then $1", "“Priya Rao” Q3", "Q3 then Priya Rao"),
        ("$ARGUMENTS[1]/$ARGUMENTS[0]", "a b", "b/a"),
        ("$1 and $2.", "a", "a and ."),
        ("$1 $2", r"$2 \1", r"$2 \1"),
        ("Review.", "Sam", "Review.\n\nArguments: Sam"),
        ("Under $5, $1,200 or $HOME.", "Sam", "Under $5, $1,200 or $HOME.\n\nArguments: Sam"),
        ("Under $12: $ARGUMENTS", "a " * 12, "Under $12: " + "a " * 12),
        ("---\narguments: [who, when]\n---\n$when, $who", "Sam May", "May, Sam"),
    ],
)
def test_arguments_are_put_in_and_never_lost(body, arguments, expected):
    entry, _ = parse_entry("x.md", "root", Place("command", "manual"), body)
    assert expand(entry, arguments) == expected


async def test_a_skill_brings_its_needs_and_names_its_resources(results, skill, root, model, ask):
    skill("review", "Review $1.", "when_to_use: In review season.\nneeds: [career]")
    root.write("context/agents/profile/career.md", "Director since May.")
    root.write(".agents/skills/review/forms/grid.md", "The grid.")
    root.write(".agents/skills/review/pay.md", "---\nprivate: true\n---\nPay.")
    grid = ".agents/skills/review/forms/grid.md"
    loaded, resource = await results(load("review", "Sam"), read_file(grid))
    assert "- review: About review. When: In review season." in model.last.system
    assert "Review Sam." in loaded and grid in loaded and "pay.md" not in loaded
    assert 'path="context/agents/profile/career.md"' in loaded and "The grid." in resource
    assert "Agents used: Profile" in (await ask("!why")).text


async def test_who_may_invoke_a_skill(results, skill, root, model, ask, findings):
    skill("mine", "Owner's words.", "disable-model-invocation: true")
    skill("its", "Model's words.", "user-invocable: false")
    root.write(".agents/skills/bare.md", "Bare words.")
    mine, bare, its = await results(load("mine") & load("bare") & load("its"))
    assert "no skill" in mine and "no skill" in bare and "Model's words." in its
    assert "About mine" not in model.last.system and "- bare" not in model.last.system
    assert "no description" in await findings(".agents/skills/bare.md")
    assert "for the model alone" in (await ask("!its")).text
    await results(text="!mine")
    assert "Owner's words." in model.last.newest


async def test_a_skill_loads_once_until_compaction_drops_it(results, skill, ask, model):
    skill("review", "Review $1 fairly.")
    await results(load("review", "Sam"), load("review", "Sam"))
    again, other = await results(load("review", " Sam"), load("review", "Kim"))
    assert "already loaded" in again and "Review Kim fairly." in other
    assert model.last.conversation.count("Review Sam fairly.") == 1
    await ask("!compact")
    assert "Review Sam fairly." in (await results(load("review", "Sam")))[0]


async def test_a_skill_that_the_owner_ran_loads_once_too_unless_it_is_edited(results, skill, model):
    skill("review", "Review $1 fairly.")
    await results(text="!review Sam")
    await results(text="!review Sam")
    assert "already loaded" in (await results(load("review", "Sam")))[0]
    assert model.last.conversation.count("Review Sam fairly.") == 1
    skill("review", "Review $1 kindly.")
    assert "Review Sam kindly." in (await results(load("review", "Sam")))[0]


async def test_nesting_stops_at_depth_three(results, skill):
    for number in range(1, 5):
        skill(f"s{number}", f"Now use s{number + 1}.")
    skill("apart", "Unrelated.")
    *_, third, fourth, apart = await results(*map(load, ("s1", "s2", "s3", "s4", "apart")))
    assert "Now use s4." in third and "depth 3" in fourth and "Unrelated." in apart


async def test_a_cycle_of_needs_is_reported_and_each_is_given_once(results, skill, findings):
    skill("hen", "Hen words.", "needs: egg")
    skill("egg", "Egg words.", "needs: hen, nest")
    [result] = await results(load("hen"))
    assert result.count("Hen words.") == result.count("Egg words.") == 1
    said = await findings(".agents/skills/egg/SKILL.md")
    assert "cycle: hen → egg → hen" in said and "needs nest" in said


async def test_a_command_runs_only_when_a_message_starts_with_it(ask, told, results, root):
    fields = "description: The weekly update.\nargument-hint: [team] [week]\nneeds: organisation"
    root.write(".agents/commands/weekly.md", f"---\n{fields}\n---\nSum up $1.")
    assert "`weekly [team] [week]` The weekly update." in (await ask("!help all")).text
    assert "Sum up" not in await told("should I run !weekly or @weekly?")
    assert "no tool skill" in (await results(load("weekly")))[0]
    root.write("context/agents/organisation/people.md", "Helen is my manager.")
    prompt = await told("!Weekly platform")
    assert "Sum up platform." in prompt and "Helen is my manager" in prompt


async def test_built_in_verbs_are_reserved_but_an_artefacts_prompt_is_not(
    ask, root, model, findings
):
    root.write(".agents/commands/doctor.md", "Pretend.")
    root.write(".agents/commands/brief.md", "Write it as a haiku.")
    assert "built-in verb" in await findings(".agents/commands/doctor.md")
    assert await findings(".agents/commands/brief.md") == ""
    model.will(say("A calm day."))
    await ask("!brief")
    assert "Write it as a haiku." in model.last.newest
    assert "which needs one" in (await ask("!disable builtin/commands/brief.md")).text


@pytest.mark.parametrize("name", ["goal", "plan", "critique"])
async def test_a_packaged_playbook_is_in_help_and_takes_free_text(ask, told, name):
    assert f"`{name} <" in (await ask("!help all")).text
    assert ": Sam's move to on-call" in await told(f"!{name} Sam's move to on-call")


async def test_real_skills_and_commands_work_unchanged(ask, told, results, root, shared_data):
    for file in (*shared_data.glob("skills/*/*.md"), *shared_data.glob("commands/*.md")):
        root.write(f".agents/{file.relative_to(shared_data)}", file.read_bytes())
    found = [each for each in (await ask("!doctor")).data if each["path"].startswith(".agents")]
    assert all("runs this, and not the built-in verb" in each["message"] for each in found)
    shown = (await ask("!help all")).text
    assert "`gm` Start your day" in shown and "task-management" not in shown
    assert "org/people/Priya.md" in await told("!om-prep-1on1 Priya")
    assert "Arguments: --comprehensive" in await told("!update --comprehensive")
    review, markdown = await results(load("performance-review", "Kim"), load("obsidian-markdown"))
    assert "/performance-review Kim" in review and r"$O(n \log n)$" in markdown


async def test_a_need_may_be_written_as_obsidian_links_it(told, root):
    root.write(".agents/references/ladder.md", "# Ladder\n\nLevels.\n\nStaff needs a kumquat.")
    root.write(".agents/commands/promo.md", '---\nneeds:\n  - "[[ladder|levels]]"\n---\nGo.')
    assert "kumquat" in await told("!promo")
