import re

import pytest

from costa_bot import Request
from costa_bot.assistant.registry import REGISTRY
from costa_bot.errors import UsageError
from tests.servers.script import say


@pytest.mark.parametrize(
    ("typed", "text", "options"),
    [
        ("ab12", "ab12", {}),
        ("ab12 --note it's fine by me", "ab12", {"note": "it's fine by me"}),
        ("ab12 —note “looks right” --expect=9f", "ab12", {"note": "looks right", "expect": "9f"}),
        ("--Expect 9f ab12", "ab12", {"expect": "9f"}),
        ("ab12 --note keep --force out", "ab12", {"note": "keep --force out"}),
    ],
)
def test_flags_are_read_as_a_phone_types_them(typed, text, options):
    pieces, flags = REGISTRY.actions["approve"].signature().split(typed)
    assert (" ".join(pieces), flags) == (text, options)


@pytest.mark.parametrize(
    ("typed", "text", "options"),
    [
        ("--person ben the offer", "the offer", {"person": "ben"}),
        ("offer --person Ben Ali", "offer", {"person": "Ben Ali"}),
        ("--person Ben Ali --limit 3 offer", "offer", {"person": "Ben Ali", "limit": "3"}),
        ("--since 2 weeks ago the offer", "the offer", {"since": "2 weeks ago"}),
        ("offer --since March 2026 terms", "offer terms", {"since": "March 2026"}),
        ("offer --until last week", "offer", {"until": "last week"}),
        ("--until 2026-13-45 offer", "offer", {"until": "2026-13-45"}),
        ("offer --until some time", "offer", {"until": "some time"}),
    ],
)
def test_a_name_or_a_date_needs_no_quotes(typed, text, options):
    pieces, flags = REGISTRY.actions["search"].signature().split(typed)
    assert (" ".join(pieces), flags) == (text, options)


@pytest.mark.parametrize(
    ("verb", "typed", "said"),
    [
        ("approve", "", "needs ID"),
        ("approve", "ab12 --note", "--note needs TEXT"),
        ("log", "--all", "does not take"),
    ],
)
def test_wrong_usage_shows_the_right_one(verb, typed, said, clock):
    with pytest.raises(UsageError, match=f"{said}.*Usage: `{verb}"):
        REGISTRY.actions[verb].bind(typed, None, clock().date)


async def test_a_request_with_a_known_key_gets_the_stored_outcome(ask):
    first = await ask("!new", key="once")
    assert await ask("!new", key="once") == first


async def test_a_listener_that_fails_does_not_end_the_run(costa, model):

    model.will(say("Fine."))
    outcome = await costa.run(Request("hello"), lambda event: 1 / 0)
    assert (outcome.status, outcome.text) == ("done", "Fine.")


async def test_a_message_past_the_limit_is_refused_with_no_model_call(ask):
    outcome = await ask("x" * 100_001)
    assert (outcome.status, "100,000" in outcome.text) == ("failed", True)


@pytest.mark.parametrize(
    ("config", "said"),
    [
        ("format = 2", "has format 2.*Upgrade"),
        ("format = 1\nprivate = [hr]", "not valid TOML.*line 2"),
        ('format = 1\ntimezone = "Mars/Base"', "bad value for timezone"),
        ('format = 1\n[folders]\njournal = "../out"', "folders.journal"),
    ],
)
async def test_a_broken_config_is_named_and_the_model_is_not_called(ask, root, config, said):
    root.write("costa.toml", config)
    outcome = await ask("hello")
    assert outcome.status == "failed"
    assert re.search(said, outcome.text)


@pytest.mark.parametrize("verb", ["remember", "todo", "journal"])
async def test_asking_a_verb_for_help_saves_nothing(ask, root, verb):
    before = root.head
    outcome = await ask(f"!{verb} --help")
    assert f"Usage: `{verb} TEXT" in outcome.text and root.head == before


async def test_a_slip_in_a_flag_is_named_and_other_dashes_stay_text(ask, root):
    slip = await ask("!remember Hiring is frozen --expire 2027-03-01")
    assert slip.wrong_usage and "Did you mean --expires?" in slip.text
    assert not root.files(".agents/notes/*")
    kept = await ask("!remember Never use --force --review_by 2027-03-01")
    assert root.read(kept.data["id"]).endswith("\nNever use --force\n")
    assert "review_by: 2027-03-01" in root.read(kept.data["id"])


async def test_an_id_copied_as_code_works(ask, root):
    saved = await ask("!remember Tea is at four")
    assert "Tea is at four" in (await ask(f"!show `{saved.data['id']}`")).text
    await ask(f"!undo `{saved.run}`")
    assert not root.exists(saved.data["id"])


@pytest.mark.parametrize(
    "typed", [f"{name} {each}" for name, kind in REGISTRY.actions.items() for each in kind.examples]
)
async def test_every_example_in_the_help_works(ask_without_model, typed):
    assert f"`{typed}`" in (await ask_without_model(f"!help {typed.split()[0]}")).text
    assert (await ask_without_model(f"!{typed}")).status == "done"


async def test_the_sentence_in_the_help_for_a_routine_works(ask_without_model):
    made = await ask_without_model("!routine every Friday at 4, send me what slipped")
    assert "runs every Friday at 16:00: send me what slipped" in made.text


async def test_an_owner_who_types_no_flag_is_shown_none(ask_without_model, root):
    root.write("tasks.md", "- [ ] Call ⏰ 2027-02-04 15:00\n- Call ⏰ 2027-02-04\n" * 201)
    alone = [each.name for each in REGISTRY.listed if each.signature().needs_text]
    for typed in (*alone, "help all", "routine nudge me", "reminders", "doctor"):
        assert not re.search(r"--\w", (await ask_without_model(f"!{typed}")).text), typed
