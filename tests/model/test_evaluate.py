import json

import pytest
from click.testing import CliRunner

from training.evaluate import main
from training.measures import accuracy, calibration_error, macro_f1, score, weighted_f1

PAIRS = [(["a"], ["a"]), (["a"], ["a"]), (["a"], ["b"]), (["b"], ["b"])]  # F1 is 4/5 for a and 2/3 for b


@pytest.mark.parametrize(
    ("measure", "expected"), [(macro_f1, (4 / 5 + 2 / 3) / 2), (weighted_f1, (3 * 4 / 5 + 2 / 3) / 4), (accuracy, 0.75)]
)
def test_measures_match_sums_done_by_hand(measure, expected):
    assert score(PAIRS, measure).value == pytest.approx(expected)


def test_the_interval_narrows_as_rows_are_added():
    few, many = score(PAIRS * 5, accuracy), score(PAIRS * 100, accuracy)
    assert few.low < many.low < 0.75 < many.high < few.high


def test_calibration_error_is_the_gap_between_confidence_and_outcome():
    assert calibration_error([0.75] * 4, [True, True, True, False]).value == pytest.approx(0)
    assert calibration_error([1.0, 1.0, 0.0, 0.0], [True, False, False, False]).value == pytest.approx(0.25)


def test_a_claim_that_the_page_does_not_show_counts_as_missed(tmp_path):
    shown, hidden, plain = "Our jacket is eco-friendly.", "Our boots are carbon neutral.", "It has two pockets."
    rows = [
        {"text": text, "lang": "en", "label": text != plain, "page": "shop.html"} for text in (shown, hidden, plain)
    ]
    (tmp_path / "labelled/web-claims").mkdir(parents=True)
    (tmp_path / "labelled/web-claims/test.jsonl").write_text("\n".join(map(json.dumps, rows)), encoding="utf-8")
    (tmp_path / "docs/html").mkdir(parents=True)
    (tmp_path / "docs/html/shop.html").write_text(f'<html lang="en"><p>{shown} {plain}</p></html>', encoding="utf-8")
    output = CliRunner().invoke(main, ["--data", str(tmp_path)]).output
    assert "| web-claims | F1 of claims | 3 | 100.0 " in output
    assert "| web-claims | whole pipeline, F1 of claims, all | 3 | 66.7 " in output


def test_a_folder_without_sets_gets_a_plain_message(tmp_path):
    result = CliRunner().invoke(main, ["--data", str(tmp_path)])
    assert result.exit_code == 1
    assert "has no labelled/SET/test.jsonl" in result.output
