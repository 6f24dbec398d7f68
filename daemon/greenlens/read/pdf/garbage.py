"""Tells text from the noise that a font without a Unicode map gives, and mends what can be mended."""

import re

from greenlens.read.pdf.runs import Run
from greenlens.read.pdf.writing import CJK

# Of the letters of the covered languages a third or more are vowels. A shifted alphabet has about a sixth.
MIN_VOWELS = 0.22
MIN_LETTERS = 120
MAX_NOISE = 0.2

_NOISE = "\x00\x01\x03-\x1f\x7f-\x9f\ue000-\uf8ff\ufffd\ufffe"
_ANY_NOISE = re.compile(f"[{_NOISE}]")
_NEEDS_MENDING = re.compile(f"[{_NOISE}\x02\xad\ud800-\udfff{CJK}]|  ")
_LOST_LIGATURE = re.compile(f"(?<=[a-z])[{_NOISE}\x02](?=[a-z])|(?<![^ ])[\x00\x01\x03-\x1f\ufffd](?=[a-z]{{2}})")
# A ligature without a code is known by the letters around it. Any other is taken for "fi", by far the commonest.
_LIGATURES = (
    ("ffi", re.compile(r"(?:\b(?:in|co)?e|\bo|su|tra|\bdi|\ba)_(?:c|li)")),
    ("ff", re.compile(r"(?:\b[aeo]|di|su|bu|co|sta|tari)_(?:e[cre]|or[dt]|s|air|ed|sh)|_i[cn]")),
    ("fl", re.compile(r"_(?:[aouy]|e[ex]|igh)|(?:re)_ec|con_ic")),
)
_SYMBOL_FONT = re.compile("dings|dingbats", re.IGNORECASE)
_SPACED_CJK = re.compile(f"(?<=[{CJK}]) +(?=[{CJK}])")
_CONSONANTS = b"bcdfghjklmnpqrstvwxzBCDFGHJKLMNPQRSTVWXZ"
_VOWELS = b"aeiouyAEIOUY"
_PLAIN_WORD = re.compile(r"\b[A-Z]?[a-z]{2,}\b|\b[A-Z]{3,}\b|\d[\d.,]*")


def sift(runs: list[Run], unmapped: set[int]) -> tuple[list[Run], int]:
    """The runs that hold real text, mended, and how many characters were noise. Each font is judged as a whole."""
    by_font: dict[tuple[str, bool], list[str]] = {}
    symbolic = set(filter(_SYMBOL_FONT.search, {run.font for run in runs}))
    for run in runs:
        if run.font in symbolic and run.text[1:2] in ("", " "):  # its code is some letter, but it draws a bullet
            run.text, run.font = "•" + run.text[1:], run.last_font
        by_font.setdefault((run.font, run.drawn in unmapped), []).append(run.text)
    noisy = {key: texts for key, texts in by_font.items() if _is_noise(texts, unmapped=key[1])}
    kept = [run for run in runs if (run.font, run.drawn in unmapped) not in noisy] if noisy else runs
    for run in kept:
        if not (run.text.isascii() and run.text.isprintable()) or "  " in run.text:
            run.text = _mend(run.text)
    return [run for run in kept if run.text], sum(len(text) for texts in noisy.values() for text in texts)


def _is_noise(texts: list[str], *, unmapped: bool) -> bool:
    # One odd glyph alone is a bullet or an icon. Form fields and leaders repeat one.
    text = " ".join([text for text in texts if len(text) > 2 and len(set(text[:12])) > 2])
    if not text:
        return False
    if not text.isprintable() and len(_ANY_NOISE.findall(text)) > MAX_NOISE * len(text):
        return True
    letters = text.encode("ascii", "ignore")
    vowels = len(letters) - len(letters.translate(None, _VOWELS))
    consonants = len(letters) - len(letters.translate(None, _CONSONANTS))
    few_vowels = vowels < MIN_VOWELS * (vowels + consonants)
    if unmapped:  # PDFium falls back on the glyph's number, which is right only if the font happens to follow ASCII
        return (few_vowels and consonants > 8) or sum(map(len, _PLAIN_WORD.findall(text))) < 0.5 * len(text)
    return few_vowels and consonants > max(MIN_LETTERS, 0.5 * len(text))


def _mend(text: str) -> str:
    if not _NEEDS_MENDING.search(text):
        return text
    text = text.encode("utf-16", "surrogatepass").decode("utf-16", "ignore")
    text = _LOST_LIGATURE.sub(_guess_ligature, text)
    # A soft hyphen within a line would not have been drawn, so this one stands for a true hyphen.
    text = text[:-1].replace("\xad", "-").replace("\x02", "-") + text[-1:]
    bullet = "•" if _ANY_NOISE.match(text) else ""
    return _SPACED_CJK.sub("", " ".join((bullet + _ANY_NOISE.sub("", text)).split()))


def _guess_ligature(lost: re.Match[str]) -> str:
    around = f"{lost.string[max(lost.start() - 5, 0) : lost.start()]}_{lost.string[lost.end() : lost.end() + 3]}"
    return next((letters for letters, context in _LIGATURES if context.search(around.lower())), "fi")
