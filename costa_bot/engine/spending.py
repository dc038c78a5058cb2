"""What model calls cost, from the API's own counts."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache

from costa_bot.engine.outcome import Status
from costa_bot.loop.model import LOCAL, ModelError
from costa_bot.root.config import Price
from costa_bot.state.calls import Usage

# genai-prices lacks the default model. Its cache prices are taken to be Sonnet 5.5's.
_PRICES = {"claude-sonnet-5-6": Price(input=2, output=10, cache_read=0.10)}
# Its tables take 6 MiB, which the default small model's summaries need not load.
_SMALL_MODEL, _SMALL_PRICE = "claude-haiku-5-5", Price(input=0.1, output=0.5)
_SHORT_PROMPT = 100_000
"""Past this many tokens, it costs more."""
ASSUMED_PRICE = Price(input=15, output=75)
"""What a model with no known price counts as toward the daily limit, unless it is local."""
# Fifty times Sonnet 4.6's price, as a ceiling for any model's.
_MAX_PRICE = Price(input=150, output=750)
# Bedrock says us.anthropic.NAME-v1:0, perhaps at the end of an ARN, and Vertex NAME@VERSION.
_CLOUD_AFFIXES = re.compile(r"^(arn:.*/)?([\w-]+\.)?anthropic\.|-v\d+(:\d+)?$|@\w+$")


class SpendLimitError(ModelError):
    """The daily limit is reached. The remedy is given only the first time each day."""

    def __init__(self, limit: float, explained: bool, spent: "Spend") -> None:
        super().__init__(
            "The model is paused until tomorrow."
            if explained
            else f"The daily limit of ${limit:.2f} is reached, so the model is paused until "
            "tomorrow. Saving and the verbs that need no model still work. To go on, raise "
            f"`daily_usd` under [limits] in costa.toml. {spent.caveat}".rstrip()
        )


@dataclass(frozen=True)
class Spend:
    """The tokens and dollars of some model calls."""

    calls: int
    prompt: int
    cached: int
    output: int
    usd: float
    """For the models whose price is known."""
    unpriced: tuple[str, ...]
    assumed: float = 0.0
    """What the unpriced models count as toward the daily limit."""

    @property
    def counted(self) -> float:
        return self.usd + self.assumed

    @property
    def dollars(self) -> str:
        known = _dollars(self.usd)
        if not self.unpriced:
            return known
        unknown = f"unknown cost ({', '.join(self.unpriced)})"
        unknown += f" counted as {_dollars(self.assumed)}" if self.assumed else ""
        return f"{known} plus {unknown}" if self.usd else unknown

    @property
    def caveat(self) -> str:
        if self.assumed:
            price = ASSUMED_PRICE
            return (
                f"A model with no known price counts toward the limit at ${price.input:g} in "
                f"and ${price.output:g} out a million tokens. Give its own under [prices] in "
                "costa.toml."
            )
        return (
            "A local model with no price does not count toward the limit." if self.unpriced else ""
        )

    def __str__(self) -> str:
        hits = f" ({self.cached / self.prompt:.0%} from cache)" if self.cached else ""
        return f"{self.prompt:,} tokens in{hits}, {self.output:,} out, {self.dollars}"


def total(usages: Iterable[Usage], overrides: Mapping[str, Price]) -> Spend:
    priced = [(usage, cost(usage, overrides)) for usage in usages]
    return Spend(
        calls=len(priced),
        prompt=sum(usage.prompt for usage, _ in priced),
        cached=sum(usage.cache_read for usage, _ in priced),
        output=sum(usage.output for usage, _ in priced),
        usd=sum(usd or 0 for _, usd in priced),
        unpriced=tuple(sorted({usage.model for usage, usd in priced if usd is None})),
        assumed=sum(_assumed(usage) for usage, usd in priced if usd is None),
    )


def reaches(limit: float, usages: Sequence[Usage], overrides: Mapping[str, Price]) -> bool:
    """Whether the calls have cost `limit` dollars.

    On most days an overestimate settles it, and the price tables need not be loaded.
    """
    models = {usage.model for usage in usages}
    at_most = {model: _own_price(model, overrides) or _MAX_PRICE for model in models}
    return total(usages, at_most).usd >= limit and total(usages, overrides).counted >= limit


def cost(usage: Usage, overrides: Mapping[str, Price]) -> float | None:
    """In US dollars, or None for a model with no known price."""
    price = _own_price(usage.model, overrides)
    if price is None:
        return _listed_cost(replace(usage, model=_bare_name(usage.model)))
    return _cost_at(price, usage)


def _assumed(usage: Usage) -> float:
    return 0.0 if usage.model.endswith(LOCAL) else _cost_at(ASSUMED_PRICE, usage)


def _dollars(usd: float) -> str:
    return f"${usd:.2f}" if usd >= 0.1 or not usd else f"${usd:.4f}"


def _bare_name(model: str) -> str:
    return _CLOUD_AFFIXES.sub("", model.removesuffix(LOCAL))


def _cost_at(price: Price, usage: Usage) -> float:
    cached = (
        (usage.cache_read, price.cache_read, 0.1),
        (usage.cache_write_5m, price.cache_write_5m, 1.25),
        (usage.cache_write_1h, price.cache_write_1h, 2),
    )
    millionths = usage.input * price.input + usage.output * price.output
    millionths += sum(n * (price.input * times if own is None else own) for n, own, times in cached)
    return millionths / 1_000_000


def _own_price(model: str, overrides: Mapping[str, Price]) -> Price | None:
    names = (model, model.removesuffix(LOCAL), _bare_name(model))
    return next((overrides[name] for name in names if name in overrides), _PRICES.get(names[-1]))


@lru_cache(maxsize=1024)
def _listed_cost(usage: Usage) -> float | None:
    if usage.model == _SMALL_MODEL and usage.prompt <= _SHORT_PROMPT:
        return _cost_at(_SMALL_PRICE, usage)
    import genai_prices

    # It counts cached tokens inside input_tokens, which Anthropic does not.
    counts = genai_prices.Usage(
        input_tokens=usage.prompt,
        output_tokens=usage.output,
        cache_read_tokens=usage.cache_read,
        cache_write_tokens=usage.cache_write_5m + usage.cache_write_1h,
        cache_write_1h_tokens=usage.cache_write_1h,
    )
    try:
        return float(genai_prices.calc_price(counts, usage.model).total_price)
    except LookupError:
        return None


def status_after(error: ModelError) -> Status:
    return "limit" if isinstance(error, SpendLimitError) else "failed"
