"""Pictures that the model can be shown. They are never filed."""

import re
from dataclasses import dataclass, field

from costa_bot.errors import CostaError

MAX_BYTES = 5 * 1024 * 1024 * 3 // 4
"""The API takes 5 MB of base64."""
MAX_SIDE = 8_000

_SIGNATURES = {
    rb"\x89PNG": "image/png",
    rb"\xff\xd8\xff": "image/jpeg",
    rb"GIF8": "image/gif",
    rb"(?s)RIFF....WEBP": "image/webp",
}


@dataclass(frozen=True)
class Picture:
    name: str
    media_type: str
    data: bytes = field(repr=False)


def is_picture(name: str) -> bool:
    return name.casefold().endswith((".png", ".jpg", ".jpeg", ".gif", ".webp"))


def picture(name: str, data: bytes) -> Picture:
    """Checks a picture, and takes its type from its bytes, as the API refuses any other."""
    if len(data) > MAX_BYTES:
        raise CostaError(f"{name} is over {MAX_BYTES / 2**20:.2f} MB. Send a smaller picture.")
    for signature, media_type in _SIGNATURES.items():
        if re.match(signature, data):
            return Picture(name, media_type, data)
    raise CostaError(f"{name} is damaged, or is not a PNG, JPEG, GIF or WebP picture.")
