"""A document's ESG figures."""

from msgspec import Struct


class Scorecard(Struct, frozen=True):
    pass
