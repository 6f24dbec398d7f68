import json
import random
from collections import Counter
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from training import names
from training.augment import augment, in_real_company, with_twins
from training.checks import UNSEEN_NAMES
from training.files import OWN_DATA, TrainingError, key_of, read_records
from training.general import CORPORA
from training.heads import PLACES
from training.labels import claim, our_own
from training.rows import Row, focused, gather, load_rows, save_rows
from training.sources import EVERYDAY, LABELLED


@pytest.fixture
def data(tmp_path):
    def row(text, **fields):
        return {"text": text, "lang": "en", **fields}

    files = {
        "labelled/claim/train.jsonl": [row("We recycle.", label=True), row("Held out.", label=False)],
        "labelled/claim/dev.jsonl": [row("Held out.", label=False)],
        "labelled/net-zero/train.jsonl": [row("Net zero by 2040.", label="net-zero")],
        "labelled/net-zero/dev.jsonl": [],
        "pool/web.jsonl": [row("Held out."), row("A green lamp.")],
        "labels/web-claims.jsonl": [
            {"key": key_of("A green lamp."), "split": "train", "claim": False},
            {"key": key_of("Not in this pool."), "split": "train", "claim": True},
        ],
    }
    for name, records in files.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text("\n".join(map(json.dumps, records)), encoding="utf-8")
    return tmp_path


def test_keyed_labels_find_their_text_and_dev_text_is_never_trained_on(data):
    rows = gather([data], commercial=False, seed=0)
    assert {(row.text, row.split) for row in rows} == {
        ("We recycle.", "train"),
        ("Net zero by 2040.", "train"),
        ("A green lamp.", "train"),
        ("Held out.", "dev"),
    }


def test_the_commercial_flag_keeps_only_sets_that_allow_it(data):
    assert {row.source for row in gather([data], commercial=True, seed=0)} == {"labelled/net-zero"}


def test_general_text_is_tidied_and_cut_into_sentences(data):
    for corpus in CORPORA:
        path = data / "nltk/corpora" / corpus.files.replace("*", "one")
        path.parent.mkdir(parents=True, exist_ok=True)
        path.touch()
    (data / "nltk/corpora/europarl_raw/french/one").write_text("L ' eau ( potable ) est rare , dit-on .", "utf-8")
    (data / "nltk/corpora/reuters/training/one").write_text(
        "Acme &lt;AC> said it sold\n  its mill. Its shares fell by a tenth."
    )
    rows = gather([data], commercial=False, seed=0, nltk=data / "nltk")
    assert {(row.text, row.lang) for row in rows if row.source == "nltk"} == {
        ("L'eau (potable) est rare, dit-on.", "fr"),
        ("Acme said it sold its mill.", "en"),
        ("Its shares fell by a tenth.", "en"),
    }


def test_a_missing_general_corpus_is_named(data):
    with pytest.raises(TrainingError, match="no corpora/abc/science"):
        gather([data], commercial=False, seed=0, nltk=data)


def test_a_focus_keeps_its_set_and_dev_whole_and_a_share_of_the_rest():
    rows = [
        Row(f"Line {i}.", "en", source, split, overrules=True)
        for source, split in [("new", "train"), ("old", "train"), ("old", "dev")]
        for i in range(200)
    ]
    kept = Counter((row.source, row.split, row.overrules) for row in focused(rows, ["new"], 0.25, seed=0))
    assert 30 < kept.pop(("old", "train", False)) < 70
    assert kept == {("new", "train", True): 200, ("old", "dev", True): 200}
    with pytest.raises(TrainingError, match="no set named nwe"):
        focused(rows, ["nwe"], 0.25, seed=0)


def test_saved_rows_load_as_they_were(data):
    rows = augment(gather([data], commercial=False, seed=0), seed=0)
    save_rows(data / "rows.jsonl", rows)
    loaded = load_rows(data / "rows.jsonl")
    assert [replace(row, labels={k: tuple(v) for k, v in row.labels.items()}) for row in loaded] == rows


def test_a_folder_without_sets_is_refused(tmp_path):
    with pytest.raises(TrainingError, match="no labelled set"):
        gather([tmp_path], commercial=False, seed=0)


def test_the_same_seed_gives_the_same_rows(data):
    first, second = (augment(gather([data], commercial=False, seed=3), seed=3) for _ in range(2))
    assert first == second


@pytest.mark.parametrize("path", sorted(OWN_DATA.glob("*/*.jsonl")), ids=lambda path: path.stem)
def test_our_own_sets_are_in_the_table_and_use_known_labels(path):
    assert path.relative_to(OWN_DATA).as_posix() in {EVERYDAY, *(source.path for source in LABELLED)}
    assert {place for record in read_records(path) for place in our_own(record)} <= PLACES.keys()


@given(st.sampled_from(names.COMPANIES), st.integers())
def test_a_twin_differs_in_the_name_alone_and_teachers_see_neither_name(company, seed):
    row = Row(f"In 2021 {company} planted trees.", "en", "toy", "train")
    for copy in with_twins([row], random.Random(seed)):
        assert copy.question == f"In 2021 {names.NEUTRAL} planted trees."
        assert copy.twin.startswith("In 2021 ")
        assert copy.twin.endswith(" planted trees.")


@given(st.integers())
def test_a_real_line_joined_to_a_short_row_takes_that_rows_label(seed):
    rows = [
        Row(text, lang, source, "train", claim(is_claim), overrules=True)
        for text, lang, source, is_claim in [
            *((f"Order {number} has shipped.", "en", "labels/web-claims.jsonl", False) for number in range(40)),
            ("Our tins are recycled.", "en", "written/shops-en.jsonl", True),
            ("Unsere Dosen sind recycelt.", "de", "written/shops-other.jsonl", True),
        ]
    ]
    joined = list(in_real_company(rows, random.Random(seed)))
    assert {row.labels["claim"][0] for row in joined} == {0, 1}
    for row in joined:
        assert "has shipped" in row.text
        assert "Dosen" not in row.text
        assert row.labels == claim("recycled" in row.text)


def test_names_are_checked_with_names_that_training_never_swapped_in():
    assert set(UNSEEN_NAMES).isdisjoint(names.COMPANIES)
