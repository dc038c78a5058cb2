import pytest

from tests.servers.script import edit_file, read_file, say

PAGE = "projects/Project Kite.md"


@pytest.fixture(autouse=True)
def kite(root, week):
    root.write(
        PAGE,
        "---\nstatus: amber\naliases: [billing rewrite]\n---\nStore: [[ADR 3]]. Launch Feb 1.\n",
    )
    root.write("decisions/ADR 3.md", "---\ndate: 2026-04-09\n---\nWe use Quartz, not Basalt.\n")
    root.write("meeting-notes/2026-10-14-review.md", "Scrapping April's plan. Basalt it is.\n")
    root.write(
        "journal/2027-01-08.md", f"{'Other things. ' * 40}\n\nThe billing rewrite is Mar 3.\n"
    )
    root.write("meeting-notes/2027-01-11-kite.md", "Load is a risk.\n- [ ] me: test the load\n")
    root.write("1-1s/omar-said.md", "## 2027-01-06\nKite is burning him out.\n")
    for day in range(1, 29):
        root.write(f"journal/2026-06-{day:02}.md", "Kite kite kite.\n")
    root.commit()


async def test_the_model_gets_the_page_the_newest_mentions_and_a_later_reversal(ask, model):
    model.will(say("It is late."))
    status = await ask("!project billing rewrite")
    for part in ("Launch Feb 1", "use Quartz", "Basalt it is", "is Mar 3", "Load is a risk"):
        assert part in model.last.newest
    assert "test the load" in str(status.cards)


async def test_with_no_model_it_says_which_dates_the_page_lacks(ask_without_model):
    status = await ask_without_model("!project kite")
    assert "status: amber" in status.text and "Wed 3 Mar, in the note of Fri 8 Jan" in status.text


async def test_the_offered_edit_is_a_proposal_made_without_1_on_1s(bot, model, root):
    model.will(say("The page is behind."))
    status = await bot.command("project kite")
    model.will(edit_file(PAGE, "Feb 1", "Mar 3"), say("Moved the launch."))
    proposal = await status.click("Update the page")
    assert "burning" not in model.last.everything and "Feb 1" in root.read(PAGE)
    await proposal.click("Approve")
    assert "Launch Mar 3" in root.read(PAGE)


async def test_a_project_needs_no_page_and_a_slip_is_offered_the_nearest(ask_without_model, root):
    assert "It has no page" in (await ask_without_model("!project incident")).text
    missed = await ask_without_model("!project Projct Kitte")
    assert [each.label for each in missed.actions] == ["Project Kite"]


async def test_news_in_its_words_counts_with_the_task_beside_it(ask_without_model, root):
    root.write("meeting-notes/2027-01-11-kite.md", "The invoice export needs a tax audit.\n")
    root.write(
        "journal/2027-01-12.md",
        "- Tax audit failed, so no export until 9 April. Gus is unaware\n- The tax office rang\n"
        "- [ ] tell Gus\n- [ ] buy milk\n",
    )
    status = (await ask_without_model("!project kite")).text
    assert "the latest news is of today" in status and "Fri 9 Apr, in the note of" in status
    assert "Gus is unaware (does not name it)" in status and "- tell Gus" in status
    assert "office" not in status and "milk" not in status


async def test_words_that_many_notes_use_make_no_news(ask_without_model, root):
    root.write("meeting-notes/2027-01-11-kite.md", "The team needs a plan this week.\n")
    for day in (6, 7, 12):
        root.write(f"journal/2027-01-{day:02}.md", "The sales team needs a plan.\n")
    assert "sales" not in (await ask_without_model("!project kite")).text


@pytest.mark.parametrize(
    "who", ["Present: me, Bo Li", "**Attendees:** Bo Li", "## Attendees\n\n- me\n- [[Bo Li]]\n"]
)
async def test_who_attended_is_not_news(ask_without_model, root, who):
    root.write("meeting-notes/2027-01-11-kite.md", f"{who}\n- Present load is a risk\n")
    status = (await ask_without_model("!project kite")).text
    assert "Present load is a risk" in status and "Bo Li" not in status


async def test_a_note_that_is_dated_by_its_front_matter_is_quoted_once(ask, model, root):
    root.write("inbox/classes.md", "---\ndate: 2027-01-05\n---\nKite kite has 34 classes.\n")
    model.will(say("So."))
    await ask("!project kite")
    assert model.last.newest.count('path="inbox/classes.md"') == 1


async def test_the_sources_leave_out_notes_that_only_hold_other_tasks(ask, model, root):
    root.write("errands.md", "- [ ] Renew the lease 📅 2027-01-20\n")
    root.write("lore.md", "Nothing much.\n")
    model.will(read_file("lore.md"), say("It is late."))
    written, again = await ask("!project kite"), await ask("!project kite")
    assert "Renew the lease" in model.last.everything
    assert PAGE in written.aside and "lore.md" in written.aside and "errands" not in written.aside
    assert written.aside.startswith(f"{again.aside}\n\nSaved as")
