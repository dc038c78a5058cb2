"""An invitation's title, description and place, without markup or how to join the call."""

import html
import re
import unicodedata
from functools import lru_cache

from costa_bot.calendars.events import Standing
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

# Outlook marks a cancellation only in the title, in the organiser's language.
_CANCELLED = (
    "cancell?ed(?: event)?|abgesagt|abgesagter termin|annulée?|événement annulé|cancelad[oa]|"
    "annullat[oa]|geannuleerd|inställ[td]|avbokat|annulleret|aflyst|avlyst|peruutettu|anulowan[eo]|"
    "odwołane|zrušeno|iptal edildi|отменено|скасовано|キャンセル(?:済み)?|取り消し|已取消|취소됨"
)
_CALLED_OFF = re.compile(rf"(?:({_CANCELLED})|declined) ?[:：] *", re.IGNORECASE)


def title(text: str) -> tuple[str, Standing]:
    """The title less any word that calls the meeting off, and what that word says."""
    text = one_line(unicodedata.normalize("NFC", text))
    if not (mark := _CALLED_OFF.match(text)):
        return text or "(no title)", "on"
    return text[mark.end() :] or "(no title)", "cancelled" if mark[1] else "declined"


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
    """Drops the links that join a call, as they let anybody in."""
    return " ".join(word for word in line.split() if not _CALL_LINK.search(word))
