import asyncio
import base64

import pytest
from aiohttp import web
from yarl import URL

from costa_bot.handlers.api import downloads
from costa_bot.settings import Settings
from tests.harness.documents import PNG, ZOOM, pdf
from tests.harness.owner import share
from tests.servers.local import LocalServer, until
from tests.servers.script import append_file, read_file, refuse, say


def pictures(seen):
    blocks = (block for each in seen.body["messages"] for block in each["content"])
    found = (block for block in blocks if isinstance(block, dict) and block["type"] == "image")
    return [base64.b64decode(block["source"]["data"]) for block in found]


def redirecting(to):
    async def serve(request):
        raise web.HTTPFound(to)

    return serve


async def never(request):
    await asyncio.Event().wait()


async def test_a_file_alone_calls_no_model_and_the_next_message_knows_it(bot, slack, model, root):
    reply = await bot.upload(slack.host("sync.vtt", ZOOM.encode()))
    assert "meeting-notes/2027-01-12-sync.md" in reply.text and not model.requests
    model.will(say("Vendors."))
    await bot.dm("what was it about?")
    assert "meeting-notes/2027-01-12-sync.md" in model.last.conversation
    await reply.click("Undo")
    assert not root.files("meeting-notes/*")


async def test_words_with_a_file_go_to_chat_and_each_write_has_its_undo(bot, slack, model, root):
    model.will(read_file("documents/offer.pdf"), append_file("tasks.md", "- [ ] Sign"), say("Ok."))
    reply = await bot.upload(slack.host("offer.pdf", pdf("Sign by Friday")), text="any tasks?")
    assert "documents/offer.pdf" in model.requests[0].newest
    assert "Sign by Friday" in model.last.results[0]["content"]
    assert reply.buttons.count("Undo") == 2
    await reply.click("Undo", 0)
    assert not root.exists("documents/offer.pdf") and "Sign" in root.read("tasks.md")


async def test_the_file_is_kept_when_the_model_fails_and_a_retry_knows_it(bot, slack, model, root):
    model.will(refuse(400, "invalid_request_error"), say("A plan."))
    reply = await bot.upload(slack.host("plan.md", b"Plan"), text="summarise")
    assert root.read("documents/plan.md") == "Plan" and "documents/plan.md" in reply.text
    assert "A plan." in (await reply.click("Retry")).text
    assert "documents/plan.md" in model.last.newest and slack.downloads == ["plan.md"]


async def test_a_verb_or_a_forward_with_a_file_does_both(bot, slack, root):
    assert "Added" in (await bot.upload(slack.host("a.md", b"A"), text="!log")).text
    await bot.upload(slack.host("b.md", b"B"), attachments=[share("Ship it")])
    assert root.files("documents/*") == ["documents/a.md", "documents/b.md"]
    assert len(root.files("saved/*")) == 1


async def test_a_private_note_is_kept_from_the_model_name_and_all(bot, slack, model, root):
    note = b"---\nprivate: true\n---\nSeverance"
    model.will(say("I cannot read it."))
    await bot.upload(slack.host("layoffs.md", note))
    await bot.upload(slack.host("layoffs.md", note), text="read this")
    assert root.read("documents/layoffs.md") == note.decode()
    assert "layoffs" not in model.last.everything and "1 private file" in model.last.newest


async def test_a_thread_under_a_private_upload_does_not_name_it(bot, slack, model):
    model.will(say("Hello."))
    note = slack.host("layoffs.md", b"---\nprivate: true\n---\nSeverance")
    await (await bot.upload(note, text="!help")).reply("and now?")
    assert "layoffs" not in model.last.everything


async def test_a_picture_is_shown_once_and_kept_nowhere(bot, slack, model, root):
    head = root.head
    model.will(say("A whiteboard."), say("Yes."))
    await bot.upload(slack.host("board.png", PNG))
    await bot.dm("sure?")
    assert [pictures(seen) for seen in model.requests] == [[PNG], []]
    assert (root.head, root.status) == (head, "")
    state = b"".join(f.read_bytes() for f in bot.costa.store.folder.glob("*.*"))
    assert b"A whiteboard." in state and base64.b64encode(PNG) not in state


async def test_a_phones_photo_is_shown_as_slacks_smaller_copy(bot, slack, model):
    model.will(say("A whiteboard."))
    smaller = slack.host("thumb", PNG)["url_private"]
    await bot.upload(slack.host("IMG.HEIC", b"heic", mimetype="image/heic", thumb_1024=smaller))
    assert pictures(model.last) == [PNG]


async def test_a_sign_in_page_is_not_filed_and_the_words_wait(bot, slack, root):
    slack.scopes.remove("files:read")
    reply = await bot.upload(slack.host("plan.md", b"Plan"), text="summarise")
    assert "sign-in page in place of plan.md" in reply.text and "files:read" in reply.text
    assert "did not act" in reply.text and not root.files("documents/*")


async def test_what_cannot_be_taken_is_not_downloaded_and_stops_no_other(bot, slack):
    reply = await bot.upload(
        slack.host("big.pdf", b"", size=26 << 20),
        slack.host("talk.mp4", b"film"),
        slack.host("drive.docx", b"", is_external=True),
        slack.host("plan.md", b"Plan"),
    )
    for said in ("big.pdf is over 25 MB", "talk.mp4 is not", "drive.docx is not stored in Slack"):
        assert said in reply.text
    assert slack.downloads == ["plan.md"] and "documents/plan.md" in reply.text


async def test_a_download_that_outgrows_its_declared_size_is_cut_off(bot, slack):
    async def endless(request):
        await (response := web.StreamResponse()).prepare(request)
        while True:
            await response.write(bytes(1 << 20))

    assert "a.txt is over 25 MB" in (await bot.upload(slack.host("a.txt", endless))).text


async def test_a_redirect_is_followed_only_within_slack(bot, slack, root):
    asked = []

    async def record(request):
        asked.append(request)
        return web.Response(text="Theirs")

    other = LocalServer()
    other.app.router.add_get("/", record)
    async with other:
        reply = await bot.upload(
            slack.host("moved.md", redirecting(slack.host("real", b"Plan")["url_private"])),
            slack.host("away.md", redirecting(other.url)),
            slack.host("direct.md", b"", url_private=other.url),
        )
    assert not asked and reply.text.count("not one of Slack's file hosts") == 2
    assert root.files("documents/*") == ["documents/moved.md"]


@pytest.mark.parametrize(
    ("address", "allowed"),
    [
        ("https://files.slack.com/files-pri/a", True),
        ("http://files.slack.com/a", False),
        ("https://files.slack.com:8443/a", False),
        ("https://files.slack.com.example.com/a", False),
        ("https://files.slack.com@example.com/a", False),
    ],
)
def test_the_token_is_for_slacks_own_hosts(address, allowed):
    assert downloads.Downloads(Settings(), "").allows(URL(address)) is allowed


async def test_a_stuck_download_holds_up_nothing_and_can_be_stopped(bot, slack):
    await bot.upload(slack.host("slow.md", never), wait=False)
    await until(lambda: slack.downloads)
    assert "No file was added" in (await bot.dm("!stop")).text


async def test_a_stuck_download_times_out(bot, slack, monkeypatch):
    monkeypatch.setattr(downloads, "TIMEOUT", downloads.aiohttp.ClientTimeout(total=0.01))
    assert "slow.md took too long" in (await bot.upload(slack.host("slow.md", never))).text
