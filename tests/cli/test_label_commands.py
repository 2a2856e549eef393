import json

import pytest

GOOD = {
    "text": "The lid is great.",
    "opinions": [{"aspect": "lid", "opinion": "great", "feature": "lid", "polarity": "positive"}],
}
ODD = {"text": "A great lid.", "opinions": [GOOD["opinions"][0] | {"polarity": "negative"}]}
BROKEN = {"text": "A fine lid.", "opinions": GOOD["opinions"]}


@pytest.fixture
def labels(tmp_path):
    def write(*lines):
        (tmp_path / "labels.jsonl").write_text("\n".join(map(json.dumps, lines)), encoding="utf-8")
        return tmp_path / "labels.jsonl"

    return write


def test_evaluate_reports_a_broken_label_and_scores_the_rest(cli, labels):
    done = cli("evaluate", labels(GOOD, BROKEN), "--json")
    found = json.loads(done.stdout)
    assert "labels.jsonl, line 2: 'great' is not in the text" in done.stderr
    assert (found["reviews"], found["recognition"]["f1"], found["errors"]) == (1, 1, [])


def test_evaluate_prints_measures_and_errors(cli, labels):
    printed = cli("evaluate", labels(GOOD, ODD)).stdout
    assert "Polarity accuracy: 0.500" in printed and "wrong polarity, review 2: A great lid." in printed


def test_only_broken_labels_fail_the_check(cli, labels):
    hinted = cli("check", labels(GOOD, ODD))
    assert hinted.returncode == 0 and "line 2, review 2: opposite polarity" in hinted.stdout
    failed = cli("check", labels(GOOD, BROKEN), "--json")
    assert failed.returncode == 1
    assert [(finding["kind"], finding["line"]) for finding in json.loads(failed.stdout)] == [("bad offsets", 2)]
