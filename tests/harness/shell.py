"""The `costa` command, in a process of its own."""

import asyncio
import json
import sys
from dataclasses import dataclass


@dataclass(frozen=True)
class Finished:
    status: int
    out: str
    err: str

    @property
    def outcomes(self):
        return [json.loads(line) for line in self.out.splitlines()]

    @property
    def outcome(self):
        [only] = self.outcomes
        return only


async def costa_command(*args, stdin="", module="costa_bot"):
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), asyncio.subprocess.PIPE)
    process = await asyncio.create_subprocess_exec(
        sys.executable, "-m", module, *map(str, args), **pipes
    )
    out, err = await process.communicate(stdin.encode())
    assert b"Traceback" not in err, err.decode()
    return Finished(process.returncode, out.decode(), err.decode())
