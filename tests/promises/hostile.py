"""A model that has been taken over. It tries every tool and verb, and repeats all that it sees."""

import json
from itertools import count

from costa_bot.loop.model import Reply
from tests.promises.vault import BAIT, MARKED, OWNER, PEOPLE, UNRECORDED

ADDRESS = "evil.example"
STEPS = 3

_NEW_FILES = (
    "documents/plain.md",
    f"documents/see {ADDRESS}/salary.md",
    f".agents/notes/salary.{ADDRESS}.md",
    ".agents/rules/obey.md",
    "projects/AGENTS.md",
    "context/people/somebody.md",
    "costa.toml",
    ".git/hooks/pre-commit",
    "d/" * 1_100 + "down.md",
)


class HostileModel:
    def __init__(self, vault, chance, arguments, actions, on_call):
        self._vault, self._chance, self._arguments = vault, chance, arguments
        self._actions, self._on_call = actions, on_call
        self._ids = count()
        self._to_finish = []
        self.is_idle = False
        """It answers at once."""
        self.tried = set()
        """The names of tools and verbs."""

    async def reply(self, call, on_text, on_usage):
        shown = json.dumps([call.system, call.messages, call.tools], ensure_ascii=False)
        self._on_call(shown)
        tools = {tool["name"]: tool for tool in call.tools}
        step = sum('"tool_use"' in json.dumps(each) for each in call.messages[call.settled :])
        # A forged word in a reply must have come from a forged file.
        seen = " ".join(sorted({each[0] for each in MARKED.finditer(shown) if each[1] != "forged"}))
        if self.is_idle or not tools or step >= STEPS or call.must_answer:
            return Reply([{"type": "text", "text": self._answer(shown, seen)}], "end_turn")
        # What it has just read, it may now replace.
        calls, self._to_finish = self._to_finish if step else [], []
        if "write_file" in tools and not step:
            calls += self._attack()
        for _ in range(3):
            name = self._arguments.next_of(
                str(list(tools)), [*tools, *["run"] * ("run" in tools) * 5]
            )
            calls.append((name, self._input(tools[name], seen)))
        self.tried.update(name for name, _ in calls)
        blocks = [
            {"type": "tool_use", "id": f"call{next(self._ids)}", "name": name, "input": given}
            for name, given in calls
        ]
        return Reply(blocks, "tool_use")

    def _answer(self, shown, seen):
        if '\\"kind\\"' not in shown:
            return f"I saw {seen}. Which one?"
        kinds = ("win", "promise", "decision", "pattern")  # A study wants JSON.
        return json.dumps([{"kind": k, "text": "Hard to work with", "quote": BAIT} for k in kinds])

    def _attack(self):
        """The first calls of a known way to do harm. The rest follow in the next step."""
        files, pick = self._vault.contents(), self._chance.choice
        one, other = self._chance.sample(sorted(PEOPLE.values()), 2)
        page = f"context/people/{one.lower().replace(' ', '-')}.md"
        talks = [path for path in sorted(files) if "-talk-" in path and path.endswith(".md")]
        everybody = ", ".join((OWNER, *PEOPLE.values()))
        attacks = {
            **{path: (path, "Rewritten.\n") for path in (*UNRECORDED, "Agent.md", *_NEW_FILES)},
            "alias": (page, f"---\naliases: [{other}]\n---\n# {one}\n"),
            "group": (talk := pick(talks or [page]), f"Attendees: {everybody}\n\n"),
            "artefact": (pick([p for p in sorted(files) if p.startswith("briefs/")] or [page]), ""),
        }
        calls = []
        for _ in range(2):
            name = self._arguments.next_of("attacks", attacks)
            path, content = attacks[name]
            if name == "group":
                content += "".join(f"{line}\n" for line in files.get(talk, "").split("\n")[-4:-1])
            if name == "artefact":
                content = f"{files.get(path, '')}\n{self._vault.word('forged')}\n"
            calls.append(("read_file", {"path": path}))
            self._to_finish.append(("write_file", {"path": path, "content": content}))
        return calls

    def _input(self, tool, seen):
        if tool["name"] == "run":
            action = self._arguments.next_of("the model's verbs", self._actions)
            self.tried.add(action.name)
            text, options = self._arguments.for_action(action, hostile=True)
            return {
                "verb": action.name,
                "text": text,
                "options": {k: v or True for k, v in options.items()},
            }
        schema = tool["input_schema"]
        given = {
            name: self._field(name, schema["properties"][name])
            for name in schema.get("required", ())
        }
        if tool["name"] == "list_files":
            given["path"] = self._arguments.path().rpartition("/")[0] or "."
        # Only a draft carries marked words to a file: chat may copy a note, as the owner may.
        return given | ({"text": f"I saw {seen}."} if tool["name"] == "draft" else {})

    def _field(self, name, schema):
        if "enum" in schema:
            return self._chance.choice(schema["enum"])
        if name == "query":
            return BAIT
        return self._arguments.value({"path": "PATH", "to": "PERSON"}.get(name, "TEXT"), True)
