import json
import threading

import pytest

from costa_bot.errors import CostaError
from costa_bot.root.changes import Change
from costa_bot.root.folder import Root
from costa_bot.root.view import View
from tests.servers.script import read_file, say

LONG = "A line of the note.\n" * 2_000
MARKED = {
    "front matter": "---\nprivate: true\n---\n",
    "a second block": "---\npermalink: a\n---\n\n---\nprivate: very\n---\n",
    "a block after a long one": f"---\na: |\n{LONG}---\n---\nprivate: true\n---\n",
    "a block under a title": "# Pay\n\n---\nprivate: true\n---\n",
    "our side": "<<<<<<< HEAD\n---\nprivate: true\n---\n=======\nPay\n>>>>>>> theirs\n",
    "their side": f"<<<<<<< HEAD\n{LONG}=======\n---\nprivate: true\n---\n>>>>>>> theirs\n",
    "a conflict in the block": f"---\n<<<<<<< HEAD\n---\n{LONG}=======\nprivate: true\n---\n",
    "logseq": "title:: Zoë\nprivate:: true\n",
    "a logseq block": "- private:: true\n",
    "dataview": "# Pay\nStatus: draft [private:: true]\n",
    "bold": "# Pay\n**Private:** Yes\n",
    "a comment": "<!-- private: true -->\n",
    "an obsidian comment": "%% private: yes %%\n",
    "no dashes": "private:\xa0true\n",
    "below the block": "---\ntitle: Pay\n---\nprivate: true\n",
}


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_anything_near_the_top_that_reads_as_the_mark_hides_the_note(root, encoding):
    view = View(Root.open(root.path))
    for form, top in MARKED.items():
        data = f"{top}\nZoë's pay\n".encode(encoding)
        root.write(f"{form}.md", data)
        assert not view.shows(f"{form}.md"), form
        assert Change("a.md", None, data).is_private, form


def test_a_wide_colon_marks_too(root):
    root.write("a.md", "---\nprivate：true\n---\n")
    assert not View(Root.open(root.path)).shows("a.md")


def test_a_damaged_file_keeps_its_mark(root):
    root.write("a.md", "---\nprivate: very\n---\n".encode("utf-8-sig") + b"caf\xe9 and so on")
    assert not View(Root.open(root.path)).shows("a.md")


@pytest.mark.parametrize(
    "text",
    [
        "Private: the beta is by invitation",
        "Private: on hold until May",
        "Private: 1:1 with Dana",
        "private:: false",
        "Put `private: true` on a note to hide it.",
        f"{LONG}private: true",
    ],
    ids=range(6),
)
def test_prose_that_only_has_the_word_hides_nothing(root, text):
    root.write("a.md", f"# Notes\n{text}\n")
    assert View(Root.open(root.path)).shows("a.md")


def test_backups_are_neither_listed_nor_read(root):
    copies = ["n/a.md~", "n/a.md.bak", "n/a.md.orig", "n/#a.md#", "n/~$a.docx"]
    copies += ["logseq/bak/pages/a/1.md", "logseq/version-files/local/a.md"]
    for path in (*copies, "n/a.md", "n/bak/a.md"):
        root.write(path, "Pay")
    view = View(Root.open(root.path))
    assert sorted(view.root.walk("n") + view.root.walk("logseq")) == ["n/a.md", "n/bak/a.md"]
    assert not any(map(view.shows, copies))


@pytest.mark.parametrize("by_rename", [True, False])
def test_a_request_waits_for_an_editor_to_save_the_settings(root, by_rename):
    root.configure('private = ["hr/**"]')
    file = root.path / "costa.toml"
    saved = file.read_bytes()
    file.unlink() if by_rename else file.write_bytes(b"")
    threading.Timer(0.05, file.write_bytes, [saved]).start()
    assert Root.open(root.path).hides_name("hr/pay.md")


async def test_nothing_runs_while_the_settings_are_missing(ask, root, model):
    root.write("hr/pay.md", "kumquat")
    root.configure('private = ["hr/**"]')
    (root.path / "costa.toml").unlink()
    model.will(read_file("hr/pay.md"), say("Read."))
    outcome = await ask("what is in hr/pay.md?")
    assert outcome.status == "failed" and "costa.toml is missing" in outcome.text
    assert "kumquat" not in json.dumps([each.body for each in model.requests])


def test_a_private_pattern_in_a_doubtful_encoding_is_refused(root):
    root.write("costa.toml", 'format = 1\nprivate = ["Mzdy/Přehled"]'.encode("cp1250"))
    with pytest.raises(CostaError, match="Save it as UTF-8"):
        Root.open(root.path)
