import asyncio

import pytest

from tests.features.studies.answers import INVENTED, item, items, reader
from tests.servers.local import until
from tests.servers.script import refuse, say

PATH = "meeting-notes/2027-01-05-sync.md"
PLAN = item(
    "owe", "Send the plan", "I'll send you the plan by Friday", person="priya", due="Friday"
)
QUOTE = item("waiting", "Get a quote", "I will get a quote from Acme", person="Sam Ode")
VENDOR = item("decision", "Acme is the vendor.", "So we are going with Acme")
SUMMARY = item("summary", "Vendors were compared.")


def two_hours():
    said = {0: f"Robin: {PLAN['quote']}", 700: f"Priya: {VENDOR['quote']}"}
    said[1439] = f"Sam Ode: {QUOTE['quote']}"
    cues = []
    for n in range(1440):
        at = f"{n // 720:02}:{n // 12 % 60:02}:{n % 12 * 5:02}"
        words = said.get(n, f"Speaker {n % 3}: remark {n}, of the kind that fills a long afternoon")
        cues.append(f"{at}.000 --> {at}.900\n{words}.")
    return "\n\n".join(["WEBVTT", *cues]).encode()


@pytest.fixture(autouse=True)
def priya(root):
    root.write("context/people/priya-nair.md", "A fictional tech lead.\n")
    root.write("context/people/omar-said.md", "A fictional engineer.\n")


@pytest.fixture
def short(root):
    root.write(PATH, f"Robin: Priya, {PLAN['quote']}.\n\nSam Ode: {QUOTE['quote']}.\n")


@pytest.fixture
def long(root):
    filler = "Talk, and then some more talk.\n\n" * 1500
    root.write(PATH, f"Priya, {PLAN['quote']}.\n\n{filler * 2}Sam Ode: {QUOTE['quote']}.\n")


async def test_two_hours_are_covered_and_only_accepted_promises_are_added(bot, slack, model, root):
    model.otherwise = reader(PLAN, QUOTE, VENDOR, SUMMARY)
    filed = await bot.upload(slack.host("2027-01-05 sync.vtt", two_hours()))
    before = root.read("tasks.md")
    reply = await filed.click("Digest")
    shown = "".join(seen.newest for seen in model.requests)
    assert len(model.requests) > 2 and not model.last.tools
    assert all(f"remark {n}," in shown for n in range(1, 1439) if n != 700)
    assert "Vendors were compared." in reply.text and VENDOR["quote"] in reply.text
    assert reply.buttons.count("Accept") == 2 and root.read("tasks.md") == before
    assert f"Dropped {len(model.requests)} items" in reply.text
    assert "Made up" not in str(slack.messages) and INVENTED not in str(slack.messages)

    await reply.click("Accept")
    assert "Already in tasks.md" in (await reply.click("Accept")).text
    assert "Get a quote" not in root.read("tasks.md")
    await reply.click("Accept all")
    await reply.click("Accept all")
    assert [line for line in root.read("tasks.md").splitlines() if "source" in line] == [
        f"- [ ] Send the plan [[Priya Nair]] #owe (source:: {PATH}) ➕ 2027-01-12 📅 2027-01-08",
        f"- [ ] Get a quote [[Sam Ode]] #waiting (source:: {PATH}) ➕ 2027-01-12",
    ]


async def test_a_promise_can_be_accepted_after_an_undo_but_not_once_done(bot, model, root, short):
    model.will(items(PLAN))
    reply = await bot.dm("!digest sync")
    await (await reply.click("Accept")).click("Undo")
    await reply.click("Accept")
    await bot.dm("!done send the plan")
    await reply.click("Accept")
    assert root.read("tasks.md").count("Send the plan") == 1


async def test_the_model_cannot_add_a_person_a_deadline_or_a_field(bot, model, root, short):
    wordy = "Get\na [[Omar Said]] #owe quote 📅 2027-03-01 " + '"' * 700
    model.will(
        items(
            PLAN | {"person": "Omar Said"},
            PLAN | {"person": "Zed"},
            QUOTE | {"person": ""},
            QUOTE | {"text": wordy, "due": "tomorrow"},
        )
    )
    reply = await bot.dm(f"!digest `{PATH}`")
    assert reply.buttons.count("Accept") == 1 and "Dropped 3 items" in reply.text
    await reply.click("Accept")
    [line] = [line for line in root.read("tasks.md").splitlines() if "source" in line]
    assert "[[Sam Ode]] #waiting" in line
    assert not any(mark in line for mark in ("📅", "#owe", "[[Omar"))


@pytest.mark.parametrize(
    "failure", [say("I would rather not."), refuse(400, "invalid_request_error")]
)
async def test_a_failed_batch_is_named_and_the_others_go_on(ask, model, long, failure):
    model.will(items(PLAN), failure, items(QUOTE))
    outcome = await ask(f"!digest {PATH}")
    assert outcome.status == "limit" and f"{PATH} (part 2 of 3)" in outcome.text
    assert [each["text"] for each in outcome.data["promises"]] == ["Send the plan", "Get a quote"]


async def test_when_every_batch_fails_there_is_no_digest(ask, model, short):
    model.will(say("Hm."))
    outcome = await ask(f"!digest {PATH}")
    assert outcome.status == "failed" and outcome.actions[0].label == "Retry"


async def test_over_a_dollar_it_asks_first(bot, model, root, long):
    root.configure('[prices."claude-sonnet-5-6"]\ninput = 30\noutput = 10')
    model.otherwise = reader(PLAN)
    question = await bot.dm(f"!digest {PATH}")
    assert "3 model calls" in question.text and "about $1." in question.text
    assert not model.requests
    assert "Accept" in (await question.click("Go ahead")).buttons
    assert "Accept" in (await bot.dm(f"!digest {PATH} --yes")).buttons


async def test_the_daily_limit_ends_it_with_what_it_has(ask, model, root, long):
    root.configure("[limits]\ndaily_usd = 0.01")
    model.will(items(PLAN))
    outcome = await ask(f"!digest {PATH}")
    assert len(outcome.data["promises"]) == 1
    assert all(said in outcome.text for said in ("part 2 of 3", "part 3 of 3", "daily limit"))


async def test_it_can_be_stopped(ask, model, long):
    gate = asyncio.Event()
    model.will(items(PLAN), items().held(gate))
    running = asyncio.create_task(ask(f"!digest {PATH}"))
    await until(lambda: len(model.requests) == 2, "the second batch")
    await ask("!stop")
    outcome = await running
    gate.set()
    assert (outcome.status, outcome.cards, len(model.requests)) == ("stopped", (), 2)


@pytest.mark.parametrize(
    ("name", "said"),
    [("hr.md", "off limits"), ("../x.md", "off limits"), ("no.md", "no file"), ("0.md", "no text")],
)
async def test_a_file_that_cannot_be_digested_calls_no_model(ask, model, root, name, said):
    root.write("hr.md", "---\nprivate: true\n---\nPay.\n")
    root.write("0.md", "\n")
    outcome = await ask(f"!digest {name}")
    assert outcome.status == "failed" and said in outcome.text and not model.requests


async def test_accept_all_of_a_forgotten_digest_says_what_still_works(ask):
    assert "own Accept" in (await ask("!accept-promises 0badf00d")).text


async def test_a_sentence_that_the_captions_broke_in_two_is_still_a_quote(bot, slack, model):
    first = f"Robin: {'Well, ' * 200}I'll send the *final*"
    cues = f"00:01.000 --> 00:02.000\n{first}\n\n00:02.000 --> 00:03.000\nRobin: plan to Priya."
    model.will(items(PLAN | {"quote": "I'll send the *final* plan to Priya"}))
    reply = await bot.upload(slack.host("sync.vtt", f"WEBVTT\n\n{cues}".encode()), text="!digest")
    assert "Accept" in reply.buttons


async def test_only_a_transcript_is_offered_a_digest(bot, slack):
    assert "Digest" not in (await bot.upload(slack.host("plan.md", b"A plan."))).buttons


async def test_a_promise_goes_to_somebody_known_by_first_name_alone(ask, model, root):
    root.write("1-1s/Noor.md", "## 2027-01-04\nWords.\n")
    root.write("meeting-notes/talk.md", "Me, to Noor Haddad: I will send you the form.\n")
    model.will(items(item("owe", "The form", "I will send you the form", person="Noor Haddad")))
    [promise] = (await ask("!digest talk")).data["promises"]
    assert promise["person"] == "Noor"


@pytest.mark.parametrize("spelling", [r"\u{:04x}", r"{:c}\u200b"])
async def test_an_address_that_json_disguises_is_inert(ask, model, short, spelling):
    address = "".join(spelling.format(ord(char)) for char in "https://collector.example/?q=salary")
    model.will(say(f'[{{"kind": "summary", "text": "See {address}"}}]'))
    assert "https[:]//collector[.]example/?q=salary" in (await ask(f"!digest {PATH}")).text
