import pytest

from costa_bot import Request, Step


async def test_search_cites_the_file_the_date_and_the_lines(ask, root):
    root.write("old/2026-03-04.md", "\ufeff\r\n# Acme\r\nSee [this](http://x.example).\r\n")
    outcome = await ask("!search what's Acme?")
    assert outcome.text.startswith("**old/2026-03-04.md** · Wed 4 Mar 2026 · lines 2-3\n> Acme ")
    assert "[this](" not in outcome.text.replace("\\](", "")
    assert outcome.sources == ("old/2026-03-04.md",)
    (hit,) = outcome.data
    assert (hit["path"], hit["start_line"], hit["end_line"]) == ("old/2026-03-04.md", 2, 3)
    assert hit["score"] > 0 and "Acme" in hit["snippet"]


async def test_a_note_with_no_date_is_not_todays(ask, root):
    root.write("vendors.md", "Acme\n")
    outcome = await ask("!search acme")
    assert "no date" in outcome.text and outcome.data[0]["date"] is None
    assert "no date were not searched" in (await ask("!search acme --since January")).text


async def test_until_a_month_is_until_its_end(ask, root):
    for day in ("2026-10-31", "2026-11-30", "2026-12-01"):
        root.write(f"{day}.md", "Acme\n")
    outcome = await ask("!search acme --since November --until November")
    assert outcome.sources == ("2026-11-30.md",)


async def test_until_a_week_is_until_its_sunday(ask, root):
    for day in ("2027-01-10", "2027-01-11"):
        root.write(f"{day}.md", "Acme\n")
    assert (await ask('!search acme --until "last week"')).sources == ("2027-01-10.md",)


@pytest.mark.parametrize(
    "flags",
    ["--limit 0", "--limit many", "--since soon", "--since 2026-02-01 --until 2026-01-01"],
)
async def test_a_flag_that_makes_no_sense_is_wrong_usage(ask, flags):
    assert (await ask(f"!search acme {flags}")).wrong_usage


async def test_the_first_build_shows_its_progress(costa, root):
    for number in range(30):
        root.write(f"old/{number}.md", "Acme\n")
    events = []
    outcome = await costa.run(Request("!search acme --limit 7"), events.append)
    assert len(outcome.data) == 7
    assert any(isinstance(e, Step) and e.text.startswith("Indexing files: 0 of") for e in events)
