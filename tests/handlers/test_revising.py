from tests.servers.script import append_file, edit_file, say


async def test_a_reply_in_its_thread_revises_a_proposal(bot, model, root):
    before = root.read("Agent.md")
    model.will(append_file("Agent.md", "Be brief."), say("Proposed."))
    first = await bot.dm("be brief from now on")
    model.will(say("It shortens my answers."))
    assert "Approve" not in (await first.reply("what does it do?")).buttons
    model.will(edit_file("Agent.md", "Be brief.", "Be very brief."), say("Revised."))
    second = await first.reply("make it very brief")
    assert "was revised, and is now proposal" in (await first.click("Approve")).text
    await second.click("Approve")
    assert root.read("Agent.md") == before + "Be very brief.\n"


async def test_a_proposal_is_rejected_with_a_reason_in_its_thread(bot, model, root):
    model.will(append_file("Agent.md", "Be brief."), say("Proposed."))
    proposed = await bot.dm("be brief from now on")
    assert "Rejected" not in (await proposed.reply("!reject 0123abcd")).text
    assert "Rejected proposal" in (await proposed.reply("!reject bad idea, it's curt")).text
    assert "bad idea, it's curt" in root.git(
        "for-each-ref", "--format=%(contents)", "refs/costa/rejected"
    )


async def test_a_proposal_is_rejected_with_a_reason_by_the_slash_command(bot, model, root):
    model.will(append_file("Agent.md", "Be brief."), say("Proposed."))
    await bot.dm("be brief from now on")
    name = root.git("branch", "--list", "costa/proposal/*").rpartition("/")[2]
    assert "Rejected proposal" in (await bot.command(f"reject {name} —note it's curt")).text
    assert "it's curt" in root.git("for-each-ref", "--format=%(contents)", "refs/costa/rejected")


async def test_a_proposal_made_in_a_thread_is_revised_and_rejected_there(bot, model, root):
    model.will(say("Hello."), append_file("Agent.md", "Be brief."), say("Proposed."))
    first = await bot.dm("hello")
    assert "Reply in the thread to revise it" in (await first.reply("be brief from now on")).text
    model.will(edit_file("Agent.md", "Be brief.", "Be very brief."), say("Revised."))
    assert "is replaced by it" in (await first.reply("make it very brief")).text
    rejected = await first.reply("!reject too curt")
    assert "Rejected proposal" in rejected.text
    assert "!reject REASON" not in rejected.text
    assert not root.git("branch", "--list", "costa/proposal/*")


async def test_a_proposal_that_is_shown_by_its_id_can_be_answered(bot, model, root):
    model.will(append_file("Agent.md", "Be brief."), say("Proposed."))
    await bot.dm("be brief from now on")
    name = root.git("branch", "--list", "costa/proposal/*").rpartition("/")[2]
    shown = await bot.command(f"proposals {name}")
    assert f"Rejected proposal {name}" in (await shown.reply("!reject too curt")).text
