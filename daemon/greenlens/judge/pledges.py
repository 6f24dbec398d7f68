"""Targets: what a sentence promises, and which of interim target, plan and independent check go with it."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from greenlens.judge.lexicon import Span
from greenlens.judge.passage import TOPICS, Passage
from greenlens.judge.wording import Wording
from greenlens.records.claims import Pledge

_OTHER = "Other"
_YEAR = re.compile(r"(?:19|20)\d\d")
_NUMBER = re.compile(r"\d{1,3}(?:[.,]\d{1,2})?")
_SCOPE_RANGE = re.compile(r"1 ?(?:-|–|to|bis|a|til) ?3")


@dataclass(frozen=True)
class Goal:
    span: Span
    subject: str
    year: int | None
    definite: bool  # it has a date or an end state, unlike "we want to do better"
    interim: bool
    plan: bool
    checked: bool
    is_step: bool  # it is itself the interim target of a later goal

    @property
    def backed(self) -> bool:
        return self.interim or self.plan or self.checked or self.is_step


def is_pledge(passage: Passage) -> bool:
    claim = passage.claim
    by_model = passage.is_kind("pledge")
    years = _target_years(claim)
    if not (by_model or years or claim.has("deadline", "neutral", "end_state")) or claim.has("retraction", "fulfilled"):
        return False
    if claim.has("forecast") and not claim.has("own_voice"):
        return False  # a scenario, or the goal of a state or a whole industry
    intends = claim.affirms("intent")
    if claim.has("intent") and not intends:
        return False
    planning = by_model or passage.sentence.labels.substantiation == "planning"
    if passage.document.is_report:
        # A report mentions its goals in passing on every page. They are stated where they have a date.
        is_listed_target = (by_model or (planning and claim.has("percent"))) and not claim.has("achieved")
        return bool(years) and (is_listed_target or (intends and (_subject(claim) != _OTHER or claim.has("percent"))))
    if years:
        return intends or ((planning or max(years) >= passage.document.year) and not claim.has("achieved"))
    if intends:
        return by_model or (claim.has("aim") and claim.has("neutral", "neutral_weak", "end_state"))
    return by_model and (claim.has("deadline") or any(year > passage.document.year for year in _years(claim, "year")))


def read_goal(passage: Passage, elsewhere: Sequence[Wording]) -> Goal:
    """`elsewhere` holds the sentences from other parts of the document that are about the same thing."""
    claim = passage.claim
    future = [year for year in _years(claim, "year") if year > passage.document.year]
    year = max(_target_years(claim) or future, default=None)
    others = [other for other in (*passage.beside, *elsewhere) if passage.on_topic(other) and not other.has("aside")]
    dates = {date for wording in passage.own for date in _green_target_years(wording)}
    dates |= {date for date in future if year is not None and date < year and not claim.has("growth")}
    dates |= {date for other in others if _sets_a_target(other) for date in _target_years(other)}
    around = (*passage.own, *others)
    return Goal(
        span=_goal_span(claim),
        subject=_subject(claim),
        year=year,
        definite=year is not None or claim.has("deadline", "neutral", "neutral_weak", "end_state", "cut"),
        interim=any(w.affirms("interim") for w in around) or (year is not None and min(dates, default=year) < year),
        plan=any(w.affirms("plan", "means") for w in around)
        or any(map(_is_a_step, (*passage.notes, *others)))
        or _lists_steps(passage),
        checked=any(wording.affirms("check") for wording in around),
        is_step=year is not None and max(dates, default=year) > year,
    )


def pooled(goals: Mapping[int, Goal]) -> dict[int, Goal]:
    """A document states a goal many times and backs it once, so goals of one subject and year share their backing.

    A goal with an earlier year is the interim target of the later ones of its subject.
    """
    groups: dict[str, dict[int, list[Goal]]] = defaultdict(lambda: defaultdict(list))
    for goal in goals.values():
        if goal.year is not None and goal.subject != _OTHER:
            groups[goal.subject][goal.year].append(goal)
    backing = {
        (subject, year): (
            year > min(by_year) or any(goal.interim for goal in same),
            any(goal.plan for goal in same),
            any(goal.checked for goal in same),
            year < max(by_year) or any(goal.is_step for goal in same),
        )
        for subject, by_year in groups.items()
        for year, same in by_year.items()
    }

    def shared(goal: Goal) -> Goal:
        if goal.year is None or goal.subject == _OTHER:
            return goal
        interim, plan, checked, is_step = backing[goal.subject, goal.year]
        return replace(goal, interim=interim, plan=plan, checked=checked, is_step=is_step)

    return {place: shared(goal) for place, goal in goals.items()}


def _sets_a_target(wording: Wording) -> bool:
    if wording.has("achieved") and not wording.has("intent"):
        return False
    return wording.has("deadline") and wording.has(*TOPICS, "cut", "share", "content_word", "neutral_weak")


def _is_a_step(wording: Wording) -> bool:
    """A concrete act, such as replacing boilers."""
    return wording.affirms("action") and wording.has("concrete", "measure", *TOPICS)


def _lists_steps(passage: Passage) -> bool:
    """Whether the next sentence names two concrete things or more: "Solar on every roof, and electric trucks"."""
    following = passage.next_in_block
    return following is not None and following.labels.claim and len(passage.after[0].affirmed("concrete")) > 1


def _years(wording: Wording, name: str) -> list[int]:
    return [int(year) for span in wording.find(name) for year in _YEAR.findall(wording.words(span))]


def _target_years(wording: Wording) -> list[int]:
    return _years(wording, "deadline")


def _green_target_years(wording: Wording) -> list[int]:
    """Without "and to open forty shops by 2029", which is no interim target."""
    return [
        int(year)
        for span in wording.find("deadline")
        if not wording.inside("growth", wording.clause(span))
        for year in _YEAR.findall(wording.words(span))
    ]


def _goal_span(claim: Wording) -> Span:
    """From the first word of the goal to its last."""
    spans = [
        span for name in ("deadline", "neutral", "neutral_weak", "end_state", "cut") for span in claim.find(name)[:1]
    ]
    if len(spans) < 2:
        spans += claim.find("intent")[:1]
    return (min(spans)[0], max(end for _, end in spans)) if len(spans) > 1 else claim.whole


def describe(passage: Passage, goal: Goal) -> Pledge:
    claim = passage.claim
    amount, percent = _amount(claim)
    base_years = (year for wording in passage.own for year in _years(wording, "base_year"))
    return Pledge(
        index=passage.sentence.index,
        what=goal.subject,
        amount=amount,
        percent=percent,
        year=goal.year,
        base_year=next((year for year in base_years if goal.year is None or year < goal.year), None),
        scopes=_scopes(passage.own),
        interim=goal.interim,
        plan=goal.plan,
        checked=goal.checked,
        passed=goal.year is not None and goal.year < passage.document.year,
    )


def identity(pledge: Pledge) -> tuple[object, ...] | None:
    """What restatements of one emissions target share. Other subjects are too broad to tell a restatement."""
    is_definite = pledge.what == "Emissions" and pledge.percent is not None
    return (pledge.percent, pledge.year, pledge.scopes) if is_definite else None


def _subject(claim: Wording) -> str:
    if claim.has("neutral", "neutral_weak", "emissions"):
        return "Emissions"
    names = {"energy": "Energy", "packaging": "Packaging", "water": "Water", "content_word": "Materials"}
    names |= {"waste": "Waste and materials", "nature": "Nature", "climate": "Climate"}
    return next((title for name, title in names.items() if claim.has(name)), _OTHER)


def _amount(claim: Wording) -> tuple[str | None, float | None]:
    """The amount that goes with the last deadline, which is the one nearest to it."""
    names = ("percent", "neutral", "neutral_weak", "half", "quantity")
    amounts = [(span, name) for name in names for span in claim.find(name)]
    if not amounts:
        return None, None
    deadline = max(claim.find("deadline"), key=lambda span: _YEAR.findall(claim.words(span)), default=(0, 0))
    clause = claim.clause(deadline)
    span, name = min(amounts, key=lambda a: (not clause[0] <= a[0][0] < clause[1], abs(a[0][0] - deadline[0])))
    written = claim.text[span[0] : span[1]]
    if name == "percent" and (number := _NUMBER.search(claim.words(span))):
        return written, float(number[0].replace(",", "."))
    return written, {"neutral": 100.0, "neutral_weak": 100.0, "half": 50.0}.get(name)


def _scopes(wordings: Sequence[Wording]) -> tuple[int, ...]:
    named = " ".join(wording.words(span) for wording in wordings for span in wording.find("scopes"))
    return (1, 2, 3) if _SCOPE_RANGE.search(named) else tuple(scope for scope in (1, 2, 3) if str(scope) in named)
