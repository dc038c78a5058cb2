"""A turn whose purpose is a draft."""

from dataclasses import replace

from costa_bot.assembly.parts import Part, fence
from costa_bot.assembly.prompt import Plan
from costa_bot.engine.action import Result
from costa_bot.engine.transaction import Transaction
from costa_bot.engine.turn import converse

_HAND_IT_OVER = (
    "You answered as above and made no draft call, so the owner has no draft. "
    "Call draft now, or say in one line why there should be no message."
)


async def converse_for_a_draft(work: Transaction, plan: Plan) -> Result:
    result = await converse(work, plan)
    if not result.drafts and result.status == "done":
        # A model may write the message as its answer, among remarks, where it cannot be copied.
        answer = Part(fence("data", result.text, about="your first answer"))
        material = (*plan.material, answer, Part(fence("record", _HAND_IT_OVER)))
        first, result = result, await converse(work, replace(plan, material=material))
        result = replace(result, exchange=first.exchange)
    if result.drafts:
        return result
    footer = ("No draft was written.", *result.footer)
    return replace(result, footer=footer, buttons=(work.run.retry, *result.buttons))
