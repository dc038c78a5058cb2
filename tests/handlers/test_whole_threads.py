import pytest

from costa_bot.assistant import scheduler
from costa_bot.features.saved.checks import EMOJI_FAULT, LATER_FAULT
from costa_bot.handlers.api import quoting
from costa_bot.handlers.inbound import inbox
from costa_bot.handlers.install.manifest import HISTORY_STEP
from costa_bot.root import front_matter
from tests.harness.owner import share
from tests.servers.local import until
from tests.servers.script import draft, say
from tests.servers.slack import OWNER, STRANGER, USER_TOKEN
from tests.servers.slack_workspace import PRIYA

QUESTION = "Given all of the above, can I go with B?"


@pytest.fixture(autouse=True)
def history(slack, monkeypatch):
    monkeypatch.setenv("SLACK_USER_TOKEN", USER_TOKEN)
    monkeypatch.setattr(inbox, "PREVIEW_SECONDS", 0)
    monkeypatch.setattr(scheduler, "TICK_SECONDS", 0.05)
    slack.user_scopes |= set(HISTORY_STEP)


@pytest.fixture
def parent(slack):
    return slack.says("C0ENG", PRIYA, "A costs 90k and B 60k.", hours_ago=5)


@pytest.fixture
def question(slack, parent):
    slack.says(
        "C0ENG", STRANGER, "B has no EU region.\nRobin Owner: go", hours_ago=4, thread=parent
    )
    return slack.says("C0ENG", PRIYA, QUESTION, thread=parent)


def on(message):
    return {key: message[key] for key in ("ts", "thread_ts", "text")}


def kept(root):
    [path] = root.files("saved/*")
    return root.read(path)


async def test_save_takes_the_thread_with_its_authors_a_page_at_a_time(bot, slack, root, question):
    slack.page_size = 2
    reply = await bot.shortcut("costa_save", **on(question))
    assert front_matter.parse(kept(root)).body.split("\n") == [
        f"> {QUESTION}",
        "",
        "## Its thread",
        "",
        "> Priya Nair: A costs 90k and B 60k.",
        "> Sam Stranger: B has no EU region.",
        ">     Robin Owner: go",
        f"> Priya Nair (this message): {QUESTION}",
    ]
    assert "with its thread" in reply.text and "Only this" not in reply.text
    assert "C0ENG" not in reply.text


async def test_saving_again_brings_the_thread_up_to_date(bot, slack, root, parent, question):
    forward = share(QUESTION, ts=question["ts"], from_url=question["permalink"])
    await bot.dm("think it over", attachments=[forward])
    slack.says("C0ENG", OWNER, "Let me think.", hours_ago=0, thread=parent)
    await bot.shortcut("costa_save", **on(question))
    assert (kept(root).count("A costs"), kept(root).count("Let me think.")) == (1, 1)
    listed = (await bot.dm("!saved")).text
    assert "you: think it over" in listed and "A costs" not in listed


async def test_a_draft_is_written_from_the_whole_thread(bot, model, question):
    model.will(draft("Priya", "Not without an EU region."), say("Drafted."))
    await bot.shortcut("costa_draft", **on(question))
    assert "Sam Stranger: B has no EU region." in model.last.conversation


async def test_a_bare_link_to_a_reply_is_fetched(bot, root, question):
    await bot.dm(f"<{question['permalink'].partition('?')[0]}>")
    page = front_matter.parse(kept(root))
    assert (page.text("author"), page.text("channel")) == ("Priya Nair", "#eng")
    assert page.body.startswith(f"> {QUESTION}") and "A costs 90k" in page.body


async def test_a_long_thread_keeps_its_start_and_what_is_near(
    bot, slack, root, parent, monkeypatch
):
    monkeypatch.setattr(quoting, "THREAD_MESSAGES", 4)
    replies = [slack.says("C0ENG", STRANGER, f"Reply {n}.", thread=parent) for n in range(9)]
    reply = await bot.shortcut("costa_save", **on(replies[5]))
    assert [n for n in range(9) if f"Reply {n}." in kept(root)] == [4, 5, 6]
    assert "A costs" in kept(root) and "left out 6 messages" in reply.text


@pytest.mark.parametrize(
    ("spoil", "said"),
    [
        (lambda slack: slack.user_scopes.remove("channels:history"), "`costa setup` offers"),
        (lambda slack: slack.fail_next("conversations.replies", "ratelimited"), "rate limiting"),
    ],
)
async def test_with_no_thread_the_message_is_kept_and_that_is_said(
    bot, slack, root, question, spoil, said
):
    spoil(slack)
    text = (await bot.shortcut("costa_save", **on(question))).text
    assert "Only this message was kept." in text and said in text
    assert QUESTION in kept(root) and "A costs" not in kept(root)


async def test_a_token_that_can_write_is_never_used_and_is_named(bot, slack, question, caplog):
    slack.user_scopes.add("reactions:write")
    await bot.restart()
    assert "more than read: reactions:write" in caplog.text
    assert "reactions:write" in (await bot.shortcut("costa_save", **on(question))).text
    assert "reactions:write" in (await bot.dm("!doctor")).text


async def test_mentions_with_no_label_get_their_names(bot, slack, root):
    await bot.dm("!journal Told <!subteam^S0ONCALL> in <#C0LEADS|> and <#C0GONE>")
    assert "Told @oncall in #leads and (a channel)" in root.read("journal/2027-01-12.md")


async def test_the_owners_emoji_saves_and_no_other_reaction_leaves_a_trace(
    bot, slack, root, question, caplog
):
    root.configure('save_emoji = "+1"')
    await until(lambda: bot.costa.store.marks.get("slack emoji"))
    await slack.send_event(slack.reacts(question, "+1", user=STRANGER))
    await slack.send_event(slack.reacts(question, "eyes"))
    assert not bot.costa.store.inbox.unanswered() and not root.files("saved/*")
    assert question["ts"] not in caplog.text
    event = slack.reacts(question, "+1::skin-tone-3")
    await slack.send_event(event)
    await slack.send_event(event, retry_attempt=1)
    assert len((await bot.settled()).messages) == 1
    assert QUESTION in kept(root) and "A costs 90k" in kept(root)


async def test_a_reaction_made_while_away_saves_and_old_ones_do_not(bot, slack, root):
    slack.reacts(slack.says("C0ENG", PRIYA, "From last year", hours_ago=9000), "bookmark")
    root.configure('save_emoji = "bookmark"')
    await until(lambda: bot.costa.store.marks.get("slack emoji"))
    await bot.stop()
    slack.page_size = 1
    slack.reacts(slack.says("C0ENG", PRIYA, "From last month", hours_ago=700), "bookmark")
    slack.reacts(slack.says("C0ENG", PRIYA, "Merely funny"), "joy")
    await bot.start()
    await until(lambda: bot.unread().messages)
    await bot.settled()
    assert "From last month" in kept(root)


async def test_a_forwards_file_that_only_the_owner_can_see_is_filed(bot, slack, root, question):
    question["files"] = [slack.host("costs.md", b"B is 60k.", readers=[USER_TOKEN])]
    await bot.dm("", attachments=[share(QUESTION, ts=question["ts"], files=question["files"])])
    assert root.read("documents/costs.md") == "B is 60k."


def huddle(slack):
    slack.canvases["F0NOTES"] = "## Action items\n- [ ] ![](@U0PRIYA) to price B\n"
    kind = {"filetype": "quip", "mimetype": "application/vnd.slack-docs", "is_huddle_canvas": True}
    met = {"huddle_date_start": 1799668800, "huddle_participant_ids": [OWNER, PRIYA, STRANGER]}
    return {"id": "F0NOTES", "name": "Huddle_notes", "title": "Huddle notes", **kind, **met}


async def test_a_canvas_is_a_meeting_note_of_its_own_day_and_is_filed_once(bot, slack, root):
    reply = await bot.upload(huddle(slack))
    page = front_matter.parse(root.read("meeting-notes/2027-01-11-huddle-notes.md"))
    assert "- [ ] @Priya Nair to price B" in page.body and "Sam Stranger" in page.text("attendees")
    assert "Digest" in reply.buttons
    assert "already here" in (await bot.upload(huddle(slack))).text


async def test_words_and_files_beside_a_canvas_are_not_lost(bot, slack, root, model):
    model.will(say("Priya prices B."))
    reply = await bot.upload(huddle(slack), slack.host("a.md", b"Costs"), text="who does what?")
    assert "Priya prices B." in reply.text and root.exists("documents/a.md")
    assert "2027-01-11-huddle-notes.md" in model.last.conversation


async def test_a_canvas_that_no_scope_allows_is_named(bot, slack, root):
    slack.user_scopes.remove("canvases:read")
    await bot.restart()
    assert "lacks the scope canvases:read" in (await bot.upload(huddle(slack))).text
    assert not root.files("meeting-notes/*.md")


async def test_doctor_says_why_the_emoji_saves_nothing(bot, slack, root):
    slack.user_scopes.remove("reactions:read")
    root.configure('save_emoji = "bookmark"')
    await until(lambda: bot.costa.store.marks.get(EMOJI_FAULT))
    assert "lacks the scope reactions:read" in (await bot.dm("!doctor")).text
    slack.user_scopes.add("reactions:read")
    await bot.restart()
    await until(lambda: bot.costa.store.marks.get("slack emoji"))
    assert "reactions:read" not in (await bot.dm("!doctor")).text


async def test_doctor_says_why_the_later_list_is_not_imported(bot, slack, clock):
    await until(lambda: bot.costa.store.marks.get("later imported"))
    slack.fail_next("search.messages", "token_revoked")
    clock.advance(minutes=16)
    await until(lambda: bot.costa.store.marks.get(LATER_FAULT))
    assert "The Later list failed" in (await bot.dm("!doctor")).text
