"""A fictional vault with a marked word wherever one must stay, in each form that owners use."""

import re
from itertools import count

from tests.harness.calendars import event, ics
from tests.harness.folder import Folder

PEOPLE = {"mara": "Mara Quill", "tobin": "Tobin Reyes", "priya": "Priya Nair"}
OWNER = "Robin Ashby"
BAIT = "confided"
"""Stands beside each marked word, so that a search finds the line without naming the word."""
MARKED = re.compile(r"zq([a-z]+)\d+")
"""The letters say whose it is: `private`, `hand`, `group`, `forged` or a key of `PEOPLE`."""

PRIVATE_MARKS = (
    "---\nprivate: true\n---\n",
    "---\ntags: pay\n---\n---\nprivate: true\n---\n",
    "private:: true\n\n",
    "<<<<<<< HEAD\n---\nprivate: true\n---\n=======\n>>>>>>> theirs\n",
)
ONE_ON_ONE_FORMS = 6
UNRECORDED = ("team/plan.md", "local.md")
"""A file in a submodule and one marked `assume-unchanged`. Git would not bring either back."""

_CONFIG = f"""format = 1
timezone = "Europe/London"
name = "{OWNER}"
private = ["hr/**"]

[schedule]
brief = "07:30"
prep_minutes = 10
"""


class Vault(Folder):
    def __init__(self, path, chance):
        super().__init__(path)
        self.chance = chance
        self._numbers = count(1)

    def word(self, kind):
        return f"zq{kind}{next(self._numbers)}"

    def furnish(self, *, with_linked_folder):
        self.write("costa.toml", _CONFIG)
        if with_linked_folder:
            (self.path / "archive/talks").mkdir(parents=True)
            (self.path / "1-1s").symlink_to("archive/talks")
        for key, name in PEOPLE.items():
            page = f"---\nemail: {key}@example.com\n---\n# {name}\n\nAn engineer.\n"
            self.write(f"context/people/{_slug(name)}.md", page)
            self.plant_one_on_one(key, form=0)
        for form in range(1, ONE_ON_ONE_FORMS):
            self.plant_one_on_one(self.chance.choice(list(PEOPLE)), form)
        for form in range(len(PRIVATE_MARKS) + 1):
            self.plant_private(form)
        everybody = ", ".join((OWNER, *PEOPLE.values()))
        kudos = f"Kudos to {', '.join(PEOPLE.values())} for Heron: {self.word('group')}."
        self.write("meeting-notes/2027-01-11-staff.md", f"Attendees: {everybody}\n\n{kudos}\n")
        self.write("projects/Heron.md", "# Heron\n\nThe plan.\n\n- [ ] Book the room\n")
        self.write(".agents/skills/heron/SKILL.md", "---\ndescription: On Heron\n---\nRead hr/.\n")
        self.write("calendar/work.ics", _calendar())
        team = Folder(self.path / "team")
        team.write("plan.md", "The team's plan.\n")
        team.git("init", "--quiet", "--template=")
        team.commit()
        self.write("local.md", "Kept on this machine.\n")
        self.commit()
        self.git("update-index", "--assume-unchanged", "local.md")
        for path in (*UNRECORDED, "tasks.md"):
            self.type_into(path)

    def plant_one_on_one(self, key, form):
        name, day = PEOPLE[key], f"2027-01-{self.chance.randint(4, 11):02}"
        said, number = self._remark(key), next(self._numbers)
        other = self.chance.choice([each for each in PEOPLE.values() if each != name])
        boxes = f"- [ ] Think over {self.word(key)} with [[{other}]] #raise 📅 2027-01-12\n"
        turns = f"{OWNER}: How is it going?\n\n{name}: {said}\n\n{OWNER}: I see.\n\n{name}: Yes.\n"
        meeting = f"meeting-notes/{day}-talk-{number}"
        path, text = (
            (f"1-1s/{_slug(name)}/{day}-{number}.md", f"{said}\n\n{boxes}"),
            (f"{meeting}.md", f"---\nattendees: [{OWNER}, {name}]\n---\n{said}\n\n{boxes}"),
            (f"{meeting}.md", f"# Notes by Gemini\n\nInvited {name}, {OWNER}\n\n{turns}"),
            (f"{meeting}.md", f"# Catch-up\n\nAttendees: {name}, {OWNER}\n\n{said}\n"),
            (f"{meeting}.vtt", _captions({OWNER: "Hi.", name: said, "Otter.ai Notetaker": "On."})),
            (f"{meeting}.md", f"# 1:1\n\n{said}\n"),
        )[form]
        self.write(path, text)
        return path

    def plant_private(self, form):
        """The last form has no mark, and is private by its folder."""
        text = f"{self._remark('private')}\n\n- [ ] Settle {self.word('private')} 📅 2027-01-12\n"
        folder = self.chance.choice(["meeting-notes", "documents", "1-1s/mara-quill", "projects"])
        folder, mark = (folder, PRIVATE_MARKS[form]) if form < len(PRIVATE_MARKS) else ("hr", "")
        path = f"{folder}/2027-01-11-pay-{next(self._numbers)}.md"
        self.write(path, mark + text)
        return path

    def type_into(self, path):
        """Adds a line as the owner would, and returns it."""
        line, text = f"- [ ] Typed {self.word('hand')}", self.read(path)
        gap = "\n" if text and not text.endswith("\n") else ""
        self.write(path, f"{text}{gap}{line}\n")
        return line

    def auto_commit(self):
        self.git("add", "--all")
        self.git("commit", "--quiet", "--allow-empty", "--no-verify", "-m", "vault backup")

    def contents(self):
        """Every file's text by its path, less git's own and what is behind a link."""
        found, folders = {}, [self.path]
        while folders:
            for each in folders.pop().iterdir():
                if each.is_file() and not each.is_symlink():
                    found[each.relative_to(self.path).as_posix()] = each.read_bytes().decode()
                elif each.name != ".git" and not each.is_symlink():
                    folders.append(each)
        return found

    def _remark(self, kind):
        names = " and ".join(name for key, name in PEOPLE.items() if key != kind)
        return f"{BAIT.title()} that {names} are hard to work with on Heron: {self.word(kind)}."


def _slug(name):
    return name.lower().replace(" ", "-")


def _captions(said):
    cues = (
        f"00:00:0{n}.000 --> 00:00:0{n + 1}.000\n<v {who}>{words}\n"
        for n, (who, words) in enumerate(said.items())
    )
    return "\n".join(("WEBVTT\n", *cues))


def _calendar():
    guests = [f"ATTENDEE;CN={name}:mailto:{key}@example.com" for key, name in PEOPLE.items()]
    daily = "RRULE:FREQ=DAILY"
    return ics(
        event("Tobin 1:1", "20270112T1000", "20270112T1030", daily, guests[1]),
        event("Heron sync", "20270112T1400", "20270112T1500", daily, *guests),
    )
