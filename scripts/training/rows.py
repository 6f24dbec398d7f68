"""The `rows` step: gather every set into one file of training rows."""

import random
import re
from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path

from training.files import Record, TrainingError, key_of, read_records, write_records
from training.general import general_text
from training.heads import LANGUAGES
from training.labels import TAGS, WEAK, Labels, none_of
from training.sources import COMMERCIAL, GENERAL, LABELLED, PAGES, POOL, WEB, Source

DEV_SHARE = 0.1
# Web lines with none of these stems are taken as weak examples of text on which every tag stays empty.
TOPICAL = re.compile(
    r"""\beco|sustain|green|recycl|organic|carbon|climat|planet|environ|natur|bio|compost|plasti|renew|veg|emis|co2|co₂
    |energ|water|waste|solar|wind|electr|elektr|pollut|forest|esg|csr|sdg|employ|worker|staff|divers|communit|health
    |safety|govern|board|ethic|complian|rights|suppl|educat|pover|women|gender|risk|repair|second|rent|donat|social
    |nachhalt|umwelt|klima|öko|øko|eko|mitarbeit|wasser|abfall|strom|durab|éco|énerg|déchet|salari|sosten|recicl|ricicl
    |ambient|emplead|residu|duurza|milieu|medewerk|afval|bærekr|bæredygt|milj|hållbar|återv|medarbe|ansatt|utsl|affald
    |[環环省炭碳源廃废員员]|エコ|サステナ|リサイクル|エネ|绿色|持続|持续|社会|安全|治理""",
    re.IGNORECASE | re.VERBOSE,
)
PAGE_VARIANTS = 3  # of each unlabelled line of a page that has one
QUIET_SHARE = 0.4  # of the lines with none: more would only lengthen the teachers' training
# Company procedure with no sign of trouble is taken as a weak example of text that holds no risk.
PROCEDURE = re.compile(
    r"""general\ meeting|\bagm\b|\bprox(y|ies)\b|voting\ right|share\ capital|articles\ of\ (association|incorp)
    |supervisory\ board|treasury\ shares|(audit|nomination|remuneration)\ committee|subscription\ right|dividend
    |hauptversammlung|aufsichtsrat|assemblée\ générale|junta\ general|årsstämma|generalforsamling""",
    re.IGNORECASE | re.VERBOSE,
)
TROUBLE = re.compile(
    r"risk|risik|risqu|climat|klima|sustain|nachhalt|esg|environ|fraud|breach|fail|conflict|criti|against|court|lawsuit"
    r"|independen|divers|women|gender|ethic|complian|control|corrupt|launder|investigat|covid",
    re.IGNORECASE,
)


@dataclass(frozen=True, slots=True)
class Row:
    text: str
    lang: str
    source: str
    split: str = "pool"  # or train or dev
    labels: Labels = field(default_factory=dict)
    repeat: float = 1
    variants: int = 0
    overrules: bool = False  # where it has a firm label, the teachers are not heard
    asked: str = ""  # the English of a translation, or the text less its company's name: teachers are asked this
    twin: str = ""  # the same text with another company's name, which must get the same answer
    is_copy: bool = False  # made from other rows

    @property
    def question(self) -> str:
        return self.asked or self.text

    @property
    def has_claim_label(self) -> bool:
        return self.labels.get("claim", (0, 0))[1] >= 1


_DEFAULTS = asdict(Row("", "", ""))


def load_rows(path: Path) -> list[Row]:
    if not path.exists():
        raise TrainingError(f"{path} is missing: run the rows step first")
    return [Row(**record) for record in read_records(path)]


def save_rows(path: Path, rows: Sequence[Row]) -> None:
    write_records(path, map(_record, rows))


def _record(row: Row) -> Record:
    """Most of a million rows have little but their text, so defaults are left out."""
    return {name: value for name, default in _DEFAULTS.items() if (value := getattr(row, name)) != default}


def gather(folders: Sequence[Path], *, commercial: bool, seed: int, nltk: Path | None = None) -> list[Row]:
    """Read each set from the first of `folders` that has it. No dev text is left among the other rows."""
    pool = [row for name, licence in POOL.items() for row in _pool(_find(name, licence, folders, commercial), name)]
    pool += [Row(r["text"], r["lang"], GENERAL) for r in general_text(nltk, TOPICAL)] if nltk else []
    by_key = {key_of(row.text): row for row in pool}
    rows = [
        row
        for source in LABELLED
        if (path := _find(source.path, source.licence, folders, commercial))
        for row in _labelled(source, path, by_key)
    ]
    if not rows:
        raise TrainingError(f"no labelled set was found in {' or '.join(map(str, folders))}")
    held_out = {row.text for row in rows if row.split == "dev"}
    labelled = {row.text for row in rows}
    rng = random.Random(seed)
    rows += [_quiet(row, rng) for row in by_key.values() if row.text not in labelled]
    return [row for row in rows if row.split == "dev" or held_out.isdisjoint((row.text, row.asked))]


def focused(rows: Sequence[Row], sets: Sequence[str], share: float, seed: int) -> list[Row]:
    """The dev rows, all of `sets`, and a `share` of the rest, which hold a model to what it already knows."""
    if unknown := set(sets) - {row.source for row in rows}:
        raise TrainingError(f"there is no set named {', '.join(sorted(unknown))}")
    rng = random.Random(seed)
    kept = [row for row in rows if row.split == "dev" or row.source in sets]
    others = (row for row in rows if row.split != "dev" and row.source not in sets)
    return kept + [replace(row, overrules=False) for row in others if rng.random() < share]


def _find(name: str, licence: str, folders: Sequence[Path], commercial: bool) -> Path | None:
    if commercial and licence not in COMMERCIAL:
        print(f"left out (licence: {licence}): {name}")
        return None
    path = next((folder / name for folder in folders if (folder / name).exists()), None)
    if path is None:
        print(f"not found: {name}")
    return path


def _pool(path: Path | None, name: str) -> list[Row]:
    records = read_records(path) if path else []
    return [Row(r["text"], r["lang"], name, asked=r.get("en", "")) for r in records if r["lang"] in LANGUAGES]


def _quiet(row: Row, rng: random.Random) -> Row:
    if PROCEDURE.search(row.text) and not TROUBLE.search(row.text):
        return replace(row, split="train", labels=none_of("risks", "criteria", "sdg", "claim", weight=3 * WEAK))
    if row.source in PAGES and TOPICAL.search(row.text):
        return replace(row, variants=PAGE_VARIANTS)
    if row.source != WEB or rng.random() > QUIET_SHARE:
        return row
    return replace(row, split="train", labels=none_of(*TAGS, "claim", "kinds", weight=3 * WEAK))


def _splits(path: Path) -> Iterator[tuple[str, Record]]:
    if path.is_dir():
        for split in ("train", "dev"):
            yield from ((split, record) for record in read_records(path / f"{split}.jsonl"))
        return
    for record in read_records(path):
        key = record.get("key") or key_of(record["text"])
        yield record.get("split", "dev" if int(key, 16) % 100 < 100 * DEV_SHARE else "train"), record


def _labelled(source: Source, path: Path, by_key: dict[str, Row]) -> Iterator[Row]:
    overrules = source.overrules_teachers
    for split, record in _splits(path):
        if pooled := by_key.get(record.get("key", "")):
            record |= {"text": pooled.text, "lang": pooled.lang}
        if record.get("lang") not in LANGUAGES:
            continue
        labels = source.label(record)
        if split == "train" and labels:
            labels = none_of(*source.implies_no) | labels
        row = Row(record["text"], record["lang"], source.path, split, labels, source.repeat, source.variants, overrules)
        if split == "train" and not labels:
            yield replace(row, split="pool", repeat=1)
        elif labels:
            yield row
        if split == "train" and labels and (english := record.get("text_en")):
            yield replace(row, text=english, lang="en")
