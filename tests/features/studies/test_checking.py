import json
from datetime import date

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from costa_bot.features.studies.answers import read_items
from costa_bot.features.studies.evidence import Observation
from costa_bot.features.studies.passages import BATCH_CHARS, Passage, batches
from costa_bot.features.studies.quotes import quote_pattern
from costa_bot.loop.model import ModelError

NOTE = (
    "She was unable to ship the ledger.\r\nI’ll  send the “final”\nplan. I think we can't. "
    "我们决定下周一发布新的账本系统。"
)
GOOD = json.dumps({"kind": "win", "text": "Shipped", "quote": "a {brace} in [it]"})
DAY = date(2027, 1, 5)


@pytest.mark.parametrize(
    ("quote", "is_there"),
    [
        ('i\'ll send the "FINAL" plan', True),
        ("ship the ledger. I’ll send", True),
        ("决定下周一发布新的账本系统", True),
        ("able to ship the ledger", False),
        ("plan. I think we can", False),
        ("She was ... the ledger", False),
        ("unable to ship the .*", False),
        ("ship the ledger I'll send", False),
        ("the ledger", False),
        ("to ship the", False),
        ("", False),
    ],
)
def test_a_quote_is_forgiven_only_spacing_case_and_curls(quote, is_there):
    pattern = quote_pattern(quote)
    assert bool(pattern and pattern.search(NOTE)) == is_there


@pytest.mark.parametrize(
    ("answer", "dropped"),
    [
        (f"[{GOOD}]", 0),
        (f"Sure {{really}}:\n```json\n[{GOOD},]\n```\nDone [1].", 0),
        (f'{{"items": [{GOOD}]}}', 0),
        ('{"kind": " Win", "text": "Shipped", "quote": null, "date": 3}', 0),
        (f'[{{"kind": "win", "text": "a "bare" quote"}}, {GOOD}]', 1),
        (f'[{{"kind": "rating", "text": "4/5"}}, {{"kind": "win", "text": [1]}}, 7, {GOOD}]', 2),
        (f'[{GOOD}, {{"kind": "win", "text": "cut sho', 1),
    ],
)
def test_a_bad_item_costs_only_itself(answer, dropped):
    found, unsound = read_items(answer, Observation, str)
    assert ([each.text for each in found], unsound) == (["Shipped"], dropped)


@pytest.mark.parametrize("answer", ["", "I found lots.", '[{"kind": "win"}]', '{"a":' * 1500])
def test_an_unreadable_answer_is_not_taken_for_nothing_found(answer):
    assert read_items("Nothing: [ ]", Observation, str) == ([], 0)
    with pytest.raises(ModelError):
        read_items(answer, Observation, str)


@settings(max_examples=20)
@given(st.lists(st.integers(0, 20_000), max_size=4), st.sampled_from(["\n\n", "\n", " ", ""]))
def test_batches_hold_every_word_beside_its_neighbour_and_none_is_too_large(sizes, gap):
    notes = [[f"<{n}.{i}>" for i in range(size)] for n, size in enumerate(sizes)]
    packed = batches(Passage(DAY, f"{n}.md", gap.join(words)) for n, words in enumerate(notes))
    assert all(sum(len(each.text) for each in batch) <= BATCH_CHARS for batch in packed)
    shown = "|".join(each.text for batch in packed for each in batch)
    found = {piece.partition(">")[0] for piece in shown.split("<")}
    assert all(word[1:-1] in found for words in notes for word in words)
    for batch in packed[:-1]:
        if batch[-1].part.startswith("part 1 "):
            assert shown.count(batch[-1].text[-1000:]) == 2
