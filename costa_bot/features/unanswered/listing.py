"""The list, as a verb and on Home."""

from costa_bot.cards.unanswered import unanswered_card, unanswered_data, unanswered_part
from costa_bot.engine.action import Action, Result
from costa_bot.engine.outcome import Card
from costa_bot.engine.registry import Panel
from costa_bot.engine.slack_source import SlackSource
from costa_bot.engine.snapshot import Snapshot
from costa_bot.engine.transaction import Transaction
from costa_bot.engine.unanswered import WORKING_DAYS, unanswered
from costa_bot.errors import CostaError
from costa_bot.root.markdown import literal
from costa_bot.root.text import count
from costa_bot.root.view import everywhere

SHOWN = 20

_NO_REACTIONS = (
    "A message that you answered with a reaction is still listed, "
    "unless you let me read history in `costa setup`."
)


def slack_of(snapshot: Snapshot) -> SlackSource:
    if snapshot.services.slack is None:
        raise CostaError(
            "I cannot see your other Slack conversations. That needs a user token that only "
            "reads, SLACK_USER_TOKEN, which `costa setup` offers."
        )
    return snapshot.services.slack


class ListUnanswered(Action, name="unanswered"):
    """DMs and mentions that wait for your reply."""

    effect = "read"
    group = "The day"
    hint = "Slack DMs, mentions awaiting a reply."

    def run(self, work: Transaction) -> Result:
        slack_of(work)  # Raises without a token, which must not read as "nothing is waiting".
        # A run that may not read other people's 1-on-1s may not read their DMs either.
        if work.view.reach is not everywhere:
            raise CostaError("This run may not read other people's direct messages.")
        found = unanswered(work)
        cards = tuple(unanswered_card(each, work.today) for each in found.waiting[:SHOWN])
        footer = [_NO_REACTIONS] if found.waiting and not found.saw_reactions else []
        if left := len(found.waiting[SHOWN:]):
            footer.insert(0, f"And {left:,} more, which move up as you answer or dismiss these.")
        window = f"from the last {WORKING_DAYS} working days"
        if found.waiting:
            heading = f"**{count(len(found.waiting), 'conversation')} waiting for you**, {window}"
        else:
            heading = "" if found.problems else f"Nothing {window} is waiting for you."
        warnings = (f"⚠️ {literal(problem)}" for problem in found.problems)
        return Result(
            "\n\n".join(filter(None, (heading, *warnings))),
            "failed" if found.problems and not found.waiting else "done",
            data=unanswered_data(found.waiting),
            cards=cards,
            footer=tuple(footer),
            for_model=unanswered_part(found, work.today, SHOWN).text,
        )


def _waiting(snapshot: Snapshot) -> list[Card]:
    # Home is drawn again after every answer, and Slack allows few searches.
    found = unanswered(snapshot, may_reuse=True)
    warning = [Card(f"⚠️ {literal(' '.join(found.problems))}")] if found.problems else []
    return [*warning, *(unanswered_card(each, snapshot.today) for each in found.waiting)]


PANEL = Panel("Waiting for your reply", _waiting, most=3, verb="unanswered", place=15)
