from hypothesis import given
from hypothesis import strategies as st

from costa_bot.engine.links import Links
from costa_bot.engine.progress import defusing
from costa_bot.events import Answer

PIECES = ("a", " ", "\n", "](", "]:", "[x", ")", "<", "_", "\\.", "x.example", "/q?n=1", "https://")


@given(st.lists(st.sampled_from([*PIECES, None]), max_size=30))
def test_what_is_shown_is_as_safe_as_if_the_whole_were_checked_each_time(pieces):
    shown, text = [], ""
    emit = defusing(Links(tuple), shown.append)
    for piece in pieces:
        text = "" if piece is None else text + piece
        emit(Answer(text))
        assert shown[-1].text == Links(tuple).defuse(text)


def test_a_long_answer_is_checked_a_few_times_over_and_not_once_for_each_word():
    checked = []

    class Counting(Links):
        def defuse(self, text):
            checked.append(len(text))
            return text

    emit, text = defusing(Counting(tuple), lambda event: None), "Some words. " * 5_000
    for end in range(0, len(text), 20):
        emit(Answer(text[:end]))
    assert sum(checked) < 2 * len(text)
