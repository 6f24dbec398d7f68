"""What the model says about a sentence."""

from msgspec import Struct


class Labels(Struct, frozen=True):
    """Each head's decision. The defaults stand for a sentence that the model did not read."""

    claim: bool = False
    esg_type: tuple[str, ...] = ()
    sentiment: str = "neutral"
    impact: str = "neutral"
    shade: str = "none"
    sdg: tuple[int, ...] = ()
    specificity: bool = False
    commitment: bool = False
    risks: tuple[str, ...] = ()
    criteria: tuple[str, ...] = ()
    kinds: tuple[str, ...] = ()
    target: str = "none"
    substantiation: str = "none"
