"""What a study found, with what it had to drop and could not cover."""

from dataclasses import dataclass, field
from typing import Generic, TypeVar

from costa_bot.assembly.parts import restored
from costa_bot.engine.outcome import Status
from costa_bot.features.studies.answers import Claim
from costa_bot.features.studies.passages import Batch, Passage
from costa_bot.features.studies.quotes import quote_pattern
from costa_bot.notes.people.mentions import GAP
from costa_bot.root.markdown import literal
from costa_bot.root.text import count

C = TypeVar("C", bound=Claim)


@dataclass(frozen=True)
class CheckedClaim(Generic[C]):
    claim: C
    passage: Passage
    """Where code found the quote. The model is not asked for a date or a path."""
    quote: str
    """In the file's own spelling."""

    @property
    def quoted(self) -> str:
        return f"“{literal(self.quote)}”"

    @property
    def cited(self) -> str:
        return f"{self.quoted} ({literal(self.passage.path)})"


@dataclass
class CheckedClaims(Generic[C]):
    dropped: int = 0
    gaps: list[str] = field(default_factory=list)
    """What was not covered, and why."""
    _kept: dict[tuple[str, ...], CheckedClaim[C]] = field(default_factory=dict)

    @property
    def kept(self) -> list[CheckedClaim[C]]:
        return sorted(self._kept.values(), key=lambda each: each.passage.day)

    @property
    def status(self) -> Status:
        return "limit" if self.gaps else "done"

    def of_kind(self, *kinds: str) -> list[CheckedClaim[C]]:
        return [each for each in self.kept if each.claim.kind in kinds]

    def check(self, claim: C, batch: Batch) -> None:
        """Keeps a claim if its quote is in the batch, and counts it as dropped if not."""
        found = _proved(claim, batch) if claim.needs_proof else CheckedClaim(claim, batch[0], "")
        if found is None:
            self.dropped += 1
            return
        # Batches overlap, and may word one thing in two ways. One batch may draw two from a quote.
        key = (claim.kind, found.passage.when, found.passage.path, found.quote or claim.text)
        earlier = self._kept.setdefault(key, found)
        if earlier.passage is found.passage and earlier.claim != claim:
            self._kept[(*key, claim.text)] = found

    def cautions(self) -> list[str]:
        """Markdown, to end a result with."""
        lines = [f"- {literal(gap)}" for gap in self.gaps]
        said = ["\n".join(["**Not covered**", *lines])] if lines else []
        if self.dropped:
            items = count(self.dropped, "item")
            said.append(f"Dropped {items} from the model that could not be checked in the text.")
        return said


def _proved(claim: C, batch: Batch) -> CheckedClaim[C] | None:
    """The claim with the passage that holds its quote: the earliest, if it was carried over."""
    for passage in batch:
        pattern = quote_pattern(restored(claim.quote, like=passage.text))
        for stretch in passage.text.split(GAP):
            if found := pattern and pattern.search(stretch):
                return CheckedClaim(claim, passage, " ".join(found[0].split()))
    return None
