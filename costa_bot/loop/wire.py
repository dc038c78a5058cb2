"""A `Call` as the body of a Messages API request."""

from costa_bot.loop.model import CacheTtl, Call, Json


def request_body(call: Call, model: str, *, takes_effort: bool = True) -> Json:
    ttls = (call.caching.knowledge, call.caching.working_set)
    system = zip(call.system, ttls, strict=False)
    breakpoints = _message_breakpoints(call)
    body: Json = {
        "model": model,
        "max_tokens": call.max_tokens,
        "system": [
            {"type": "text", "text": part, **_cache_control(ttl)} for part, ttl in system if part
        ],
        "messages": [
            _with_breakpoint(each, breakpoints.get(n)) for n, each in enumerate(call.messages, 1)
        ],
    }
    if takes_effort and not call.small:
        body["output_config"] = {"effort": call.effort}
    if call.tools:
        body["tools"] = list(call.tools)
        if call.must_answer:
            body["tool_choice"] = {"type": "none"}
    return body


def _message_breakpoints(call: Call) -> dict[int, CacheTtl]:
    """The cache breakpoints among the messages, by the message's number from 1."""
    # With another tool_choice the messages miss the cache, and no later request would read them.
    if call.must_answer:
        return {}
    caching, last = call.caching, len(call.messages)
    newest = caching.question if last == call.settled + 1 else caching.tool_results
    return {call.settled: caching.history, last: newest}


def _cache_control(ttl: CacheTtl) -> Json:
    unless_default = {"ttl": ttl} if ttl == "1h" else {}
    return {"cache_control": {"type": "ephemeral", **unless_default}} if ttl else {}


def _with_breakpoint(message: Json, ttl: CacheTtl) -> Json:
    *rest, last = message["content"]
    if "thinking" in last["type"]:
        return message
    return {**message, "content": [*rest, {**last, **_cache_control(ttl)}]}
