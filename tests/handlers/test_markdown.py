from hypothesis import given
from hypothesis import strategies as st

from costa_bot import Outcome
from costa_bot.engine.outcome import Button, Card
from costa_bot.handlers.api.dm import NO_PREVIEWS
from costa_bot.handlers.api.markdown import split
from costa_bot.handlers.outbound.blocks import progress_message, reply_messages
from costa_bot.tools.workspace import Draft
from tests.servers.slack_rules import argument_faults

BITS = [
    "word ",
    "\n",
    "\n\n",
    "# Title\n",
    "- item\n",
    "```\n",
    "---\n",
    "<!here>",
    "&",
    "é",
    "x" * 90,
]
markdown = st.lists(st.tuples(st.sampled_from(BITS), st.sampled_from([1, 1, 3, 70]))).map(
    lambda runs: "".join(bit * times for bit, times in runs)
)


def letters(text):
    return "".join(text.replace("`", "").split())


def faults(message, method="chat.update"):
    where = {"ts": "1.1"} if method == "chat.update" else NO_PREVIEWS
    sent = {"channel": "D", "text": message.text, "blocks": list(message.blocks), **where}
    return list(argument_faults(method, sent))


@given(markdown)
def test_splitting_keeps_every_letter_in_order_and_within_the_limit(text):
    text = text.replace("```", "\n```")
    pieces = split(text, chars=400, blocks=5)
    assert all(len(piece.text) <= 400 for piece in pieces)
    assert letters("".join(piece.text for piece in pieces)) == letters(text)


@given(markdown, markdown)
def test_whatever_is_said_slack_accepts_it(text, other):
    card = Card(other, (Button("Approve", "approve", "1"),))
    drafts = (Draft("Priya", other.strip() * 9 or "hi", "documents/a.md"),)
    outcome = Outcome("1", "done", text * 9, drafts=drafts, footer=(other,), cards=(card, card))
    for message in reply_messages(outcome):
        assert not faults(message, "chat.update" if message.blocks else "chat.postMessage")
    assert not faults(progress_message("Reading <!here>", text * 9))


def test_a_long_code_block_is_closed_and_opened_again():
    pieces = split("```python\n" + "print(1)\n" * 100 + "```\n\nAfter.", chars=500, blocks=5)
    code = [piece.text.removesuffix("\n\nAfter.") for piece in pieces]
    assert all(each.startswith("```python\n") and each.endswith("\n```") for each in code)
    assert sum(each.count("print(1)") for each in code) == 100
