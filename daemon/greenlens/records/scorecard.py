"""A document's ESG figures. A count is the length of a tuple of sentence indexes, so it leads to its sentences."""

from typing import Literal

from msgspec import Struct

Indexes = tuple[int, ...]
EsgType = Literal["environmental", "social_capital", "human_capital", "governance"]
Sentiment = Literal["positive", "neutral", "negative"]
Band = Literal["very low", "low", "medium", "high"]


class Ratio(Struct, frozen=True):
    """`hits` against a number of sentences. `value` is None while there are fewer of those than `needed`."""

    value: float | None = None
    hits: Indexes = ()
    out_of: int = 0
    needed: int = 0


class Stretch(Struct, frozen=True):
    """The claims from `first` to `last`: pages in a PDF, else sentence indexes."""

    first: int
    last: int
    flagged: Indexes = ()
    unsupported: Indexes = ()
    checkable: Indexes = ()
    unscored: Indexes = ()  # quoted or partly checked
    unread: bool = False  # some of it was not read, so an empty stretch does not mean that there are no claims

    @property
    def indexes(self) -> Indexes:
        return self.flagged + self.unsupported + self.checkable + self.unscored


class Topic(Struct, frozen=True):
    """The sentences of one ESG type or risk class, by sentiment."""

    slug: str
    name: str
    pillar: str  # "environmental", "social" or "governance"
    positive: Indexes = ()
    neutral: Indexes = ()
    negative: Indexes = ()

    @property
    def indexes(self) -> Indexes:
        return self.positive + self.neutral + self.negative


class Impact(Struct, frozen=True):
    """ESG sentences that speak of an opportunity or a risk for the firm."""

    opportunity: Indexes = ()
    risk: Indexes = ()
    opportunity_share: Ratio = Ratio()  # percent of the two


class Shade(Struct, frozen=True):
    slug: str
    name: str
    indexes: Indexes = ()


class Shades(Struct, frozen=True):
    """The sentences that describe an activity, from dark green to red."""

    mix: tuple[Shade, ...] = ()
    overall: str | None = None  # a slug, and only an estimate; None with fewer activities than `needed`
    needed: int = 0
    rule: str = ""  # how `overall` came about, in words for the reader


class Goal(Struct, frozen=True):
    """The sentences that the classifier gives to one Sustainable Development Goal."""

    goal: int
    name: str
    indexes: Indexes = ()


class Identity(Struct, frozen=True):
    """Whose report it is, and for which year."""

    company: str | None = None
    year: int | None = None
    edited: bool = False  # set by the user; else a guess


class Scorecard(Struct, frozen=True):
    identity: Identity = Identity()
    sentences_read: int = 0
    esg_share: Ratio = Ratio()  # percent of the sentences read that are on environmental or social matters
    notice: str | None = None  # what a reader must know first, such as that this is no ESG report
    is_esg: bool = False  # when False, the ESG figures rest on stray sentences and give no overall value
    claim_rate: Ratio = Ratio()  # claims per 1,000 sentences read
    unit: Literal["page", "sentence"] = "sentence"  # what the stretches count in
    stretches: tuple[Stretch, ...] = ()
    types: tuple[Topic, ...] = ()  # all four, in a fixed order
    impact: Impact = Impact()
    shades: Shades = Shades()
    goals: tuple[Goal, ...] = ()  # those that come up, most frequent first
    risks: tuple[Topic, ...] = ()  # those that come up, most frequent first
    cheap_talk: Ratio = Ratio()  # percent of climate commitments that are not specific
    specific_commitments: Indexes = ()  # the rest of those commitments

    def indexes(self) -> set[int]:
        """Every sentence that a figure refers to."""
        return set().union(
            self.esg_share.hits,
            self.claim_rate.hits,
            self.impact.opportunity,
            self.impact.risk,
            self.cheap_talk.hits,
            self.specific_commitments,
            *(topic.indexes for topic in self.types + self.risks),
            *(shade.indexes for shade in self.shades.mix),
            *(goal.indexes for goal in self.goals),
        )


class Hit(Struct, frozen=True):
    """A sentence in a ranking or a search."""

    index: int
    text: str
    page: int | None
    score: float  # 0 to 1: confidence in a ranking, nearness in a search


class Passage(Struct, frozen=True):
    """Neighbouring sentences, with their index for one goal."""

    indexes: Indexes
    text: str
    page: int | None
    score: int


class GoalIndex(Struct, frozen=True):
    goal: int
    name: str
    score: int | None  # 0 to 100; None with too few passages
    band: Band | None
    keywords_only: bool  # no classifier takes part, so the score cannot pass 50
    indexes: Indexes  # the sentences of the passages that make up `score`
    passage_count: int  # how many passages of the document are about this goal
    phrases: tuple[str, ...]
    passages: tuple[Passage, ...]


class SdgIndex(Struct, frozen=True):
    goals: tuple[GoalIndex, ...]  # all 17, in order
    passage_count: int
    rule: str  # how passages add up to the document, in words for the reader


class BatchRow(Struct, frozen=True):
    """One document in a table of many. A figure that rests on too few sentences is None."""

    id: str
    title: str
    url: str | None
    company: str | None
    year: int | None
    edited: bool
    greenwashing_risk: int | None
    few_claims: bool
    claims: int
    flagged: int
    unsupported: int
    checkable: int
    sentences_read: int
    claims_per_1000: float | None
    cheap_talk: float | None
    shade: str | None
    opportunity_share: float | None
    esg_share: float | None
    is_esg: bool
    environmental: int
    social_capital: int
    human_capital: int
    governance: int
    top_goals: tuple[int, ...]
    page_count: int | None
    unread_pages: tuple[int, ...]
    unread: tuple[str, ...]  # a message for each part that was not read
    region: str
    read_at: str
    model: str
