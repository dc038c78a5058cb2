"""What a model says in a study."""

import json

from tests.servers.script import say

INVENTED = "words that nobody ever said here"


def item(kind, text, quote="", **more):
    return {"kind": kind, "text": text, "quote": quote, **more}


def items(*found):
    return say(f"Here you are:\n```json\n{json.dumps(found, indent=1)}\n```\nAnything else?")


def reader(*found):
    """Reports each item to the batch that holds its quote, and always invents one more."""

    def answer(seen):
        there = [each for each in found if each["quote"] in seen.newest]
        return items(*there, found[0] | {"text": "Made up", "quote": INVENTED})

    return answer
