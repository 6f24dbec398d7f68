"""What the layout rules know about writing: how sentences end, and which words cannot end one."""

import re

CJK = "\u2e80-\u303f\u3040-\u30ff\u3400-\u9fff\uf900-\ufaff\uff00-\uffef\U00020000-\U0003ffff"
CLOSERS = "\"'”’»«“)]」』）】》"
SUPERSCRIPTS = "⁰¹²³⁴⁵⁶⁷⁸⁹"
# PDFium's stand-in for a hyphen that ends a line, the soft hyphen, and the true hyphens.
HYPHENS = "\x02\xad-‐‑"

_STOPS = (".", "!", "?", "…", "。", "！", "？", "．", "｡")
_CJK = re.compile(f"[{CJK}]")
_SENTENCE = re.compile(r"(?:[^\W\d_]{2}|\d{4}|[%)])[.!?](?:\s|$)|[。！？]")
_WORD = re.compile(rf"[^\W\d_]{{3}}|[{CJK}]{{2}}")
_ABBREVIATIONS = ("e.g.", "i.e.", "U.S.", " approx.", " incl.", " No.", " Dr.", " Mr.", " Ms.", " vs.", " ca.", " bzw.")
# Articles, prepositions and conjunctions of the covered languages.
_LINKING_WORDS = frozenset(
    """a an the of to in on at by for from with and or as that which is are was were be been has have our its their
    this these than into between through including such per under across within & der die das den dem des ein eine einer
    eines einem einen und oder von vom zu zum zur im am an auf aus bei mit für über durch sowie le la les un une
    du de et ou à au aux en par pour sur dans avec el los las del y con para por il lo gli di della e che het een van
    voor met op och att av för på med till som i og til af""".split()  # noqa: SIM905
)


def is_cjk(character: str) -> bool:
    return character >= "\u2e80" and _CJK.match(character) is not None


def has_word(text: str) -> bool:
    return _WORD.search(text) is not None


def has_sentence_end(text: str) -> bool:
    return _SENTENCE.search(text) is not None


def is_finished(text: str) -> bool:
    """Whether the text ends as a sentence does."""
    return text.rstrip(CLOSERS + " *").endswith(_STOPS) and not text.endswith(_ABBREVIATIONS)


def is_dangling(text: str) -> bool:
    """Whether the text stops where nothing can end: after a comma, a hyphen or a word like "the"."""
    return text.endswith((",", "，", "、", "(", "（", *HYPHENS)) or text.rpartition(" ")[2] in _LINKING_WORDS


def starts_small(text: str) -> bool:
    """Whether the text starts with a small letter, as "eco" does and "eBay" does not."""
    start = text.lstrip("(“‘\"'«„ ")[:2]
    return start[:1].islower() and not start[1:].isupper()


def word_count(text: str) -> int:
    """Roughly how many words there are, in scripts with or without spaces."""
    return text.count(" ") + 1 + (0 if text.isascii() else len(_CJK.findall(text)) // 2)
