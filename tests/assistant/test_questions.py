"""“Which Alex?” has buttons, and a typed answer works too."""

import pytest

from tests.harness.owner import share
from tests.servers.script import say


@pytest.fixture(autouse=True)
def two_alexes(root):
    for name in ("alex-chen", "alex-romero"):
        root.write(f"1-1s/{name}/2027-01-05.md", "Met.\n")


async def test_a_button_finishes_the_verb(bot, root):
    question = await bot.dm("!owe Alex: tell Alex the plan by Friday")
    assert question.buttons == ["Alex Chen", "Alex Romero"]
    await question.click("Alex Romero")
    assert "tell Alex the plan [[Alex Romero]] #owe" in root.read("tasks.md")


@pytest.mark.parametrize("answer", ["Romero", "alex romero", "the second one", "2"])
@pytest.mark.parametrize("in_thread", [False, True])
async def test_a_typed_answer_finishes_the_verb(bot, root, model, answer, in_thread):
    question = await bot.dm("!owe Alex: the plan")
    await (question.reply(answer) if in_thread else bot.dm(answer))
    assert "[[Alex Romero]] #owe" in root.read("tasks.md") and not model.requests


async def test_other_words_go_to_chat_which_knows_the_question(bot, model, root):
    await bot.dm("!owe Alex: the plan")
    model.will(say("Fine."))
    await bot.dm("the taller of them")
    assert "Which Alex" in model.last.everything and "the plan" not in root.read("tasks.md")


async def test_words_too_long_for_a_button_and_a_forward_survive_the_question(bot, root):
    await (await bot.dm(f"!note Alex: {'word ' * 900}end")).click("Alex Chen")
    assert "word end" in root.read("1-1s/alex-chen/2027-01-12.md")
    await (await bot.dm("!owe Alex: a reply", attachments=[share("Well?")])).click("Alex Chen")
    assert "slack.com/archives" in root.read("tasks.md")


async def test_a_near_name_offers_somebody_new_and_yes_takes_the_near_one(ask, root):
    question = await ask("!owe Romera: the plan")
    assert [each.label for each in question.actions] == ["Alex Romero", "New: Romera"]
    await ask("yes")
    assert "[[Alex Romero]]" in root.read("tasks.md")


async def test_one_of_several_tasks_can_be_picked_by_a_word(ask, root):
    root.write("tasks.md", "- [ ] Book the room\n- [ ] Book the train\n")
    await ask("!done book")
    await ask("train")
    assert root.read("tasks.md").startswith("- [ ] Book the room\n- [x] Book the train")
