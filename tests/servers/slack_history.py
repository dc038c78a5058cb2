"""The DM's history as Slack lists it: filtered, and a page at a time."""

from decimal import Decimal


def top_level(messages):
    """Newest first. A thread shows only as marks on its first message."""
    latest = {each["thread_ts"]: ts for ts, each in messages.items() if "thread_ts" in each}
    return [
        {**each, "thread_ts": ts, "latest_reply": latest[ts]} if ts in latest else each
        for ts, each in reversed(messages.items())
        if each.get("thread_ts", ts) == ts or each.get("subtype") == "thread_broadcast"
    ]


def page_of(messages, arguments, page_size, always=None):
    oldest = Decimal(arguments.get("oldest", 0))
    latest = Decimal(arguments.get("latest", "Infinity"))
    ends = (oldest, latest) if arguments.get("inclusive") in ("1", "true", True) else ()
    found = [
        each
        for each in messages
        if oldest < (ts := Decimal(each["ts"])) < latest or ts in ends or each["ts"] == always
    ]
    if cursor := arguments.get("cursor"):
        # A thread is listed oldest first, and the top level newest first.
        found = [m for m in found if (m["ts"] >= cursor if always else m["ts"] <= cursor)]
    size = min(int(arguments.get("limit", 100)), page_size)
    with_metadata = arguments.get("include_all_metadata") in ("1", "true", True)
    hidden = ("versions",) if with_metadata else ("versions", "metadata")
    page = [{key: each[key] for key in each if key not in hidden} for each in found[:size]]
    if len(found) <= size:
        return {"messages": page, "has_more": False}
    more = {"next_cursor": found[size]["ts"]}
    return {"messages": page, "has_more": True, "response_metadata": more}
