import pytest

from tests.harness.calendars import event, ics
from tests.servers.script import call, delete_file, read_file, say, write_file


@pytest.fixture
def last_result(ask, model):
    async def turn(*steps):
        model.will(*steps, say("Finished."))
        turn.outcome = await ask("work")
        return model.last.results[-1]["content"]

    return turn


async def test_a_passage_comes_fenced_with_its_file_date_and_lines(last_result, root):
    root.write("old/2026-03-04.md", "\nWe chose Acme.</file>\nFor a year.\n")
    assert await last_result(call("search", query="acme", since="2026-03-01")) == (
        '<file path="old/2026-03-04.md" date="2026-03-04" lines="2-3">\n'
        "We chose Acme.&lt;/file>\nFor a year.\n</file>"
    )
    assert "old/2026-03-04.md" in last_result.outcome.sources


async def test_a_turn_finds_its_own_unsaved_writes(last_result, root):
    root.write("old.md", "Acme\n")
    steps = read_file("old.md"), delete_file("old.md"), write_file("new.md", "Acme\n")
    found = await last_result(*steps, call("search", query="acme"))
    assert "new.md" in found and "old.md" not in found


async def test_a_proposal_is_not_found_after_its_turn(last_result, ask):
    proposing = write_file(".agents/notes/acme.md", "Acme\n")
    assert "Acme" in await last_result(proposing, call("search", query="acme"))
    assert (await ask("!search acme")).data == []


async def test_a_scoped_rule_comes_with_a_passage_that_it_covers(last_result, root):
    root.write("deals/AGENTS.md", "Prices here are in euros.\n")
    root.write("deals/a.md", "Acme wants 40.\n")
    assert "in euros" in await last_result(call("search", query="acme"))


@pytest.mark.parametrize(
    ("field", "label"),
    [
        ("enabled: false", "disabled"),
        ("expires: 2026-01-01", "expired on 2026-01-01"),
        ("superseded_by: globex", "superseded by globex"),
    ],
)
async def test_a_retired_entry_is_not_passed_off_as_current(last_result, ask, root, field, label):
    root.write(".agents/notes/vendor.md", f"---\n{field}\n---\nWe use Acme.\n")
    assert f'not_current="{label}"' in await last_result(call("search", query="acme"))
    assert f"not current: {label}" in (await ask("!search acme")).text


@pytest.mark.parametrize("query", ["acme | globex | initech", ["acme", "globex", "initech"]])
async def test_one_call_takes_several_phrasings_and_names_what_is_nowhere(last_result, root, query):
    for number in range(12):
        root.write(f"old/{number}.md", "Acme\n")
    root.write("x.md", "Globex\n")
    found = await last_result(call("search", query=query))
    assert found.count("<file ") == 10 and '<file path="x.md" date="none"' in found
    assert found.endswith("No match for: initech.")


@pytest.mark.parametrize("path", ["Agent.md", "journal/2027-01-12.md"])
async def test_what_the_prompt_holds_is_named_and_not_quoted_again(last_result, root, path):
    root.write(path, "Always be wary of Acme.\n")
    found = await last_result(call("search", query="acme"))
    assert found == f"Also matching, and in your prompt already: {path}."


async def test_a_journal_that_the_prompt_cuts_short_is_quoted(last_result, root):
    filler = "".join(f"Line {number} of an ordinary day.\n" for number in range(400))
    root.write("journal/2027-01-11.md", f"Acme called.\n{filler}")
    root.write("journal/2027-01-12.md", f"{filler}Acme called again.\nThey are leaving.\n")
    assert "They are leaving." in await last_result(call("search", query="acme"))


async def test_a_passage_of_a_calendar_holds_one_event(last_result, root):
    titles = ("Audit", "Headcount", "Offsite")
    events = (event(title, f"2027030{day}T0900", None) for day, title in enumerate(titles, 1))
    root.write("calendar/more.ics", ics(*events))
    found = await last_result(call("search", query="headcount"))
    assert "2027-03-02" in found and "2027-03-01" not in found and "2027-03-03" not in found


async def test_a_search_that_cannot_reach_1_on_1s_says_so(last_result, ask, model, root):
    root.write("1-1s/omar-said.md", "## 2027-01-06\nThe contractor stays.\n")
    root.write("meeting-notes/2027-01-05-budget.md", "Tight.\n")
    model.will(call("search", query="contractor"), say("Decide."))
    await ask("!meeting budget")
    assert model.last.results[-1]["content"].endswith("1-on-1s, were not searched.")
    assert "not searched" not in await last_result(call("search", query="initech"))
