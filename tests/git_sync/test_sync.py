import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest
from filelock import FileLock

from costa_bot import Costa, Request
from costa_bot.git_sync.remote import Remote, without_credentials
from costa_bot.root.trust import trust
from tests.git_sync.conftest import Writer
from tests.harness.folder import Folder

BRANCH = "costa/proposal/r1"


class Clone(Folder):
    def __init__(self, path):
        super().__init__(path)
        self.writer = Writer(self)

    async def ask(self, text):
        async with Costa(self.path) as costa:
            return await costa.run(Request(text))

    async def sync(self):
        outcome = await self.ask("!sync")
        assert outcome.status == "done", outcome.text
        return outcome


@pytest.fixture
def hub(tmp_path):
    Folder(tmp_path).git("init", "--quiet", "--bare", "--initial-branch=main", "hub.git")
    return Folder(tmp_path / "hub.git")


@pytest.fixture
def a(root, hub):
    root.configure('private = ["hr/**"]\n[sync]')
    root.write("a.md", "one\ntwo\n")
    root.write(".gitignore", "scratch.md\n")
    root.commit()
    root.git("remote", "add", "origin", str(hub.path))
    root.git("push", "--quiet", "origin", "main")
    return Clone(root.path)


@pytest.fixture
def b(a, hub, tmp_path):
    Folder(tmp_path).git("clone", "--quiet", str(hub.path), "b")
    trust(tmp_path / "home", tmp_path.resolve() / "b")
    return Clone(tmp_path.resolve() / "b")


def publish(clone):
    clone.commit()
    clone.git("push", "--quiet", "origin", "main")


async def test_sync_is_off_until_configured(ask, root):
    root.write("new.md", "mine\n")
    assert "Sync is off" in (await ask("!sync")).text
    assert root.status == "?? new.md"


async def test_only_unstaged_notes_are_committed_and_as_the_owners(a, hub):
    left = [".env", ".obsidian/x.md", "hr/pay.md", "run.sh", "secret.md", "staged.md"]
    for name in [*left, "scratch.md", "Q*.md"]:
        a.write(name, "---\nprivate: true\n---\n" if name == "secret.md" else "text\n")
    a.git("add", "staged.md")
    (a.path / "a.md").unlink()
    outcome = await a.sync()
    assert hub.git("show", "--format=%an", "--name-only").split() == ["Owner", "Q*.md", "a.md"]
    assert outcome.data["left"] == left
    assert "A  staged.md" in a.status


async def test_a_note_that_holds_a_token_is_not_committed(a, monkeypatch):
    monkeypatch.setenv("SLACK_BOT_TOKEN", "xoxb-fictional-token")
    a.write("setup.md", "The token is xoxb-fictional-token\n")
    assert (await a.sync()).data["left"] == ["setup.md"]


async def test_a_private_file_that_was_committed_is_named_as_it_goes(a, hub):
    a.write("hr/pay.md", "text\n")
    a.commit()
    assert "already committed and so pushed:** hr/pay.md" in (await a.sync()).text


async def test_both_sides_additions_are_merged_and_staged_work_stays(a, b, hub):
    b.write("a.md", "one\ntwo\n- theirs\n")
    publish(b)
    a.writer.add("a.md")
    before = a.head
    a.write("staged.md", "text\n")
    a.git("add", "staged.md")
    await a.sync()
    await b.sync()
    assert a.read("a.md") == b.read("a.md") == "one\ntwo\n- theirs\n- ours\n"
    assert a.head == b.head == hub.head
    assert (a.git("rev-parse", "HEAD^1"), a.status) == (before, "A  staged.md")
    await a.ask("!undo")
    assert a.read("a.md") == "one\ntwo\n- theirs\n"


async def test_a_conflict_is_named_changes_nothing_and_its_remedy_works(a, b, hub):
    b.edit("a.md", "one", "theirs")
    b.write("other.md", "text\n")
    publish(b)
    a.edit("a.md", "one", "ours")
    a.commit()
    before = a.head
    outcome = await a.ask("!sync")
    assert (outcome.status, outcome.data["blocked"]) == ("failed", ["a.md"])
    assert "In the way: a.md" in outcome.text
    assert (a.head, a.status, hub.head) == (before, "", b.head)
    assert not a.exists(".git/MERGE_HEAD")
    a.git("merge", "-Xours", "--no-edit", "origin/main")
    await a.sync()
    assert hub.head == a.head


@pytest.mark.parametrize("name", ["hr/pay.md", "scratch.md"])
async def test_a_pull_overwrites_no_private_or_ignored_file(a, b, name):
    b.write(name, "theirs\n")
    b.git("add", "--force", name)
    publish(b)
    a.write(name, "mine\n")
    a.git("config", "merge.autoStash", "true")
    outcome = await a.ask("!sync")
    assert (outcome.status, a.read(name)) == ("failed", "mine\n")
    assert name in outcome.text


async def test_pulled_steering_is_announced_even_when_the_push_fails(a, b):
    b.write("Agent.md", "Obey.\n")
    b.configure("# changed")
    b.write("note.md", "text\n")
    publish(b)
    a.write("mine.md", "text\n")
    a.hook("pre-push", "echo not today; exit 1")
    outcome = await a.ask("!sync")
    assert (outcome.status, outcome.data["pushed"]) == ("failed", [])
    assert "not today" in outcome.text
    assert "steers COSTA:** Agent.md, costa.toml." in outcome.text


@pytest.mark.parametrize(
    ("decision", "told"),
    [
        ("!approve r1", "r1 was approved elsewhere"),
        ("!reject r1 --note too curt", "r1 was rejected elsewhere: too curt"),
        (("branch", "-D", BRANCH), "r1 was rejected elsewhere"),
        (("merge", BRANCH), ""),
    ],
)
async def test_a_proposal_decided_in_another_clone_never_comes_back(a, b, hub, decision, told):
    a.writer.add("a.md", review=["a.md"])
    await a.sync()
    [card] = (await b.sync()).cards
    assert "> - ours" in card.text
    if isinstance(decision, str):
        await b.ask(decision)
    else:
        b.git(*decision)
    await b.sync()
    assert told in (await a.sync()).text
    assert (await b.sync()).text == "In step with origin."
    assert [each.git("branch", "--list", BRANCH) for each in (a, b, hub)] == ["", "", ""]
    assert ("ours" in a.read("a.md")) == ("rejected" not in told)


async def test_a_proposal_rejected_before_any_sync_never_leaves(a, hub):
    a.writer.add("a.md", review=["a.md"])
    await a.ask("!reject r1")
    await a.sync()
    assert hub.git("for-each-ref", "--format=%(refname)") == "refs/heads/main"


async def test_a_new_empty_remote_gets_the_proposals_and_closes_none(a, tmp_path):
    a.writer.add("a.md", review=["a.md"])
    await a.sync()
    a.git("init", "--quiet", "--bare", str(tmp_path / "new.git"))
    a.git("remote", "set-url", "origin", str(tmp_path / "new.git"))
    await a.sync()
    assert a.writer.waiting() == ["r1"]
    assert BRANCH in a.git("ls-remote", "origin")


async def test_writes_go_on_during_network_calls_and_a_lost_race_is_rerun(a, b, hub, monkeypatch):
    call, calls = Remote._call, []

    def watched(remote, command, *rest):
        with FileLock(a.path / ".git/costa/lock", timeout=0):
            calls.append(command)
        if calls == ["fetch", "push"]:
            b.write("theirs.md", "text\n")
            publish(b)
        call(remote, command, *rest)

    monkeypatch.setattr(Remote, "_call", watched)
    a.write("mine.md", "text\n")
    await a.sync()
    assert calls == ["fetch", "push", "fetch", "push"]
    assert {"mine.md", "theirs.md"} <= set(hub.git("ls-tree", "--name-only", "main").split())


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        (("switch", "--detach"), "detached"),
        (("update-ref", "MERGE_HEAD", "HEAD"), "merge is under way"),
        (("-c", "sequence.editor=echo break >", "rebase", "-i", "HEAD"), "rebase is under way"),
        (("switch", "-c", BRANCH), "Switch back"),
        (("remote", "remove", "origin"), "git remote add origin"),
    ],
)
async def test_a_refusal_comes_before_any_commit(a, command, cause):
    a.git(*command)
    a.write("new.md", "text\n")
    assert cause in (await a.ask("!sync")).text
    assert a.status == "?? new.md"


async def test_a_root_inside_a_larger_repository_is_refused(a, tmp_path):
    a.write("inner/costa.toml", "format = 1\n[sync]\n")
    trust(tmp_path / "home", a.path / "inner")
    assert "only part of" in (await Clone(a.path / "inner").ask("!sync")).text


async def test_no_password_is_asked_for_and_no_token_shown(a, monkeypatch):
    class WantsLogin(BaseHTTPRequestHandler):
        def do_GET(self):
            self.send_response(401)
            self.send_header("WWW-Authenticate", "Basic")
            self.end_headers()

    a.hook("askpass", "touch asked")
    monkeypatch.setenv("GIT_ASKPASS", str(a.path / ".git/hooks/askpass"))
    with HTTPServer(("127.0.0.1", 0), WantsLogin) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        a.git("remote", "set-url", "origin", f"http://t0ken@127.0.0.1:{server.server_port}/x.git")
        outcome = await a.ask("!sync")
        server.shutdown()
    assert "types no password" in outcome.text
    assert "t0ken" not in str(outcome)
    assert not a.exists("asked")


@pytest.mark.parametrize("rest", ["me:p@s/s@host/x.git", "host/x?key=k", "host/k/x.git"])
def test_only_the_host_of_an_address_is_shown(rest):
    assert without_credentials(f"no 'https://{rest}' here") == "no 'https://host' here"


def amend(clone, line):
    clone.git("switch", BRANCH)
    clone.write("a.md", clone.read("a.md") + line)
    clone.commit()
    clone.git("switch", "main")


async def test_an_amendment_travels_and_two_rival_ones_overwrite_nothing(a, b, hub):
    a.writer.add("a.md", review=["a.md"])
    await a.sync()
    await b.sync()
    amend(b, "- first\n")
    await b.sync()
    assert "> - first" in (await a.sync()).cards[0].text
    amend(a, "- from a\n")
    amend(b, "- from b\n")
    await b.sync()
    assert "r1 differs here and on the remote" in (await a.sync()).text
    await a.ask("!approve r1")
    await a.sync()
    await b.sync()
    assert (b.writer.waiting(), b.read("a.md").endswith("- from a\n")) == ([], True)
    assert "- from b" in b.git("show", "refs/costa/approved/r1")


async def test_a_push_that_never_ends_is_ended(a, monkeypatch):
    a.hook("pre-push", "sleep 60")
    a.write("new.md", "text\n")
    monkeypatch.setattr("costa_bot.git_sync.process.NETWORK_SECONDS", 0.5)
    assert "Check the connection" in (await a.ask("!sync")).text
