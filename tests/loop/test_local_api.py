"""The local Messages API is a check that can fail."""

import aiohttp
import pytest

from costa_bot.loop.model import message
from tests.servers.messages_api import KEY

HELLO = message("user", "Hello")
CALL = {"type": "tool_use", "id": "t", "name": "read_file", "input": {}}
RESULT = {"type": "tool_result", "tool_use_id": "t", "content": "x"}
THOUGHT = {"type": "thinking", "thinking": "Hm.", "signature": "another"}
MARKED = {"type": "text", "text": "x", "cache_control": {"type": "ephemeral"}}


def exchange(said, answered):
    return {"messages": [HELLO, message("assistant", *said), message("user", *answered)]}


@pytest.mark.parametrize(
    ("change", "fault"),
    [
        ({"temperature": 0}, "does not take"),
        ({"tool_choice": {"type": "any"}}, "cannot force"),
        ({"system": [MARKED] * 5}, "four cache"),
        ({"system": " "}, "blank"),
        ({"messages": [HELLO, message("assistant", "Hi")]}, "ends on an assistant"),
        (exchange([CALL], ["x"]), "does not answer"),
        (exchange([CALL], ["x", RESULT]), "text before"),
        (exchange([CALL], [RESULT]), "lost its thinking"),
        (exchange([THOUGHT, CALL], [RESULT]), "another prompt"),
    ],
)
async def test_a_bad_request_gets_a_400(model, change, fault):
    body = {"model": "m", "max_tokens": 9, "messages": [HELLO], **change}
    async with aiohttp.request(
        "POST", f"{model.url}/v1/messages", json=body, headers={"x-api-key": KEY}
    ) as response:
        assert response.status == 400
    assert any(fault in each for each in model.violations)
    model.violations.clear()
