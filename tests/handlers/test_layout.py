import pytest

from costa_bot import Outcome
from costa_bot.engine.outcome import Button, Card
from costa_bot.handlers.outbound.blocks import modal, reply_messages
from costa_bot.root.markdown import literal
from costa_bot.tools.workspace import Draft
from tests.servers.slack_rules import texts_in


def done(text, at="1"):
    return Card(text, (Button("Done", "done", at),))


def blocks_of(text, **more):
    return list(reply_messages(Outcome("1", "done", text, **more))[0].blocks)


def test_a_lone_button_sits_beside_its_line():
    _, line = blocks_of("Open:", cards=(done("Call <!here>"),))
    assert line["text"]["text"] == "Call &lt;!here&gt;"
    assert line["accessory"]["action_id"] == "costa_verb_done"


def test_the_owners_asterisks_do_not_become_bold():
    line, _ = blocks_of("", cards=(done(literal("Delete *.tmp*")),))
    assert line == {"type": "markdown", "text": r"Delete \*.tmp\*"}


@pytest.mark.parametrize(
    "text", ["**A\\* B**", "Is \\_this\\_ it?", "a\\`b\\`c", "\\*.tmp **now**"]
)
def test_a_line_whose_escaped_marks_would_become_a_style_stays_markdown(text):
    line, _ = blocks_of("", cards=(done(text),))
    assert line == {"type": "markdown", "text": text}


@pytest.mark.parametrize(
    "text", ["~3 or ~4 days", "Order 2 * 3 * 4 racks", "2*3*4 in _private", r"Open C:\plans"]
)
def test_a_mark_that_can_start_no_style_leaves_its_line_one_row(text):
    [line] = blocks_of("", cards=(done(f"**Sam**: {literal(text)}"),))
    assert line["text"]["text"] == f"*Sam*: {text}"


def test_a_notification_has_the_words_without_their_markdown():
    text = f"# Today\n**See** [the plan](https://plans.example/1): {literal('~2 <!here>')}"
    [message] = reply_messages(Outcome("1", "done", text))
    assert message.text == "Today\nSee the plan: ~2 &lt;!here&gt;"


def test_a_card_takes_the_place_of_the_bullet_that_it_repeats():
    blocks = blocks_of("Open:\n- Call\n- Write\n\nThat is all.", cards=(done("Read"), done("Call")))
    assert list(texts_in(blocks)) == ["Open:", "• Call", "- Write\n\nThat is all.", "Read"]


def test_two_tasks_with_the_same_words_each_keep_their_button():
    first, second = blocks_of("- Call\n- Call", cards=(done("Call", "1"), done("Call", "2")))
    assert first["accessory"]["value"] != second["accessory"]["value"]


def test_a_code_block_is_not_cut_for_a_card():
    code = "```\n- Call\n```"
    assert list(texts_in(blocks_of(code, cards=(done("Call"),)))) == [code, "Call"]


@pytest.mark.parametrize(("warning", "said"), [(None, "Draft to Lee:"), ("Check.", "⚠️ Check.")])
def test_a_drafts_reader_or_warning_comes_just_above_it_at_full_size(warning, said):
    draft = Draft("Lee", "Not yet.", "documents/a.md", warning)
    outcome = Outcome("1", "done", "Drafted.", drafts=(draft,), footer=("Agents used: none",))
    reply, alone = reply_messages(outcome)
    last = reply.blocks[-1]
    assert (last["type"], last["text"]["text"]) == ("section", said)
    assert alone.text == "Not yet."


def test_a_list_in_a_modal_has_bullets():
    assert list(texts_in(modal("Why", "- One - two")["blocks"])) == ["• One - two"]


def test_a_popup_shows_the_owners_asterisks_and_no_emphasis():
    [block] = modal("Why", f"**Read** {literal('*a* <!here>')} [open](https://x.example)")["blocks"]
    words = "Read *a* &lt;!here&gt; open (https://x.example)"
    assert block["text"] == {"type": "plain_text", "text": words, "emoji": False}
