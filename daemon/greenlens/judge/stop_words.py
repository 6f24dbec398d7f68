"""Words too common to be a key phrase or a name."""

import tomllib
from functools import cache
from pathlib import Path


@cache
def stop_words(language: str) -> frozenset[str]:
    """The language's own and the English ones, since reports in any language hold some English."""
    lists = tomllib.loads(Path(__file__).with_name("stop-words.toml").read_text(encoding="utf-8"))
    return frozenset(lists.get(language, "").split() + lists["en"].split())
