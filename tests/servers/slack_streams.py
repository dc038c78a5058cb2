"""The local Slack's streamed messages and agent view."""

import re

from tests.servers.slack_rules import AGENT_VIEW_SCOPE, PING, Refusal

_TASK_STATES = ("pending", "in_progress", "complete", "error")


class Streams:
    """Mixed into `Slack`."""

    def __init__(self):
        super().__init__()
        self.streams = {}
        """By ts, the `text` and `tasks` of each, kept when its message is edited or deleted."""
        self.statuses, self.prompts = [], []

    def add_agent_view(self):
        self.scopes.add(AGENT_VIEW_SCOPE)

    def _chat_startStream(self, arguments):
        thread = {"thread_ts": arguments["thread_ts"], "text": "", "blocks": []}
        ts = self._chat_postMessage(thread)["ts"]
        self.messages[ts]["streaming_state"] = "in_progress"
        self.streams[ts] = {"text": "", "tasks": {}}
        return self._chat_appendStream({**arguments, "ts": ts})

    def _chat_appendStream(self, arguments):
        if not (arguments.get("chunks") or arguments.get("markdown_text")):
            self._violate("nothing was added to a stream")
        return self._add_to_stream(arguments)

    def _chat_stopStream(self, arguments):
        answer = self._add_to_stream(arguments)
        self.messages[answer["ts"]]["streaming_state"] = "completed"
        return answer

    def _add_to_stream(self, arguments):
        if (ts := arguments["ts"]) not in self.messages:
            raise Refusal("message_not_found")
        if self.messages[ts].get("streaming_state") != "in_progress":
            raise Refusal("message_not_in_streaming_state")
        stream = self.streams[ts]
        stream["text"] += arguments.get("markdown_text", "")
        for chunk in arguments.get("chunks", ()):
            match chunk:
                case {"type": "markdown_text", "text": text} if text:
                    stream["text"] += text
                case {"type": "task_update", "id": name, "title": title, "status": status} if (
                    0 < len(title) <= 256 and status in _TASK_STATES
                ):
                    stream["tasks"][name] = title, status
                case _:
                    self._violate(f"invalid_chunks: {chunk}")
        everything = "\n".join([stream["text"], *(title for title, _ in stream["tasks"].values())])
        if len(everything) > 12_000:
            self._violate("a stream is over 12,000 characters")
        if PING.search(everything):
            self._violate("a stream holds a live mention")
        if re.search(r"https?://", everything):
            self._violate("a stream holds a link, which Slack may preview")
        self.messages[ts]["text"] = stream["text"]
        return {"channel": arguments.get("channel"), "ts": ts}

    def _agents_sessions_setStatus(self, arguments):
        if AGENT_VIEW_SCOPE not in self.scopes:
            raise Refusal("feature_disabled")
        if arguments["status"] not in ("active", "processing", "suspended", "closed"):
            self._violate("invalid_status")
        self.statuses.append((arguments["thread_ts"], arguments["status"]))
        return {}

    def _assistant_threads_setSuggestedPrompts(self, arguments):
        prompts = arguments["prompts"]
        if len(prompts) > 4 or any(set(each) != {"title", "message"} for each in prompts):
            self._violate("suggested prompts are too many, or lack a title or message")
        self.prompts = prompts
        return {}
