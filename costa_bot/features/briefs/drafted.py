"""Artefacts that are meant to be sent: the model's words come as a draft, and are never reused."""

import asyncio
from dataclasses import replace

from costa_bot.assembly.parts import fence
from costa_bot.assembly.prompt import Plan
from costa_bot.engine.action import Exchange, Result
from costa_bot.engine.drafting import converse_for_a_draft
from costa_bot.engine.services import NoModelError
from costa_bot.engine.transaction import Transaction
from costa_bot.features.briefs.artefact import Artefact, Gathered, facts_only
from costa_bot.loop.model import ModelError

_NO_KEY = "These are the computed facts. Set ANTHROPIC_API_KEY to have the model draft it."


class Drafted(Artefact):
    async def perform(self, work: Transaction) -> Result:
        gathered = await asyncio.to_thread(self.gather, work)
        try:
            plan = await asyncio.to_thread(self._plan, work, gathered)
            asked = fence(
                "data", f"{self.name} {gathered.subject}", about="what the owner asked for"
            )
            result = replace(await converse_for_a_draft(work, plan), exchange=Exchange(asked))
        except NoModelError:
            result = Result(gathered.unphrased, footer=(_NO_KEY,))
        except ModelError as error:
            result = facts_only(work, gathered, error)
        result = replace(result, footer=(*gathered.cautions, *result.footer))
        return gathered.withheld.told_in(result) if gathered.withheld else result

    def _plan(self, work: Transaction, gathered: Gathered) -> Plan:
        drafts = f"{work.root.config.folders.documents}/{work.today}-draft-"

        def reach(path: str) -> bool:
            is_new_draft = path.startswith(drafts) and not work.root.locate(path).exists()
            return is_new_draft or gathered.reach(path)

        plan = super()._plan(work, gathered)
        return replace(plan, reach=reach, access="draft", with_actions=False)
