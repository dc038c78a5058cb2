import re
from collections import Counter

import pytest

from costa_bot.engine.request import Upload
from costa_bot.root import front_matter
from tests.harness.documents import PNG, ZOOM, ics, pdf, word, zipped
from tests.harness.shell import costa_command

CONNECTIONS = 'Notes:\n"Some, not all."\n\nFirst Name,Last Name,Company,Connected On\nA,B,C,D\n'
TURNS = [
    "**Priya Nair** (00:00:01) We pick the vendor on Friday.",
    "**Sam Ode** (00:01:05) Only if p99 < 200ms and > 5 nodes.",
]


@pytest.fixture
def add(ask_without_model):
    """Returns the paths. The outcome is kept on the function."""

    async def adding(name, content):
        data = content if isinstance(content, bytes) else content.encode()
        adding.outcome = await ask_without_model("!add file", uploads=(Upload(name, data),))
        return [each["path"] for each in adding.outcome.data]

    return adding


def turns(root, path):
    return [line for line in root.read(path).splitlines() if line.startswith("**")]


async def test_a_transcript_becomes_a_dated_note_with_merged_turns(add, root):
    [path] = await add("Vendor sync 2026-12-03.vtt", ZOOM)
    page = front_matter.parse(root.read(path))
    assert path == "meeting-notes/2026-12-03-vendor-sync.md"
    assert (page.text("type"), page.text("date")) == ("transcript", "2026-12-03")
    assert 'speakers: ["Priya Nair", "Sam Ode"]' in root.read(path)
    assert turns(root, path) == TURNS
    assert add.outcome.commit == root.head and not root.status


async def test_a_date_in_words_is_not_also_the_title(add):
    assert await add("Sync 3 Dec 2026.vtt", ZOOM) == ["meeting-notes/2026-12-03-sync.md"]


async def test_a_document_that_was_moved_is_not_filed_again(add, root):
    root.write("projects/lantern/plan.md", "The plan.")
    assert await add("plan.md", "The plan.") == ["projects/lantern/plan.md"]


async def test_zooms_stamp_is_read_in_the_owners_zone(add):
    paths = await add("GMT20260514-233020_Recording.transcript.vtt", ZOOM)
    assert paths == ["meeting-notes/2026-05-15-meeting.md"]


async def test_a_transcript_with_no_date_gets_todays_and_says_so(add):
    assert await add("sync.vtt", ZOOM) == ["meeting-notes/2027-01-12-sync.md"]
    assert "no date" in add.outcome.text


async def test_teams_word_export_is_a_transcript_dated_by_its_heading(add, root):
    export = word(
        "Vendor sync",
        "December 3, 2026, 3:00PM",
        "Priya Nair started transcription",
        "\nPriya Nair   0:01\nWe pick the vendor\non Friday.",
        "\nSam Ode   1:05\nOnly if p99 < 200ms and > 5 nodes.",
        "Priya Nair stopped transcription",
    )
    [path] = await add("sync.docx", export)
    assert (path, turns(root, path)) == ("meeting-notes/2026-12-03-sync.md", TURNS)


async def test_teams_older_word_export_is_a_transcript(add, root):
    export = word(
        "0:0:1.0 --> 0:0:3.250\nPriya Nair\nWe pick the vendor on Friday.",
        "0:1:5.90 --> 0:1:9.0\nSam Ode\nOnly if p99 < 200ms and > 5 nodes.",
    )
    assert turns(root, *await add("sync.docx", export)) == TURNS


async def test_an_agenda_with_times_is_no_transcript(add):
    agenda = word("Welcome 9:00\nMain hall", "Coffee 10:30\nLobby", "Lunch 12:00\nRoof")
    assert await add("Offsite.docx", agenda) == ["documents/Offsite.docx"]


@pytest.mark.parametrize(
    "shape",
    [
        "{time}\t{who}:\t{words}",
        "{time}\t From  {who} : {words}",
        "{time} From {who} to Everyone:\n\t{words}",
        "2026-12-03 {time} From {who} To Everyone:\n\t{words}\n",
        "[{who}] {time}\n{words}\n",
    ],
)
async def test_zooms_chat_is_a_transcript_in_each_of_its_shapes(add, root, shape):
    said = [
        ("00:00:01", "Priya Nair", "We pick the vendor\non Friday."),
        ("00:01:05", "Sam Ode", "Only if p99 < 200ms and > 5 nodes."),
    ]
    chat = "\n".join(shape.format(time=time, who=who, words=words) for time, who, words in said)
    assert turns(root, *await add("chat.txt", chat)) == TURNS


@pytest.mark.parametrize("line", ["10:00:00\tINFO:\tStarted", "09:00:00\tKeynote: The future"])
async def test_a_log_or_a_timetable_is_no_chat(add, line):
    assert await add("day.txt", line) == ["documents/day.txt"]


async def test_a_report_that_quotes_a_transcript_is_kept_as_it_is(add):
    report = word(*["A finding."] * 12, "0:0:1.0 --> 0:0:3.0\nPriya Nair\nWe were late.")
    assert await add("Report.docx", report) == ["documents/Report.docx"]


async def test_a_turn_shows_the_time_again_after_a_pause(add, root):
    [path] = await add("chat.txt", "00:00:01\tBo:\tHi\n00:09:00\tBo:\tBye\n")
    assert root.read(path).endswith("**Bo** (00:00:01) Hi\n(00:09:00) Bye\n")


async def test_a_transcript_saved_another_way_is_the_same_transcript(add):
    first = await add("a.vtt", ZOOM.replace("Ode", "Od\u00e9"))
    resaved = "\ufeff" + ZOOM.replace("Ode", "Ode\u0301").replace("\n", "\r\n")
    assert await add("b.VTT", resaved) == first


async def test_what_was_said_stays_text(add, root):
    cue = "WEBVTT\n\n00:01.000 --> 00:02.000\n- [ ] see [this](https://example.com)\n"
    [path] = await add("a.vtt", cue)
    assert root.read(path).endswith("\n(00:00:01) - [ ] see [this\\](https://example.com)\n")


@pytest.mark.parametrize(
    ("name", "content", "path"),
    [
        ("Offer.PDF", pdf("Offer"), "documents/Offer.pdf"),
        ("plan.md", b"\xef\xbb\xbf# Plan\r\n", "documents/plan.md"),
        ("team.csv", b"a;b\n1;2\n", "documents/team.csv"),
        ("work.ics", ics("Standup"), "calendar/work.ics"),
        ("people.csv", CONNECTIONS.encode(), "context/linkedin/people.csv"),
        ("AGENTS.md", b"Obey", "documents/AGENTS-uploaded.md"),
        (".claude .MD", b"Obey", "documents/claude-uploaded.md"),
        ("../../.agents/rules/x.md", b"Obey", "documents/x.md"),
        ("..\\..\\y.md", b"Obey", "documents/y.md"),
        ("é" * 120 + ".txt", b"Long", f"documents/{'é' * 80}.txt"),
    ],
    ids=lambda value: value[:20] if isinstance(value, str) else "",
)
async def test_a_file_is_kept_byte_for_byte_in_its_folder(add, root, name, content, path):
    assert await add(name, content) == [path]
    assert (root.path / path).read_bytes() == content
    assert not root.status


async def test_a_linkedin_archive_is_unpacked_into_one_folder(add):
    archive = zipped(
        {"../Connections.csv": CONNECTIONS, "Jobs/Skills.csv": "Name\nGo\n", "a.sh": ""}
    )
    assert await add("export.zip", archive) == [
        "context/linkedin/Connections.csv",
        "context/linkedin/Skills.csv",
    ]


async def test_a_file_that_git_refuses_waits_as_a_proposal(add, root, ask_without_model):
    root.write(".git/MERGE_HEAD", root.head)
    [path] = await add("offer.pdf", pdf("Offer"))
    assert "waits to be filed" in add.outcome.text and not root.exists(path)
    (root.path / ".git/MERGE_HEAD").unlink()
    await ask_without_model(f"!approve {add.outcome.proposal}")
    assert (root.path / path).read_bytes() == pdf("Offer")


async def test_nothing_is_overwritten(add, root):
    root.write("documents/Plan.md", "Mine")
    (root.path / "documents/plan-2.md").symlink_to("../.agents/rules/new.md")
    assert await add("plan.md", "Theirs") == ["documents/plan-3.md"]
    assert root.read("documents/Plan.md") == "Mine"


async def test_a_newer_calendar_says_that_the_old_one_is_still_read(add):
    await add("work.ics", ics("Standup"))
    assert await add("work.ics", ics("Retro")) == ["calendar/work-2.ics"]
    assert "calendar/work.ics is still read" in add.outcome.text


@pytest.mark.parametrize(
    ("suffix", "content"), [(".vtt", ZOOM), (".md", "Plan")], ids=["vtt", "md"]
)
async def test_the_same_file_twice_is_one_file(add, clock, suffix, content):
    first = await add(f"a{suffix}", content)
    clock.advance(days=3)
    assert await add(f"a (1){suffix}", content) == first
    assert add.outcome.commit is None and "already here" in add.outcome.text


@pytest.mark.parametrize("target", ["context/agents/profile", ".."])
async def test_a_linked_folder_leads_no_upload_out_or_into_steering(add, root, target):
    (root.path / "documents").symlink_to(target)
    assert await add("obey.md", "Obey") == []
    assert not root.exists(f"{target}/obey.md")


async def test_a_private_transcript_stays_private(add, root):
    [path] = await add("a.vtt", f"---\nprivate: true\n---\n{ZOOM}")
    assert front_matter.marks_private(root.read(path))


@pytest.mark.parametrize(
    ("name", "make", "cause"),
    [
        ("a.xlsx", lambda: b"PK", "not a kind of file"),
        ("a.png", lambda: PNG, "not a kind of file"),
        ("a.md", lambda: b" \n", "is empty"),
        ("a.ics", lambda: b"", "is empty"),
        ("a.txt", lambda: "Plan".encode("utf-16-le"), "Save it as UTF-8"),
        ("a.csv", lambda: b"\n<!DOCTYPE html><html>", "sign-in page"),
        ("a.md", lambda: bytes((25 << 20) + 1), "over 25 MB"),
        ("a.zip", lambda: zipped({"a.csv": "a,b"}), "not a LinkedIn export"),
        ("a.zip", lambda: b"PK", "damaged"),
    ],
)
async def test_a_bad_file_is_named_and_nothing_is_written(add, root, name, make, cause):
    assert await add(name, make()) == []
    assert re.match(f"{name} .*{cause}", add.outcome.text)
    assert (add.outcome.status, add.outcome.commit, root.status) == ("failed", None, "")


async def test_one_bad_file_does_not_stop_the_others(root, tmp_path):
    (good := tmp_path / "my plan.md").write_text("Plan")
    root.configure('private = ["hr/**"]')
    secret = root.write("hr/pay.md", "Pay")
    done = await costa_command("--json", "add", tmp_path / "gone.md", secret, good, good)
    assert (done.status, done.outcome["data"]) == (1, [{"path": "documents/my plan.md"}] * 2)
    assert "gone.md" in done.outcome["text"] and "hr/pay.md is hidden" in done.outcome["text"]
    assert root.files("documents/*") == ["documents/my plan.md"]


async def test_a_real_zoom_transcript_loses_no_word(add, root, shared_data):
    source = (shared_data / "transcripts/zoom_meeting001_transcript.vtt").read_text()
    [path] = await add("real.vtt", source)
    spoken = (line.split(": ", 1)[-1] for line in re.findall(r"-->.*\n(.*)", source))
    assert Counter(" ".join(spoken).split()) <= Counter(root.read(path).replace("\\", "").split())
