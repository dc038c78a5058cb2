"""The requests that the Messages API answers with a 400."""

import hashlib
import json

ARGUMENTS = {"model", "max_tokens", "messages", "system", "tools", "tool_choice", "stream"}
ARGUMENTS |= {"output_config", "cache_control", "metadata", "stop_sequences"}


def blocks_of(content):
    return [{"type": "text", "text": content}] if isinstance(content, str) else content


def unmarked(value):
    """Cache marks may move without changing what a request says."""
    if isinstance(value, dict):
        return {key: unmarked(each) for key, each in value.items() if key != "cache_control"}
    return [unmarked(each) for each in value] if isinstance(value, list) else value


def signature(body, position):
    """Binds a thinking block to the system prompt, the tools and every earlier message."""
    bound = unmarked([body.get("system"), body.get("tools"), body["messages"][:position]])
    return hashlib.sha256(json.dumps(bound, sort_keys=True).encode()).hexdigest()


def all_blocks(body):
    """In the order of the cache's prefix."""
    messages = (block for each in body["messages"] for block in blocks_of(each["content"]))
    return [*body.get("tools", ()), *blocks_of(body.get("system") or []), *messages]


def faults(body, paused=False):
    if unknown := set(body) - ARGUMENTS:
        yield f"arguments that this model does not take: {sorted(unknown)}"
    if not (body.get("model") and body.get("max_tokens") and body.get("messages")):
        yield "model, max_tokens and messages are required"
        return
    if body.get("tool_choice", {}).get("type", "auto") not in ("auto", "none"):
        yield "tool_choice cannot force a tool while thinking"
    if "tool_choice" in body and not body.get("tools"):
        yield "tool_choice needs tools"
    if body["messages"][0]["role"] != "user":
        yield "the first message must be the user's"
    if body["messages"][-1]["role"] != "user" and not paused:
        yield "the request ends on an assistant message"
    for tool in body.get("tools", ()):
        if tool["input_schema"].get("type") != "object":
            yield f"the schema of {tool['name']} is not an object"
    blocks = all_blocks(body)
    if any(block.get("type") == "text" and not block["text"].strip() for block in blocks):
        yield "a text block is blank"
    lives = [b["cache_control"].get("ttl", "5m") for b in blocks if "cache_control" in b]
    if len(lives) + ("cache_control" in body) > 4:
        yield "more than four cache breakpoints"
    if lives != sorted(lives):
        yield "a 1-hour breakpoint follows a 5-minute one"
    yield from _message_faults(body)


def _message_faults(body):
    asked = []
    for position, message in enumerate(body["messages"]):
        blocks = blocks_of(message["content"])
        if not blocks:
            yield f"message {position} is empty"
        answered = [block["tool_use_id"] for block in blocks if block["type"] == "tool_result"]
        if sorted(answered) != sorted(asked):
            yield f"message {position} does not answer exactly the tool calls before it"
        if any(block["type"] != "tool_result" for block in blocks[: len(answered)]):
            yield f"message {position} has text before its tool results"
        asked = [block["id"] for block in blocks if block["type"] == "tool_use"]
        thoughts = [block for block in blocks if block["type"] == "thinking"]
        if asked and not thoughts:
            yield f"message {position} has lost its thinking block"
        if any(each["signature"] != signature(body, position) for each in thoughts):
            yield f"the thinking in message {position} belongs to another prompt"
