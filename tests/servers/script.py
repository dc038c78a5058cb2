"""What the local model will say: `model.will(read_file("tasks.md"), say("Done."))`."""

import asyncio
from dataclasses import dataclass, field, replace


@dataclass(frozen=True)
class Step:
    """One response. `a & b` makes one of both."""

    blocks: tuple = ()
    stop_reason: str | None = "end_turn"
    status: int = 200
    error_type: str = ""
    headers: dict = field(default_factory=dict)
    error_message: str = ""
    fault: str = ""
    """How the stream breaks: closed, dropped, overloaded, empty or bad_json."""
    gate: asyncio.Event | None = None
    """The response is held, just before its end, until this is set."""

    def __and__(self, other):
        return replace(other, blocks=self.blocks + other.blocks)

    def stopping(self, reason):
        return replace(self, stop_reason=reason)

    def breaking(self, fault):
        return replace(self, fault=fault)

    def held(self, gate):
        return replace(self, gate=gate)


def say(text):
    return Step(({"type": "text", "text": text},))


def call(tool, /, **arguments):
    return Step(({"type": "tool_use", "name": tool, "input": arguments},), "tool_use")


def refuse(status, error_type, message="", **headers):
    spelled = {name.replace("_", "-"): value for name, value in headers.items()}
    return Step(status=status, error_type=error_type, headers=spelled, error_message=message)


def read_file(path, **lines):
    return call("read_file", path=path, **lines)


def list_files(path):
    return call("list_files", path=path)


def write_file(path, content):
    return call("write_file", path=path, content=content)


def edit_file(path, old, new):
    return call("edit_file", path=path, old=old, new=new)


def append_file(path, content):
    return call("append_file", path=path, content=content)


def delete_file(path):
    return call("delete_file", path=path)


def draft(to, text):
    return call("draft", to=to, text=text)


def run(verb, text="", **options):
    return call("run", verb=verb, text=text, options=options)
