"""A guess at a brand's trade, from what its pages talk about."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cache
from importlib.resources import files

import msgspec
import numpy as np
from msgspec import Struct

from greenlens.infer.heads import Floats
from greenlens.infer.model import Model
from greenlens.records.report import Sentence
from greenlens.records.site import Trade

_NEAR = 0.38  # below this cosine, the nearest example is mostly chance
_ESG_WEIGHT = 0.25  # every trade writes of energy, transport and food when it writes of its footprint
_ENOUGH = 0.02  # so that one faint likeness names no trade


class Vote(Struct, frozen=True):
    text: str
    trade: Trade
    weight: float


class _Description(Struct, frozen=True):
    name: str
    examples: tuple[str, ...]


class _Trades(Struct, frozen=True):
    common: tuple[str, ...]
    trades: dict[Trade, _Description]


_FILE = msgspec.toml.decode(files(__package__).joinpath("trades.toml").read_bytes(), type=_Trades)
_EXAMPLES = [(trade, example) for trade, each in _FILE.trades.items() for example in each.examples]
TRADES = {trade: each.name for trade, each in _FILE.trades.items()}


@cache
def _vectors(model: Model) -> tuple[Floats, Floats]:
    return model.embed([example for _, example in _EXAMPLES]), model.embed(_FILE.common)


def votes(sentences: Sequence[Sentence], embeddings: Floats, model: Model) -> list[Vote]:
    """A sentence weighs as much as it is nearer to a trade than to what every site says."""
    examples, common = _vectors(model)
    cosines = embeddings @ examples.T
    leads = cosines.max(axis=1) - np.maximum((embeddings @ common.T).max(axis=1), _NEAR)
    return [
        Vote(sentence.text, _EXAMPLES[nearest][0], lead * (_ESG_WEIGHT if sentence.labels.esg_type else 1))
        for sentence, nearest, lead in zip(sentences, cosines.argmax(axis=1).tolist(), leads.tolist(), strict=True)
        if lead > 0
    ]


def elect(ballots: Iterable[Vote]) -> Trade:
    """The trade with most weight. A sentence that stands on every page votes once."""
    totals: dict[Trade, float] = defaultdict(float, {"other": _ENOUGH})
    for vote in {vote.text: vote for vote in ballots}.values():
        totals[vote.trade] += vote.weight
    return max(totals, key=totals.__getitem__)
