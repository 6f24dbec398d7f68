"""How the terms of two pledges on one subject differ: how much, by when, and for which emissions."""

import re

from greenlens.folding import fold
from greenlens.records.claims import Pledge
from greenlens.records.history import PledgeStatus

_THOUSANDS = re.compile(r"(?<=\d)[.,\s](?=\d{3}(?!\d))")
_NUMBER = re.compile(r"\d+(?:[.,]\d+)?")


def _size(pledge: Pledge) -> tuple[float | None, str]:
    """The amount as a number and its unit."""
    if pledge.percent is not None:
        return pledge.percent, "%"
    amount = _THOUSANDS.sub("", pledge.amount or "")
    number = _NUMBER.search(amount)
    return float(number[0].replace(",", ".")) if number else None, fold(_NUMBER.sub("", amount))


def _other_emissions(first: Pledge, second: Pledge) -> bool:
    return bool(first.scopes and second.scopes) and set(first.scopes).isdisjoint(second.scopes)


def terms(pledge: Pledge) -> tuple[float | None, int | None]:
    return _size(pledge)[0], pledge.year


def same_terms(first: Pledge, second: Pledge) -> bool:
    same_scopes = first.scopes == second.scopes or not (first.scopes and second.scopes)
    return terms(first) == terms(second) and same_scopes


def shift(before: Pledge, after: Pledge) -> tuple[PledgeStatus, str] | None:
    """What the change amounts to, and the change in words. None if the two cannot be one pledge."""
    (old, old_unit), (new, new_unit) = _size(before), _size(after)
    known = old is not None and new is not None
    more = (new or 0) - (old or 0) if known else 0
    later = after.year - before.year if after.year and before.year else 0
    is_step = more * later > 0  # less by sooner, or more by later, is another step on the same path
    if _other_emissions(before, after) or is_step or (more and old_unit != new_unit):
        return None

    uncovered = sorted(set(before.scopes) - set(after.scopes)) if after.scopes else []
    losses = [
        *(["It no longer gives an amount."] if old is not None and new is None else []),
        *(["It no longer gives a date."] if before.year and not after.year else []),
        *(f"It no longer covers Scope {scope}." for scope in uncovered),
    ]
    rebased = before.base_year and after.base_year and before.base_year != after.base_year
    moves = [
        *([f"The amount went from {before.amount} to {after.amount}."] if more else []),
        *([f"The date moved from {before.year} to {after.year}."] if later else []),
        *([f"The base year moved from {before.base_year} to {after.base_year}."] if rebased else []),
    ]
    reason = " ".join(moves + losses)
    if more < 0 or losses:
        return "weakened", reason
    return "postponed" if later > 0 else "kept", reason
