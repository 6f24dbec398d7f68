"""Find a company's name in a sentence, or a place for one, so that training can swap it."""

import random
import re
from collections import Counter
from collections.abc import Iterable

from training.files import OWN_DATA

SLOT = "\ue000"  # a private-use character, which no real text holds
NEUTRAL = "Corvane"  # invented, so teachers know nothing about it
COMPANIES = (OWN_DATA / "companies.txt").read_text(encoding="utf-8").splitlines()

_WORD = r"[A-ZÄÖÜ][\w&-]+"
_FORMS = ["Inc", "Ltd", "plc", "Group", "AG", "GmbH", "Oyj", "Corp", "Corporation", "Holdings", "AB", "ASA", "SA", "SE"]
_SOUNDS = """Green Eco Terra Petro Sun Bio Blue North Pure Iron Wood Stone Field Wind Ocean Earth Black White Star River
    Forest Clear Bright Volt Gold Oak Falcon Sky Harbour Nature""".split()  # noqa: SIM905
_TRADES = """Energy Foods Motors Bank Industries Resources Brands Systems Oil Gas Coal Mining Steel Cement Solar Wind
    Power Renewables Air Airlines Shipping Chemicals Pharma Toys Fashion Water Organics Insurance
    Electric Petroleum Recycling Plastics""".split()  # noqa: SIM905
_KNOWN = "|".join(map(re.escape, sorted(COMPANIES, key=len, reverse=True)))
_NAMED = re.compile(
    rf"\[ORG\]|(?<![A-Za-z])(?:{_KNOWN})(?![A-Za-z])|\b(?!The\b)(?:{_WORD} ){{1,2}}(?:{'|'.join(_FORMS)})\b"
)
_SUBJECT = re.compile(
    r"(?:^|(?<=\bAt )|(?<=, ))([A-Z][A-Za-z]{2,})(?=['’]s\b|, we\b| (?:is|has|will|was|said|\w+ed)\b)"
)
_VERBS = "aim|use|make|plan|offer|work|want|support|continue|believe|invest|source|operate"
# Where a business speaks of itself, a name can stand in, in the form that keeps the sentence grammatical.
_SPEAKERS = [
    (re.compile(pattern), replacement)
    for pattern, replacement in [
        (r"\b[Tt]he (?:[Cc]ompany|Group|Bank|brand|firm|retailer)\b", SLOT),
        (r"\b[Ww]e(?: are|['’]re)\b", f"{SLOT} is"),
        (r"\b[Ww]e(?: have|['’]ve)\b", f"{SLOT} has"),
        (r"\b[Ww]e(?= (?:will|can|may|\w+[^e]ed)\b)", SLOT),
        (rf"\b[Ww]e ({_VERBS})\b", rf"{SLOT} \1s"),
        (r"^Our\b", f"{SLOT}'s"),
        (
            r"\b(?:[Dd]as Unternehmen|[Dd]er Konzern"
            r"|[Ll]e [Gg]roupe|[Ll]['’]entreprise|[Ll]a empresa|[Ll]['’]azienda)\b",
            SLOT,
        ),
        (
            r"\b(?:[Hh]et bedrijf|[Ss]elskapet|[Ss]elskabet|[Ff]öretaget|[Bb]olaget)\b"
            r"|当社グループ|当社|本公司|我们|^公司",
            SLOT,
        ),
        (r"^Vi\b", SLOT),
    ]
]


def common_words(texts: Iterable[str]) -> set[str]:
    """Words that are also written in lower case, and so are no names."""
    counts = Counter(word for text in texts for word in re.findall(r"\b[a-z]{3,}\b", text))
    return {word for word, count in counts.items() if count > 1}


def without_name(text: str, lang: str, common: set[str]) -> str | None:
    """The text with SLOT for each mention of the first company that it names."""
    name = found[0] if (found := _NAMED.search(text)) else None
    if name is None and lang == "en":
        name = next((word for word in _SUBJECT.findall(text) if word.lower() not in common), None)
    return text.replace(name, SLOT) if name else None


def without_speaker(text: str) -> str | None:
    """The text with SLOT where it said "we" or "the company"."""
    for pattern, replacement in _SPEAKERS:
        if pattern.search(text):
            return pattern.sub(replacement, text, count=1)
    return None


def any_name(rng: random.Random) -> str:
    """A real name, a made-up one, or a blend that sounds green or dirty: none of them may sway a label."""
    if rng.random() < 0.4:
        return rng.choice(COMPANIES)
    syllables = [
        rng.choice("bcdfghklmnprstvwz") + rng.choice("aeiou") + rng.choice(["", "", "n", "r", "l", "x"]) for _ in "123"
    ]
    stem = "".join(syllables[: rng.randint(2, 3)]).capitalize()
    sound, trade = rng.choice(_SOUNDS), rng.choice(_TRADES)
    return rng.choice(
        [
            stem,
            stem[:3].upper(),
            sound + rng.choice([syllables[0], rng.choice(_SOUNDS).lower(), trade]),
            sound + trade[rng.randint(0, len(trade) // 2) :].lower(),
            stem[:4] + trade[rng.randint(0, len(trade) // 2) :].lower(),
            f"{stem} {rng.choice(_FORMS)}",
            f"{rng.choice([stem, sound + syllables[0], rng.choice(COMPANIES).split()[0]])} {trade}",
            f"{stem} & {rng.choice(COMPANIES).split()[0]}",
        ]
    )
