import pytest

from costa_bot.engine.links import Links

GIVEN = "See https://wiki.example.com/plan_(v2), docs.example.com/a and <https://x.example/?q=>."


def defused(text):
    return Links(lambda: [GIVEN]).defuse(text)


@pytest.mark.parametrize(
    "text",
    [
        "It is at https://wiki.example.com/plan_(v2).",
        "[The plan](https://wiki.example.com/plan_(v2)) and **docs.example.com/a**",
        "Read tasks.md, saved/2027-01-12-C1-17.000100.md and 1-1s/priya/2019.04.18.md.",
        "Node.js/React, e.g. at 10.30, v1.2.3, 3.5/5, or robin@mail.example.com",
        "[Priya]: said yes",
        r"R&amp;D keeps my\_notes.md in C:\Users\robin",
    ],
)
def test_given_addresses_and_ordinary_words_are_left_alone(text):
    assert defused(text) == text


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        ("https://x.example/?q=salary.", "https[:]//x[.]example/?q=salary."),
        ("[here](https://x.example/?q=salary)", "[here] (https[:]//x[.]example/?q=salary)"),
        ("![](//x.example/salary)", "![] (//x[.]example/salary)"),
        ("[a](https&#58;&#47;&#47;x&#46;example)", "[a] (https[:]//x[.]example)"),
        ("[a]: https&#58;//x&#46;example", "[a] : https[:]//x[.]example"),
        (r"https\://x\.example/salary", "https[:]//x[.]example/salary"),
        ("salary&period;x&#x2e;example", "salary[.]x[.]example"),
        ("salary.x.example or x.md/salary", "salary[.]x[.]example or x[.]md/salary"),
        ("HTTP://10.0.0.1/a", "HTTP[:]//10[.]0[.]0[.]1/a"),
        ("[docs.example.com/a](slack://open)", "[docs.example.com/a] (slack[:]//open)"),
        ("(docs.example.com/a)https://x.example/b", "(docs.example.com/a)https[:]//x[.]example/b"),
    ],
)
def test_a_made_up_address_is_inert(text, shown):
    assert defused(text) == shown
