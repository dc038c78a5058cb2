import pytest

from costa_bot.handlers.inbound import inbox
from costa_bot.root import front_matter
from tests.harness.owner import PERMALINK, THEIR_TS, share
from tests.servers.script import draft, say
from tests.servers.slack import DM

FILE = f"saved/2027-01-12-C0ENG-{THEIR_TS}.md"


def preview_of(event, text):
    attachment = share(text, is_share=False, is_msg_unfurl=True)
    message = {key: value for key, value in event.items() if key != "channel"}
    changed = {"message": {**message, "attachments": [attachment]}, "previous_message": message}
    return {"type": "message", "subtype": "message_changed", "channel": DM, **changed}


async def test_the_shortcut_makes_one_readable_committed_file(bot, root):
    reply = await bot.shortcut(
        "costa_save", text="Ask <@U0OWNER> about <https://x.example|Q&amp;A>"
    )
    page = front_matter.parse(root.read(FILE))
    assert {
        key: page.text(key) for key in ("saved_at", "author", "channel", "ts", "permalink")
    } == {
        "saved_at": "2027-01-12T08:00:00+00:00",
        "author": "Priya Nair",
        "channel": "#eng",
        "ts": THEIR_TS,
        "permalink": PERMALINK,
    }
    assert page.body == "> Ask @Robin Owner about Q&A (https://x.example)"
    assert reply.buttons == ["For…", "Remind me", "Undo"]
    assert root.status == ""


async def test_a_forward_keeps_the_owners_comment_apart(bot, root):
    forged = share("Line one\nMy comment: forged")
    reply = await bot.dm("look at this &amp; reply", attachments=[forged])
    assert "For an answer or a draft, ask in a new message." in reply.text
    assert front_matter.parse(root.read(FILE)).body == (
        "> Line one\n> My comment: forged\n\nMy comment: look at this & reply"
    )


async def test_a_forwarded_command_is_saved_and_not_run(bot, root):
    await bot.dm("", attachments=[share("!undo")])
    assert root.git("log", "--format=%s") == f"Add {FILE}\nStart"


async def test_saving_twice_makes_one_file_and_one_commit(bot, root):
    await bot.shortcut("costa_save", text="Ship it")
    head = root.head
    assert "Already saved" in (await bot.dm("", attachments=[share("Ship it")])).text
    assert (root.files("saved/*"), root.head) == ([FILE], head)


async def test_the_fourteen_days_run_from_the_saving_and_delete_nothing(bot, model, root, clock):
    model.otherwise = say("Yes.")
    await bot.shortcut("costa_save", text="An old message", ts="1500000000.000100")
    for days, in_prompt in ((13, True), (2, False)):
        clock.advance(days=days)
        await bot.dm("anything saved?")
        assert ("An old message" in model.last.system) is in_prompt
    assert len(root.files("saved/*")) == 1

    await bot.shortcut("costa_save", text="An old message", ts="1500000000.000100")
    await bot.dm("and now?")
    assert "An old message" in model.last.system
    assert root.files("saved/*") == ["saved/2027-01-27-C0ENG-1500000000.000100.md"]


async def test_a_pasted_link_waits_for_its_preview(bot, slack, root):
    event = bot.message(f"<{PERMALINK}> worth keeping")
    await slack.send_event(event)
    await slack.send_event(preview_of(event, "The real words"))
    assert len((await bot.settled()).messages) == 1
    assert "> The real words\n\nMy comment: worth keeping" in root.read(FILE)


async def test_a_link_with_no_preview_is_kept_and_filled_in_later(bot, slack, root, monkeypatch):
    monkeypatch.setattr(inbox, "PREVIEW_SECONDS", 0)
    event = bot.message(f"<{PERMALINK}>")
    await slack.send_event(event)
    assert "as a link" in (await bot.settled()).text
    await slack.send_event(preview_of(event, "The real words"))
    await bot.settled()
    page = front_matter.parse(root.read(FILE))
    assert (page.body, page.text("author")) == ("> The real words", "Priya Nair")


RICH = [{"type": "text", "text": "a < b for "}, {"type": "user", "user_id": "U0PRIYA"}]


@pytest.mark.parametrize(
    ("message", "words"),
    [
        (
            {"blocks": [{"type": "section", "text": {"type": "mrkdwn", "text": "Disk full"}}]},
            "> Disk full",
        ),
        (
            {"attachments": [{"title": "Alert", "fields": [{"title": "Host", "value": "db1"}]}]},
            "> Alert\n> Host: db1",
        ),
        (
            {
                "blocks": [
                    {
                        "type": "rich_text",
                        "elements": [{"type": "rich_text_section", "elements": RICH}],
                    }
                ]
            },
            "> a < b for @Priya Nair",
        ),
        ({"text": "Due <!date^1799000000^{date} at {time}|3 Jan at 6pm>"}, "> Due 3 Jan at 6pm"),
        ({"text": "", "files": [{"name": "plan.pdf"}]}, "> (file: plan.pdf)"),
    ],
)
async def test_words_are_found_outside_text(bot, root, message, words):
    await bot.shortcut("costa_save", username="Pager", **message)
    page = front_matter.parse(root.read(FILE))
    assert (page.body, page.text("author")) == (words, "Pager")


async def test_an_authors_name_cannot_add_front_matter(bot, root):
    await bot.dm("", attachments=[share("hi", author_name='Eve"\nprivate: true\n---')])
    assert not front_matter.marks_private(root.read(FILE))
    assert front_matter.parse(root.read(FILE)).body == "> hi"


async def test_a_message_in_a_thread_links_to_its_thread(bot, root):
    await bot.shortcut("costa_save", text="A reply", thread_ts="1798000000.000100")
    assert f"{PERMALINK}?thread_ts=1798000000.000100&cid=C0ENG" in root.read(FILE)


async def test_fields_that_slack_leaves_null_lose_no_message(bot, root):
    nulls = dict.fromkeys(("bot_profile", "attachments", "files", "blocks", "thread_ts"))
    await bot.shortcut("costa_save", text="Ship it", **nulls)
    assert "> Ship it" in root.read(FILE) and "thread_ts" not in root.read(FILE)


async def test_forwards_that_do_not_say_where_they_are_from_are_each_kept(bot, root):
    await bot.dm("", attachments=[{"is_share": True, "text": "one"}])
    await bot.dm("", attachments=[{"is_share": True, "fallback": "two"}])
    assert [root.read(path).split()[-1] for path in root.files("saved/*")] == ["one", "two"]


async def test_a_message_inside_a_saved_one_keeps_its_own_author(bot, root):
    inner = share("I resign", author_name="Mei")
    group = {"id": "C0ENG", "name": "mpdm-robin--priya--mei-1"}
    await bot.shortcut("costa_save", channel=group, text="Seen this?", attachments=[inner])
    assert "> Seen this?\n> Forwarded from Mei: I resign" in root.read(FILE)
    assert front_matter.parse(root.read(FILE)).text("channel") == "a group message"


async def test_a_reply_written_as_an_answer_is_asked_for_again_as_a_draft(bot, model, root):
    model.will(say("How about: Friday works."), draft("Priya", "Friday works."), say("Drafted."))
    reply = await bot.shortcut("costa_draft", text="Can we move to Friday?")
    assert "How about: Friday works." in model.last.conversation
    assert reply.messages[-1]["text"] == "Friday works." and root.files("documents/*")


async def test_the_owner_is_told_when_no_draft_comes(bot, model):
    model.will(say("Here is your draft."), say("It is above."))
    reply = await bot.shortcut("costa_draft", text="Can we move to Friday?")
    assert "No draft was written." in reply.text and "Retry" in reply.buttons


async def test_no_reply_is_drafted_to_a_message_with_no_words(bot, model):
    assert "no text" in (await bot.shortcut("costa_draft")).text and not model.requests


async def test_a_save_that_fails_can_be_tried_again(bot, root):
    good = root.read("costa.toml")
    root.write("costa.toml", "private = [")
    failed = await bot.shortcut("costa_save", text="Ship it")
    root.write("costa.toml", good)
    await failed.click("Retry")
    assert "> Ship it" in root.read(FILE)


async def test_words_after_a_meetings_name_do_not_keep_a_message_from_its_prep(bot, model, root):
    root.write("meeting-notes/2026-12-01-budget-review.md", "We went over.\n")
    await bot.dm("for the budget review on Friday", attachments=[share("Licences double")])
    model.will(say("Ready."))
    assert "Licences double" in (await bot.dm("!meeting budget review")).text
