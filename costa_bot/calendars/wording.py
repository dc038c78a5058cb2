"""An invitation's description and place, without markup or the instructions for joining a call."""

import html
import re
from functools import lru_cache

from costa_bot.root.text import one_line

DESCRIPTION_CHARS = 1_500
LOCATION_CHARS = 120
_READ_CHARS = 20_000

_BREAK = re.compile(r"<(?:br|/p|/div|/?[uo]l|/tr|/h\d)\b[^<>]*>", re.IGNORECASE)
_ITEM = re.compile(r"<li\b[^<>]*>", re.IGNORECASE)
_TAG = re.compile(
    r"</?(?:a|b|i|u|p|em|strong|span|font|div|li|h\d|hr|img|table|tbody|t[rdh]|html(?:-blob)?|body)"
    r"(?:\s[^<>]*)?/?>",
    re.IGNORECASE,
)
_RULER = re.compile(r"^[-_─=~:*.]{10,}$", re.MULTILINE)
_CALL_ADDRESS = (
    r"zoom(?:gov)?\.(?:us|com)/(?:[jwsu]|my)/|meet\.google\.com/|tel\.meet/|"
    r"teams\.(?:microsoft|live)\.com/(?:l/meetup-join|meet)|webex\.com/(?:meet|join|\w+/j\.php)"
)
_CALL_HEADING = (
    r"microsoft teams(?: meeting| need help.*)?$|join (?:zoom|microsoft teams|webex) meeting|"
    r"join with google meet|join the meeting now|.{0,80} is inviting you to a scheduled zoom"
)
_CALL_BLOCK = re.compile(rf"\s*(?:{_CALL_HEADING})", re.IGNORECASE | re.MULTILINE)
_CALL_LINE = re.compile(
    rf"{_CALL_HEADING}|<?https?://\S*(?:{_CALL_ADDRESS})\S*$|"
    r"(?:meeting id|passcode|pin|or dial|more phone numbers|find your local number) ?:|"
    r"one tap mobile|dial by your location|join by (?:sip|h\.323|phone)|learn more about meet|"
    r"please do not edit this section|(?:• )?\+\d[\d ,*#-]{8,}(?:US\b.*)?$|\d+@zoomcrc\.com|---$",
    re.IGNORECASE,
)
_CALL_LINK = re.compile(_CALL_ADDRESS, re.IGNORECASE)


@lru_cache(maxsize=64)
def description(text: str) -> str:
    """Plain text, less the part on joining the call, whether or not that is ruled off."""
    text = _ITEM.sub("\n- ", _BREAK.sub("\n", text[:_READ_CHARS]))
    text = "\n".join(line.strip() for line in html.unescape(_TAG.sub("", text)).splitlines())
    blocks = _RULER.split(text)
    kept = [
        block
        for number, block in enumerate(blocks)
        if not (0 < number < len(blocks) - 1 and _CALL_BLOCK.match(block))
    ]
    lines = (line for line in "\n".join(kept).split("\n") if not _CALL_LINE.match(line))
    text = "\n".join(filter(None, map(_without_call_links, lines)))
    return text if len(text) <= DESCRIPTION_CHARS else text[: DESCRIPTION_CHARS - 1] + "…"


def location(text: str) -> str:
    places = (_without_call_links(place) for place in text[:_READ_CHARS].split(";"))
    kept = "; ".join(place for place in places if place and not _CALL_LINE.match(place))
    return one_line(kept.strip(" ,"), LOCATION_CHARS)


def _without_call_links(line: str) -> str:
    """Such a link lets anybody into the call."""
    return " ".join(word for word in line.split() if not _CALL_LINK.search(word))
