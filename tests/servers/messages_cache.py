"""The Messages API's prompt cache, at four bytes a token."""

import hashlib
import json
from datetime import UTC, datetime, timedelta

from tests.servers.messages_rules import blocks_of, unmarked

BYTES_A_TOKEN = 4
LOOK_BACK = 20
SHORTEST = 1_024
"""In tokens. It is 512 for some models, so this is the cautious end."""
LIVES = {"5m": timedelta(minutes=5), "1h": timedelta(hours=1)}


class PromptCache:
    def __init__(self, now=lambda: datetime.now(UTC)):
        self.now = now
        self._entries = {}
        """When each prefix was last used, and how long it lives from then."""

    def usage(self, body):
        """A request's input counts. Asking reads and writes the cache, as the request would."""
        keys, tokens, marks = _prefixes(body)
        marks = {at: life for at, life in marks.items() if tokens[at] >= SHORTEST}
        hits = [self._look_back(keys, at) for at in marks]
        done = read = max(hits, default=0)
        # Only the longest prefix is known to be renewed by a read, so only that one is.
        if read:
            self._entries[keys[read]] = self.now(), self._entries[keys[read]][1]
        written = dict.fromkeys(LIVES, 0)
        for at, life in marks.items():
            if at > read:
                written[life] += tokens[at] - tokens[done]
                self._entries[keys[at]], done = (self.now(), LIVES[life]), at
        return {
            "input_tokens": tokens[-1] - tokens[done],
            "cache_read_input_tokens": tokens[read],
            "cache_creation_input_tokens": sum(written.values()),
            "cache_creation": {f"ephemeral_{life}_input_tokens": n for life, n in written.items()},
        }

    def _look_back(self, keys, mark):
        """How many blocks the longest live prefix within reach of this mark has."""
        for at in range(mark, max(mark - LOOK_BACK, 0), -1):
            if keys[at] in self._entries:
                used, life = self._entries[keys[at]]
                if self.now() < used + life:
                    return at
        return 0


def _prefixes(body):
    """Each prefix's key, tokens and mark, by how many blocks it has."""
    options = [body.get("output_config"), body.get("tool_choice")]
    blocks = [
        *(("tools", tool) for tool in body.get("tools", ())),
        *(("system", block) for block in blocks_of(body.get("system") or [])),
        *(
            ([each["role"], options], block)
            for each in body["messages"]
            for block in blocks_of(each["content"])
        ),
    ]
    digest, size = hashlib.sha256(body["model"].encode()), 0
    keys, tokens, marks = [None], [0], {}
    for at, (place, block) in enumerate(blocks, 1):
        data = json.dumps(unmarked(block), ensure_ascii=False, separators=(",", ":")).encode()
        digest.update(json.dumps(place).encode() + data)
        size += len(data)
        keys.append(digest.digest())
        tokens.append(size // BYTES_A_TOKEN)
        if "cache_control" in block:
            marks[at] = block["cache_control"].get("ttl", "5m")
    return keys, tokens, marks
