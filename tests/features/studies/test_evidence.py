import pytest

from tests.features.studies.answers import INVENTED, item, items, reader
from tests.servers.script import say

SAVED = "documents/2027-01-12-evidence-priya-nair.md"
LEDGER = item("win", "Shipped the ledger.", "Shipped the ledger early", date="2027-01-01", path="x")
MENTOR = item("growth", "Began to mentor.", "Started mentoring two juniors")
INCIDENT = item("win", "Led an incident.", "Priya's handling of the incident was calm")
PRAISE = item("feedback", "Sam praised her review.", "Priya wrote the clearest review")


@pytest.fixture(autouse=True)
def half_a_year(root):
    """Everybody here is fictional."""
    root.write("1-1s/priya-nair/2026-05-04.md", "Long ago.\n")
    root.write("1-1s/priya-nair/2026-07-14.md", "Shipped the ledger early.\n")
    root.write("1-1s/priya-nair/2026-08-11.md", "---\nprivate: true\n---\nA diagnosis.\n")
    root.write("1-1s/priya-nair/2026-12-08.md", "Started mentoring two juniors.\n")
    root.write("1-1s/omar-said.md", "## 2026-09-06\nConfided that Priya is hard work.\n")
    root.write("meeting-notes/2026-09-09-omar-1-1.md", "Confided more about Priya.\n")
    root.write("briefs/2026-09-10-brief.md", "Confided by Omar, on Priya.\n")
    root.write(
        "meeting-notes/retro.md",
        f"# Retro\n## 2026-12-20\n{INCIDENT['quote']}.\n\nOmar was late.\n\n"
        "### Priya\n\nWrote the runbook.\n\n### Omar\n\nMissed it.\n"
        "## 2026-03-01\nPriya, long ago.\n",
    )
    root.write(
        "saved/2026-10-02-C1-1.md", "---\nauthor: Sam\n---\n> Priya wrote the clearest review\n"
    )
    root.write("README.md", "---\ndate: 2026-11-01\n---\nTry `prep Priya`.\n")
    root.commit()


async def test_every_note_of_the_period_gives_dated_and_checked_evidence(bot, model, root):
    model.otherwise = reader(LEDGER, MENTOR, INCIDENT, PRAISE)
    reply = await bot.dm("!evidence priya")
    for text in (reply.text, root.read(SAVED)):
        assert (
            "- 2026-07-14: Shipped the ledger. “Shipped the ledger early” "
            "(1-1s/priya-nair/2026-07-14.md)\n- 2026-12-20: Led an incident."
        ) in text
        assert "2026-10-02: Sam praised" in text and "2026-12-08: Began to mentor" in text
        assert "No notes in: August 2026, September 2026, November 2026, January 2027." in text
        assert "Made up" not in text and INVENTED not in text and "Dropped 1 item " in text
        assert "leans on" not in text
    assert "Wrote the runbook" in model.last.newest and not model.last.tools
    for kept_out in ("ong ago", "diagnosis", "Confided", "Omar was late", "Missed it"):
        assert kept_out not in model.last.everything


async def test_what_stands_above_a_running_files_meetings_is_read(ask, model, root):
    root.write("1-1s/omar-said.md", "# Omar\nAims to lead a team.\n\n## 2026-09-06\nFine.\n")
    model.will(items(item("growth", "Has a goal.", "Aims to lead a team")))
    assert "“Aims to lead a team” (1-1s/omar-said.md)" in (await ask("!evidence omar")).text


async def test_a_quote_cannot_join_words_that_are_apart_in_the_file(ask, model):
    model.will(items(item("win", "Joined", "incident was calm. […] ### Priya")))
    outcome = await ask("!evidence priya")
    assert "incident was calm.\n\n[…]\n\n### Priya" in model.last.newest
    assert "Nothing was found" in outcome.text


async def test_it_warns_when_most_of_it_is_recent_unless_the_period_is_short(ask, model):
    model.otherwise = reader(MENTOR, LEDGER, INCIDENT)
    assert "last 6 weeks, which hold 2 of 3 dated items" in (await ask("!evidence priya")).text
    short = await ask("!evidence priya --since 1 Dec --until 2026-12-10")
    assert "Began to mentor" in short.text
    assert "leans on" not in short.text and "incident" not in short.text


async def test_it_is_reused_until_a_note_changes(ask, model, root):
    model.otherwise = reader(LEDGER)
    first, second = await ask("!evidence priya"), await ask("!evidence priya")
    assert first.text == second.text and len(model.requests) == 1
    await ask("!evidence priya --fresh")
    root.write("journal/2026-11-03.md", "Priya ran planning.\n")
    await ask("!evidence priya")
    assert len(model.requests) == 3 and root.files("documents/*") == [SAVED]


async def test_what_was_not_covered_is_named_in_the_document(ask, model, root):
    root.write("1-1s/priya-nair/2026-07-20.md", "A long talk.\n" * 3070)
    root.write("1-1s/priya-nair/2026-11-02.md", b"Caf\x81")
    root.write("saved/2026-11-03-C1-2.md", b"Caf\x81")
    model.will(reader(LEDGER), say("?"))
    model.otherwise = reader(MENTOR)
    outcome = await ask("!evidence priya")
    covered, missed = root.read(SAVED).split("**Not covered**")
    assert "Shipped the ledger" in covered and "Began to mentor" in covered
    assert "2026-07-20.md" in missed and "2026-11-02.md is not UTF-8" in missed
    assert "C1-2.md is not UTF-8" in missed and outcome.status == "limit"
    await ask("!evidence priya")
    assert len(model.requests) == 6


async def test_a_first_name_that_two_share_is_nobodys_evidence(ask, model, root):
    root.write("context/people/priya-shah.md", "Another Priya.\n")
    root.write(
        "journal/2026-11-03.md", "Priya Shah hired.\n\nPriya slipped.\n\nPriya Nair spoke.\n"
    )
    model.will(items())
    await ask("!evidence priya nair")
    assert [w for w in ("hired", "slipped", "spoke") if w in model.last.newest] == ["spoke"]


async def test_with_no_model_the_months_are_still_counted(ask_without_model, root):
    outcome = await ask_without_model("!evidence priya")
    assert "4 notes (2 from 1-on-1s)" in outcome.text and "August 2026" in outcome.text
    assert not root.exists(SAVED)


async def test_an_empty_or_backwards_period_calls_no_model(ask):
    assert "a longer period" in (await ask("!evidence priya --since 2027-01-01")).text
    assert (await ask("!evidence priya --since 2026-12-01 --until 2026-11-01")).wrong_usage


async def test_preview_shows_what_the_first_batch_is_given(ask, model):
    preview = await ask("!preview evidence priya --full")
    model.will(items())
    await ask("!evidence priya")
    assert preview.attachments[0].text.endswith(model.last.newest)


async def test_the_receipt_keeps_an_entry_that_only_an_earlier_batch_was_given(ask, model, root):
    root.write(".agents/notes/ledger.md", "The ledger is the billing rewrite.")
    root.write("1-1s/priya-nair/2026-07-20.md", "A long talk.\n" * 3070)
    model.otherwise = items()
    await ask("!evidence priya")
    shown = {line["id"]: line["shown"] for line in (await ask("!why")).data["entries"]}
    assert "billing" not in model.last.everything and shown[".agents/notes/ledger.md"] == "body"


@pytest.mark.parametrize(
    "path, text",
    [
        ("1-1s/priya-nair/2026-09-03.vtt", "WEBVTT\n\n00:01.000 --> 00:02.000\n<v Priya>Kumquat\n"),
        ("meeting-notes/2026-09-30-team.md", "**Priya**\n\n- Kumquat\n\n**Omar**\n\n- Lychee\n"),
    ],
)
async def test_a_transcript_or_a_list_is_read_to_the_months_end(ask, model, root, path, text):
    root.write(path, text)
    root.write("1-1s/omar-said/2026-09-03.vtt", "WEBVTT\n\n00:01.000 --> 00:02.000\nPriya Lychee\n")
    model.will(items())
    await ask("!evidence priya --since July --until September")
    assert "Kumquat" in model.last.newest and "Lychee" not in model.last.everything


async def test_a_name_that_is_also_a_word_needs_its_capital(ask, model, root):
    root.write("1-1s/will-turner/2026-12-01.md", "Fine.\n")
    root.write("journal/2026-10-01.md", "I will warn Omar.\n\nWill's demo was good.\n")
    model.will(items())
    await ask("!evidence will")
    assert "demo was good" in model.last.newest and "warn Omar" not in model.last.newest


async def test_a_message_saved_without_its_text_is_no_evidence(ask, model, root):
    root.write("context/people/lena-roth.md", "# Lena Roth\n")
    root.write("saved/2026-10-03-C1-2.md", "---\nauthor: Lena Roth\n---\n")
    outcome = await ask("!evidence Lena")
    assert "from 0 notes" in outcome.text and not model.requests
