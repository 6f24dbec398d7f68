"""Text as a reader sees it."""

import re
import unicodedata

CJK = "\u3000-\u30ff\u3400-\u9fff\uf900-\ufaff\uff00-\uffef"
UNSEEN = "\u2060"  # takes the place of a character that is left out, so that offsets hold

_INVISIBLE = re.compile("[\x00-\x08\x0e-\x1b\x7f-\x9f\xad\u200b\u200e\u200f\u202a-\u202e\u2060-\u2069\ufeff]")
_LIGATURE = re.compile("[\ufb00-\ufb06]")
_SURROGATE = re.compile("[\ud800-\udfff]")
_CJK_LINE_END = re.compile(rf"(?<=[{CJK}])[ \t]{{0,80}}[\r\n\u2028]\s{{0,200}}(?=[{CJK}])")


def well_formed(text: str) -> str:
    """Replace lone surrogates, which JSON and file names can carry but UTF-8 cannot. The length stays."""
    return _SURROGATE.sub("\ufffd", text)


def normalise(text: str) -> str:
    """Collapse spaces, spell out ligatures and drop what is not drawn. NFKC would also rewrite １００％ and m²."""
    text = _INVISIBLE.sub("", text)
    if not text.isascii():
        text = _CJK_LINE_END.sub("", well_formed(text))
        text = _LIGATURE.sub(lambda found: unicodedata.normalize("NFKC", found[0]), text)
        text = unicodedata.normalize("NFC", text)
    return " ".join(text.split())
