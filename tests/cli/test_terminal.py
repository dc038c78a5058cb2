from costa_bot.settings import Settings
from tests.harness.shell import costa_command
from tests.servers.script import append_file, draft, read_file, say

CONTRACT_KEYS = {"run", "status", "text", "agents_used", "commit", "proposal", "drafts", "data"}
STYLE = "context/agents/profile/writing-style.md"


async def test_ask_prints_one_line_of_json(root, model):
    root.write(STYLE, "Short sentences.\n")
    model.will(read_file(STYLE), draft("Priya", "Thanks for today."), say("Drafted."))
    finished = await costa_command("ask", "thank Priya, it's overdue", "--json")
    outcome = finished.outcome
    assert (finished.status, outcome["status"], outcome["text"]) == (0, "done", "Drafted.")
    assert set(outcome) >= CONTRACT_KEYS
    assert (outcome["agents_used"], outcome["commit"]) == (["Profile"], root.head)
    assert outcome["drafts"][0]["text"] == "Thanks for today."


async def test_chat_from_a_pipe_is_one_conversation_with_verbs(root, model):
    model.will(append_file("tasks.md", "- [ ] Book the room"), say("Added."), say("Gone."))
    finished = await costa_command("--json", "chat", stdin="add a task\n\n!undo\nis it gone?\n")
    assert [each["status"] for each in finished.outcomes] == ["done"] * 3
    assert "add a task" in model.last.conversation
    assert "Book the room" not in root.read("tasks.md")


async def test_plain_output_has_no_control_codes_and_ends_with_the_agents(root, model):
    model.will(say("Safe\x1b]52;c;eA==\x07 text\x9b2J"))
    finished = await costa_command("ask", "hello")
    assert finished.out.startswith("Safe]52;c;eA== text2J\n")
    assert finished.out.endswith("Agents used: none\n")


async def test_exit_statuses(root, tmp_path):
    mistyped = await costa_command("breif")
    assert (mistyped.status, mistyped.out) == (2, "")
    assert "Did you mean `brief`?" in mistyped.err
    assert (await costa_command("brief", "--bogus")).status == 2
    missing = await costa_command("log", "--json", "--root", tmp_path / "nowhere")
    assert (missing.status, missing.outcome["status"]) == (1, "failed")


async def test_settings_come_from_the_home_and_never_from_the_root(
    root, model, tmp_path, monkeypatch
):
    (tmp_path / "home" / "settings.env").write_text("COSTA_MODEL=from-the-file\n")
    root.write(".env", "COSTA_MODEL=from-the-root\n")
    monkeypatch.chdir(root.path)
    assert Settings.load().costa_model == "from-the-file"
    monkeypatch.setenv("COSTA_MODEL", "from-the-environment")
    assert Settings.load().costa_model == "from-the-environment"


async def test_a_verb_that_needs_no_model_imports_no_sdk(root, model, monkeypatch):
    monkeypatch.setenv("PYTHONPROFILEIMPORTTIME", "1")
    imported = (await costa_command("log")).err
    assert "costa_bot.assistant.costa" in imported
    assert "anthropic" not in imported
    assert "slack_sdk" not in imported


async def test_preview_takes_another_verbs_flags(root):
    finished = await costa_command("preview", "brief", "--date", "2027-01-13", "--full")
    assert (finished.status, "Wed 13 Jan" in finished.out) == (0, True)
