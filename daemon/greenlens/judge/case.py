"""Which words a claim asserts, by keyword or by the model's reading of its kind."""

from dataclasses import dataclass

from greenlens.judge.lexicon import Span
from greenlens.judge.passage import Passage
from greenlens.judge.pledges import Goal
from greenlens.judge.stance import holds_today
from greenlens.judge.wording import Wording

SURE = 0.9  # the model's confidence in a kind at which no keyword is needed; chosen on the development passages
_SLOGAN = 110  # letters; the model's kind alone is trusted up to this length
PROSE = 200  # letters; from here on, and in reports, green words are often just the topic, so the model must agree
TITLE = 40  # letters; in a report, a line this short names a chapter
TRIGGERS = ("broad", "neutral", "comparison", "label", "disposal", "content")


@dataclass(frozen=True)
class Case:
    """What every rule looks at."""

    passage: Passage
    goal: Goal | None

    @property
    def claim(self) -> Wording:
        return self.passage.claim

    def asserted(self, name: str, kind: str) -> list[Span]:
        """Matches of a list that the claim asserts for today. Its `_weak` list counts if the model sees the kind."""
        is_prose = self.passage.document.is_report or self.claim.length > PROSE
        agreed = self.passage.is_kind(kind)
        if is_prose and not agreed and name in TRIGGERS:
            return []
        is_title = self.claim.length < TITLE and not self.claim.text.endswith((".", "!", "。"))
        if self.passage.document.is_report and is_title and not self.claim.has("percent"):
            return []
        spans = self.claim.affirmed(name)
        if not spans and agreed and not is_prose:
            spans = self.claim.affirmed(f"{name}_weak")
        if (self.goal is not None and self.goal.definite) or (is_prose and self.claim.has("aim")):
            return [span for span in spans if holds_today(self.claim, span)]
        return spans

    def stated(self, name: str, kind: str) -> list[Span]:
        """What is asserted, or else implied. With no keyword to tie a figure to, any figure may be the cure."""
        return self.asserted(name, kind) or ([] if self.claim.has("count") else self.implied(name, kind))

    def implied(self, name: str, kind: str) -> list[Span]:
        """The whole claim, if the model is sure of its kind and no keyword tells another story."""
        claim = self.claim
        if self.goal or self.passage.document.is_report or claim.length > _SLOGAN:
            return []
        if not self.passage.is_kind(kind, confidence=SURE) or claim.has("negation", f"{name}_not", *TRIGGERS):
            return []
        return [claim.whole]
