from contextlib import closing

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from greenlens.errors import GreenlensError
from greenlens.infer.cache import Cache
from greenlens.infer.encoder import Encoder
from greenlens.infer.model import Model
from greenlens.records.report import fingerprint

CLAIM = "All our bottles are made from 100% recycled plastic."
OTHERS = ["The shop opens at nine.", "营业时间是九点。", "A long sentence about nothing at all, " * 9, "", "</s>"]


def test_a_sentence_scores_the_same_alone_and_in_company(model):
    alone = model.run([CLAIM])[0]
    assert np.array_equal(alone, model.run([*OTHERS, CLAIM, "word " * 900])[len(OTHERS)])


def test_a_claim_at_the_end_of_a_long_text_is_read(model):
    filler = "The committee met on Tuesday and went through the minutes of the last meeting. " * 30
    claims = f"{CLAIM} We have cut our carbon emissions by 40% since 2019, and every factory runs on wind power."
    without, with_claim = model.read([filler, filler + claims])
    assert (without.labels.claim, with_claim.labels.claim) == (False, True)
    assert np.linalg.norm(with_claim.embedding.astype(float)) == pytest.approx(1, abs=0.01)


@given(st.integers(0, 3000))
def test_windows_cover_every_token_and_fit_the_model(model, length):
    windows = model._windows(list(range(10, 10 + length)))
    assert {token for window in windows for token in window[1:-1]} == set(range(10, 10 + length))
    assert max(map(len, windows)) <= 192


def test_a_sentence_seen_before_comes_from_the_cache_unchanged(model, home):
    with Cache(home) as cache:
        fresh, again = (Encoder(model, cache).read([CLAIM])[0] for _ in range(2))
        assert (fresh.labels, fresh.confidence) == (again.labels, again.confidence)
        # Plant the claim's outputs under another sentence: only the cache can now call that one a claim.
        cache.put({fingerprint(OTHERS[0]): model.run([CLAIM]).tobytes()}, model.version)
        assert Encoder(model, cache).read([OTHERS[0]])[0].labels.claim
        assert not cache.get([fingerprint(CLAIM)], "another model")
    assert b"bottles" not in (home / "cache.db").read_bytes()


def test_the_cache_drops_its_oldest_rows(home):
    with Cache(home, most_rows=3) as cache:
        keys = [bytes([n]) for n in range(5)]
        for key in keys:
            cache.put({key: b"value"}, "m")
        assert sorted(cache.get(keys, "m")) == keys[2:]


def test_a_damaged_cache_is_replaced(model, home):
    (home / "cache.db").write_bytes(b"not a database" * 100)
    with closing(Cache(home)) as cache:
        assert Encoder(model, cache).read([CLAIM])[0].labels.claim
        assert cache.get([fingerprint(CLAIM)], model.version)


def test_a_folder_without_a_model_is_named(tmp_path):
    with pytest.raises(GreenlensError, match="does not hold a usable model"):
        Model(tmp_path)
