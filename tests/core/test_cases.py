import json
from pathlib import Path

import pytest

import greenlens

CASES = [json.loads(line) for line in (Path(__file__).parent.parent / "cases.jsonl").read_bytes().splitlines()]


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["id"])
def test_case_from_a_file(case, tmp_path):
    path = tmp_path / f"case{case['suffix']}"
    path.write_bytes(case["content"].encode(case["encoding"]))
    claims = [claim.text for claim in greenlens.analyse(path).claims]
    assert set(case["claims"]) <= set(claims)
    assert not [claim for claim in claims for words in case["absent"] if words in claim]
