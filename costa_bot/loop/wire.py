"""A `Call` as the body of a Messages API request."""

from costa_bot.loop.model import Call, Json, Life


def request_body(call: Call, model: str, *, takes_effort: bool = True) -> Json:
    lives = (call.caching.knowledge, call.caching.working_set)
    system = zip(call.system, lives, strict=False)
    marks = _message_marks(call)
    body: Json = {
        "model": model,
        "max_tokens": call.max_tokens,
        "system": [{"type": "text", "text": part, **_mark(life)} for part, life in system if part],
        "messages": [_marked(each, marks.get(n)) for n, each in enumerate(call.messages, 1)],
    }
    if takes_effort and not call.small:
        body["output_config"] = {"effort": call.effort}
    if call.tools:
        body["tools"] = list(call.tools)
        if call.must_answer:
            body["tool_choice"] = {"type": "none"}
    return body


def _message_marks(call: Call) -> dict[int, Life]:
    """The cache breakpoints among the messages, by the message's number from 1."""
    # With another tool_choice the messages miss the cache, and no later request would read them.
    if call.must_answer:
        return {}
    caching, last = call.caching, len(call.messages)
    newest = caching.question if last == call.settled + 1 else caching.tool_results
    return {call.settled: caching.history, last: newest}


def _mark(life: Life) -> Json:
    ttl = {"ttl": life} if life == "1h" else {}
    return {"cache_control": {"type": "ephemeral", **ttl}} if life else {}


def _marked(message: Json, life: Life) -> Json:
    *rest, last = message["content"]
    if "thinking" in last["type"]:
        return message
    return {**message, "content": [*rest, {**last, **_mark(life)}]}
