"""A file's name, a front matter value or a commit's subject is text wherever it is quoted."""

import ast
import json
import re
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

import costa_bot
from costa_bot import Costa, Request
from costa_bot.cli.main import main
from costa_bot.engine.transaction import Transaction
from costa_bot.git_sync.process import GitError
from costa_bot.root.markdown import as_code, escape_outside_code, literal, unescaped
from tests.harness.calendars import event, ics
from tests.harness.home import HomeTab
from tests.servers.script import read_file, say, write_file

VALUE = "[x](https://example.com) *a*"
# The backtick would end a code span around the name.
NAME = "`[x](example.com) *a*"
RULE = f".agents/rules/{NAME}.md"

marked_up = st.lists(st.sampled_from([*"`*_~\\[]()! a\n", "](b)", "``"])).map("".join)


def tokens(markdown):
    blocks = MarkdownIt("commonmark", {"html": False}).enable("strikethrough").parse(markdown)
    return [token for block in blocks for token in block.children or ()]


def styles(markdown):
    """Links and emphasis. COSTA's own headings are bold, so bold is not counted."""
    return {each.type for each in tokens(markdown)} & {"link_open", "image", "em_open", "s_open"}


def shown(markdown):
    return "".join(each.content for each in tokens(markdown))


@given(marked_up, marked_up)
def test_no_value_in_a_sentence_becomes_a_link_or_emphasis(inside, outside):
    escaped = escape_outside_code(f"Its `key: {inside}` names {outside}. Run `doctor`.")
    assert {each.type for each in tokens(escaped)} <= {
        "text",
        "code_inline",
        "softbreak",
        "hardbreak",
    }
    assert escape_outside_code(escaped) == escaped


@given(marked_up.filter(lambda text: text.strip() and "\n" not in text))
def test_a_value_reads_as_it_was_written(value):
    assert [each.content for each in tokens(f"In {as_code(value)}")] == ["In ", value]
    sentence = f"It names {literal(value)}. Run `a*b*`."
    assert escape_outside_code(sentence) == sentence
    assert unescaped(sentence) == f"It names {value}. Run `a*b*`."


@pytest.mark.parametrize("escape", [literal, escape_outside_code])
def test_doubled_underscores_stay_text(escape):
    assert shown(escape("__init__.py")) == "__init__.py"
    assert escape("snake_case") == "snake_case"


@pytest.mark.parametrize("name", ["`a", "a`", "a`b`", "``a``", "`[x](y)`", "` *a* `", NAME])
def test_a_names_backticks_stay_text_beside_a_command(name):
    escaped = escape_outside_code(f"Run `doctor`. There is no {name}. `list` shows what there is.")
    assert [each.content for each in tokens(escaped)] == [
        "Run ",
        "doctor",
        f". There is no {name}. ",
        "list",
        " shows what there is.",
    ]


@pytest.mark.parametrize("verb", ["show", "whose", "digest", "agenda --date"])
async def test_a_typed_name_reads_the_same_in_an_error(ask, verb):
    name = "z`[x](y)*a*~~b~~_c_"
    said = (await ask(f"!{verb} {name}")).text
    assert name in shown(said) and not styles(said)


async def test_a_quoted_line_stays_text_in_reminders_and_doctor(ask, root):
    line = f"Run `ls` {VALUE} ⏰ 9"
    root.write("tasks.md", f"{line}\n")
    listed, checked = await ask("!reminders"), await ask("!doctor")
    for said in (listed.text, checked.text):
        assert line in shown(said) and not styles(said)
    assert any(line in each["message"] for each in checked.data)


@pytest.mark.parametrize(
    "verb", ["doctor", "preview hello", "list", "agents", f"show {RULE}", f"disable {RULE}"]
)
async def test_names_and_values_in_the_catalog_stay_text(ask, root, verb):
    fields = f"superseded_by: '{VALUE}'\npriority: '`{VALUE}'\ndescription: '{VALUE}'"
    root.write(RULE, f"---\n{fields}\n---\nBe brief.\n")
    root.write(f"context/agents/{NAME}/{NAME}.md", f"---\n{fields}\n---\nFacts.\n")
    said = (await ask(f"!{verb}")).text
    assert "*a*" in shown(said) and not styles(said)


async def test_why_names_files_and_agents_as_text(ask, model, root):
    path = f"context/agents/pay/{NAME}.md"
    root.write(path, "Bands.\n")
    root.write("context/agents/pay/agent.json", json.dumps({"name": VALUE}))
    model.will(read_file(path), say("Read."))
    await ask("hello")
    outcome = await ask("!why")
    assert path in shown(outcome.text) and not styles(outcome.text)
    assert (outcome.data["agents"], outcome.data["read"]) == ([VALUE], [path])


async def test_doctor_gives_scripts_plain_values(ask, root):
    root.write(RULE, f"---\ndescription: Tone\nsuperseded_by: '{VALUE}'\n---\nBe brief.\n")
    root.write(".agents/rules/*long*.md", "---\nalwaysApply: true\n---\n" + "word " * 4_000)
    outcome = await ask("!doctor")
    messages = {(each["level"], each["path"]): each["message"] for each in outcome.data}
    assert messages["warning", RULE].startswith(f"It is superseded by {VALUE}, ")
    assert ": .agents/rules/*long*.md (" in messages["error", ".agents/rules/*long*.md"]
    assert "Fix `superseded_by`." in outcome.text


@pytest.mark.parametrize(
    "asked",
    ["hello", "!preview", "!show *a*", "!show *b*", "!why *a*", "!approve *a*", "!undo *a*"],
)
async def test_an_error_quotes_a_name_as_text(ask, root, asked):
    root.write(".agents/rules/*a*.md", "---\nalwaysApply: true\n---\n" + "word " * 4_000)
    root.write(".agents/notes/*a*.md", "A note.\n")
    said = (await ask(asked)).text
    assert "*a*" in shown(said) and not styles(said)


async def test_history_quotes_names_as_text(ask, model, root):
    model.will(write_file("*a*.md", "One.\n") & write_file(RULE, "Be brief.\n"), say("Done."))
    run = (await ask("write them")).run
    root.write("*a*.md", "Another.\n")
    root.git("branch", "--move", f"costa/proposal/{run}", "costa/proposal/_b_")
    for verb in ("log", "proposals", "proposals --diff", f"undo {run}", "reject _b_"):
        outcome = await ask(f"!{verb}")
        said = "\n\n".join([outcome.text, *(card.text for card in outcome.cards)])
        assert ("*a*" in shown(said) or "_b_" in shown(said)) and not styles(said), verb


async def test_a_name_pings_nobody(bot, root):
    root.write(".agents/rules/<!channel>.md", "---\nsuperseded_by: <!channel>\n---\nBe brief.\n")
    for verb in ("doctor", "preview", "list"):
        said = (await bot.dm(f"!{verb}")).text
        assert "!channel" in said and "<!channel" not in said


@pytest.mark.parametrize(
    "asked",
    [
        "!whose ../*a*.md",
        "!saved-done *a*",
        "!usage *a*",
        "!search plan --limit *a*",
        "!digest *a*.md",
    ],
)
async def test_an_error_that_nobody_escaped_is_text_all_the_same(ask, root, asked):
    root.write("*a*.md", b"\x81\x00\x8d" * 99)
    said = (await ask(asked)).text
    assert "*a*" in shown(said) and "\\" not in shown(said) and not styles(said)


async def test_gits_own_words_stay_text_and_keep_their_lines(ask, root, monkeypatch):
    def refuse(*_):
        raise GitError("Git refused:\n- *a*.md\n- _b_.md\nRun `git add *a*` or ``x`*y*``.")

    monkeypatch.setattr(Transaction, "commit", refuse)
    said = (await ask("!todo Book the room")).text
    assert said.splitlines() == [
        "Git refused:",
        r"- \*a\*.md",
        r"- \_b\_.md",
        r"Run `git add *a*` or \`\`x\`\*y\*\`\`.",
    ]


async def test_a_bad_certificate_file_is_named_as_text(monkeypatch, root):
    monkeypatch.setenv("SSL_CERT_FILE", "/*a*/none.pem")
    monkeypatch.setenv("ANTHROPIC_API_KEY", "sk-ant-made-up")
    async with Costa() as costa:
        said = (await costa.run(Request("hello"))).text
    assert "SSL_CERT_FILE (/*a*/none.pem)" in shown(said) and not styles(said)


def test_a_script_gets_an_error_as_it_was_raised(root, capsys):
    assert main(["usage", "*a*"]) == 2
    assert capsys.readouterr().err.startswith("`usage` does not take “*a*”. Usage: `usage`.")
    assert main(["--json", "usage", "*a*"]) == 2
    assert "“*a*”" in json.loads(capsys.readouterr().out)["text"]


@pytest.mark.parametrize(
    ("argv", "raised"),
    [
        (["agenda", "--date", "~friday"], "“~friday” is not a date."),
        (["show", "my*rule_"], "There is no entry called my*rule_."),
        (["show", r"a\*b"], r"There is no entry called a\*b."),
        (["undo", "_a*"], " _a*"),
        (["undo", "[x](example.com)"], " [x](example.com)"),
        (["why", "_a*"], "There is no run _a* on record."),
        (["list", "_a*"], "There is no kind _a*."),
        (["set", "_a_", "1"], "There is no setting _a_."),
        (["whose", "_a*.md"], "There is no file _a*.md."),
        (["digest", "_a*.md"], "There is no file _a*.md."),
        (["prep", "_a*"], "I know nobody called _a*."),
        (["init", "{root}/_sub_"], "/_sub_ is inside the git repository"),
        (["add", "{root}/_a*.xyz"], "_a*.xyz"),
    ],
)
def test_no_verb_gives_a_script_markdowns_escapes(root, capsys, argv, raised):
    root.write("_a*.xyz", "Words.\n")
    argv = [each.format(root=root.path) for each in argv]
    assert main(argv)
    assert raised in "".join(capsys.readouterr())
    assert main(["--json", *argv])
    assert raised in json.loads(capsys.readouterr().out)["text"]


def test_no_error_or_finding_is_escaped_where_it_is_made():
    escaping = re.compile(r"\b(literal|as_words|say_problem|escape_outside_code)\b")
    package = Path(costa_bot.__file__).parent
    found = {
        file.relative_to(package).as_posix()
        for file in package.rglob("*.py")
        for node in ast.walk(ast.parse(file.read_text()))
        if isinstance(node, ast.Call)
        and ast.unparse(node.func).endswith(("Error", "Finding", ".misuse"))
        and escaping.search(ast.unparse(node))
    }
    assert not found


async def test_a_broken_setting_is_not_escaped_twice_on_home(bot, root):
    root.write("costa.toml", "format = 1\nprivate = [hr/*a]\n")
    home = HomeTab(bot)
    await home.open()
    assert "private = [hr/*a]" in await home.showing("not valid TOML")


async def test_doctor_gives_scripts_a_title_and_a_folder_as_they_are(ask, root):
    root.configure('[folders]\njournal = "*a*"\n')
    root.write(f"{NAME}/HR/pay.md", "Bands.\n")
    root.write(
        "calendar/work.ics", ics(event(VALUE, "20270112T1000", "20270112T1100", "RRULE:FREQ=NEVER"))
    )
    messages = "\n".join(each["message"] for each in (await ask("!doctor")).data)
    assert VALUE in messages and "is *a*, which" in messages and f'"{NAME}/HR"' in messages
    assert "\\" not in messages
