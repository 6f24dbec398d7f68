"""Cut a base model's vocabulary to our languages, and make it blind to case and to a final full stop."""

import json
import re
from collections.abc import Sequence
from pathlib import Path

from huggingface_hub import hf_hub_download
from tokenizers import Regex, Tokenizer, normalizers

SPECIAL = 4  # <s>, <pad>, </s> and <unk> come first
# Any one letter of our scripts is kept, so that a word unseen in training can still be spelled.
_LETTER = re.compile("▁?[ -\u024f\u2000-\u20bf\u3000-\u30ff\u4e00-\u9fff]")


def base_tokenizer(base: str) -> Tokenizer:
    """The tokenizer of a model folder, or of a model on the Hugging Face hub."""
    path = Path(base, "tokenizer.json") if Path(base).is_dir() else hf_hub_download(base, "tokenizer.json")
    tokenizer = Tokenizer.from_file(str(path))
    tokenizer.no_padding()
    tokenizer.no_truncation()
    return tokenizer


def student_vocabulary(base: Tokenizer, texts: Sequence[str]) -> tuple[Tokenizer, list[int]]:
    """Return the student's tokenizer and, for each of its pieces, the base model's id."""
    pieces = json.loads(base.to_str())["model"]["vocab"]
    # "▁Umwelt" has no lower-case form, so pieces are folded, not dropped. Of two that collide, the commoner stays.
    folded: dict[str, int] = {}
    for i in sorted(range(SPECIAL, len(pieces)), key=lambda i: -pieces[i][1]):
        folded.setdefault(pieces[i][0].lower().replace("ß", "ss"), i)
    candidates = [(piece, i) for i, (piece, _) in enumerate(pieces[:SPECIAL])] + list(folded.items())
    wide = _rebuilt(base, [(piece, pieces[i][1]) for piece, i in candidates])
    used = {i for encoding in wide.encode_batch_fast(texts) for i in encoding.ids}
    kept = [(p, i) for n, (p, i) in enumerate(candidates) if n < SPECIAL or n in used or _LETTER.fullmatch(p)]
    return _rebuilt(base, [(piece, pieces[i][1]) for piece, i in kept]), [i for _, i in kept]


def _rebuilt(base: Tokenizer, pieces: list[tuple[str, float]]) -> Tokenizer:
    spec = json.loads(base.to_str())
    spec["model"]["vocab"] = pieces
    spec["added_tokens"] = []  # so that "</s>" in a page's text is text
    tokenizer = Tokenizer.from_str(json.dumps(spec))
    tokenizer.normalizer = normalizers.Sequence(
        [
            base.normalizer,
            normalizers.Lowercase(),
            normalizers.Replace("ß", "ss"),
            normalizers.Replace(Regex(r"[.。]\s*\z"), ""),
        ]
    )
    return tokenizer
