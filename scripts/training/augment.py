"""Copies of rows that teach what the sets do not: names do not matter, and a sentence can hold several things."""

import random
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace

from training import names
from training.labels import claim, none_of
from training.rows import Row

_JOINERS = {"en": " and ", "de": " und ", "fr": " et ", "es": " y ", "it": " e ", "nl": " en ", "no": " og "}
_JOINERS |= {"sv": " och ", "da": " og ", "ja": "、", "zh": "，"}
_SENTENCE_END = re.compile(r"(?<=[.!?])\s+(?=[A-ZÄÖÜÉ])|(?<=。)")
_COPY = ("written/consumer", "written/pages", "written/shops")
_REAL = ("labels/web-claims", "labels/prose-claims", "labels/general-claims")
_BREAKS = (" – ", " | ", " ", ". ", "; ")
SHORT = 160  # characters: two such rows still make a believable sentence


def augment(rows: Sequence[Row], *, seed: int) -> list[Row]:
    rng = random.Random(seed)
    dev = [row for row in rows if row.split == "dev"]
    rest = [row for row in rows if row.split != "dev"]
    copies = [*_joined_claims(rest, rng), *_joined_others(rest, rng), *_parts(rest, rng), *file_names(rest, rng)]
    copies += in_real_company(rest, rng)
    rest += [replace(row, is_copy=True) for row in copies]
    return dev + with_twins(rest, rng)


def with_twins(rows: Sequence[Row], rng: random.Random) -> list[Row]:
    """Pair each row that names a company with a renamed twin, and give names to rows that only say "we"."""
    common = names.common_words(row.text for row in rows)
    result = []
    for row in rows:
        if frame := names.without_name(row.text, row.lang, common):
            asked = row.asked or frame.replace(names.SLOT, names.NEUTRAL)
            result.append(replace(row, asked=asked, twin=_renamed(frame, rng)))
        else:
            result.append(row)
            frame, asked = names.without_speaker(row.text), row.question
        if frame and (row.split == "train" or rng.random() < 0.15):
            text, twin = _renamed(frame, rng), _renamed(frame, rng)
            result.append(replace(row, text=text, twin=twin, asked=asked, repeat=min(row.repeat, 1), variants=0))
    return result


def _renamed(frame: str, rng: random.Random) -> str:
    return frame.replace(names.SLOT, names.any_name(rng))


def _join(first: Row, second: Row, rng: random.Random) -> str:
    if rng.random() < 0.4:
        return f"{first.text.rstrip('.。')}. {second.text}"
    return (
        first.text.rstrip(".。!") + rng.choice([_JOINERS[first.lang], ", "]) + second.text[0].lower() + second.text[1:]
    )


def _is_claim(row: Row) -> bool:
    return row.labels.get("claim", (0, 0))[0] == 1


def _joined_claims(rows: Sequence[Row], rng: random.Random) -> Iterator[Row]:
    """Two claims in one sentence have the kinds of both, and plain shop copy neither makes nor unmakes a claim."""
    by_language = defaultdict(list)
    for row in rows:
        if len(row.text) < SHORT and "kinds" in row.labels and row.source.startswith(_COPY):
            by_language[row.lang].append(row)
    for lang, group in by_language.items():
        claims = [row for row in group if _is_claim(row)]
        for first in rng.sample(group, len(group) // 4):
            pair = [first, rng.choice(claims if _is_claim(first) and rng.random() < 0.6 else group)]
            kinds = {k: v for row in pair for k, v in row.labels.items() if k.startswith("kinds:")}
            labels = claim(any(map(_is_claim, pair))) | none_of("kinds", weight=1.0) | kinds
            rng.shuffle(pair)
            yield Row(_join(pair[0], pair[1], rng), lang, "joined", "train", labels, overrules=True)


def in_real_company(rows: Sequence[Row], rng: random.Random) -> Iterator[Row]:
    """Real lines are mostly no claims and written ones often are, so the look of a line must not decide.

    Each real line that claims nothing is joined to a short row, which alone settles the label.
    """
    short = defaultdict(list)
    for row in rows:
        if row.overrules and row.has_claim_label and len(row.text) < SHORT / 2:
            short[row.lang, _is_claim(row)].append(row)
    for row in rows:
        if row.source.startswith(_REAL) and not _is_claim(row) and len(row.text) < SHORT:
            others = short[row.lang, rng.random() < 0.5]
            if others and (other := rng.choice(others)) is not row:
                first, second = rng.sample([row.text, other.text], 2)
                text = first.rstrip(".。") + rng.choice(_BREAKS) + second
                yield Row(text, row.lang, "joined", "train", claim(_is_claim(other)), repeat=0.5, overrules=True)


def _joined_others(rows: Sequence[Row], rng: random.Random) -> Iterator[Row]:
    """Pairs from one small set, for the teachers to label."""
    groups = defaultdict(list)
    for row in rows:
        if row.variants and len(row.text) < 2 * SHORT:
            groups[row.source, row.lang].append(row)
    for group in groups.values():
        for row in group:
            for other in rng.choices(group, k=row.variants // 6):
                yield Row(_join(row, other, rng), row.lang, "joined")


def _parts(rows: Sequence[Row], rng: random.Random) -> Iterator[Row]:
    """The product reads sentences and fragments, while several sets label paragraphs."""
    seen = {row.text for row in rows}
    for row in (row for row in rows if row.variants):
        parts = _SENTENCE_END.split(row.text)
        words = row.text.split()
        for _ in range(row.variants // 6 if len(words) > 7 else 0):
            length = rng.randint(len(words) // 2, len(words) - 2)
            start = rng.randint(0, len(words) - length)
            parts.append(" ".join(words[start : start + length]))
        for part in parts:
            if len(part) > 15 and part not in seen:
                seen.add(part)
                yield Row(part, row.lang, "part")


def file_names(rows: Sequence[Row], rng: random.Random) -> Iterator[Row]:
    """The words of a claim, run together as the name of a file, claim nothing."""
    for row in rows:
        words = re.findall(r"[a-z]{4,}", row.text.lower())
        if _is_claim(row) and row.text.isascii() and 2 <= len(words) <= 5 and rng.random() < 0.25:
            ending = rng.choice(["", "", "-01", "_final", "-800x600"]) + rng.choice([".jpg", ".png", ".webp", ".pdf"])
            yield Row(
                rng.choice("-_").join(words) + ending, row.lang, "file name", "train", claim(False), overrules=True
            )
