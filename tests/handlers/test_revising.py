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
