"""Whether a quote is really in a text."""

import re

MIN_WORDS = 3
MIN_LETTERS = 12
MAX_CHARS = 1_000

_STRAIGHT = str.maketrans("‘’“”", "''\"\"")
_EITHER = {"'": "['‘’]", '"': '["“”]'}
# Chinese and Japanese put no spaces between words.
_UNSPACED = "\u3040-\u9fff"
_LETTER = rf"[^\W_{_UNSPACED}]"
_WORD = rf"[{_UNSPACED}]|{_LETTER}+(?:'{_LETTER}+)*"


def quote_pattern(quote: str) -> re.Pattern[str] | None:
    """A pattern that finds the quote. None for one too short to prove anything, or too long.

    It forgives only spacing, case and curled quotation marks.
    """
    quote = quote.translate(_STRAIGHT).strip()
    words = re.findall(_WORD, quote)
    if len(words) < MIN_WORDS or sum(map(len, words)) < MIN_LETTERS or len(quote) > MAX_CHARS:
        return None
    spelled = ("".join(_EITHER.get(c) or re.escape(c) for c in word) for word in quote.split())
    # "able to ship" is not in "unable to ship", nor "I think we can" in "I think we can't".
    before = f"(?<!{_LETTER})" if re.match(_LETTER, quote) else ""
    after = f"(?!{_LETTER}|['’]t)" if re.match(_LETTER, quote[-1]) else ""
    return re.compile(before + r"\s+".join(spelled) + after, re.IGNORECASE)
