"""Folders as each released format wrote them. They are never made anew: every later release must open them whole."""

import shutil
from pathlib import Path

import opinery
from opinery.io.domain import read_domain

STORED = Path(__file__).parents[1] / "stored"


def test_a_run_of_format_1(tmp_path):
    run = shutil.copytree(STORED / "run-format-1", tmp_path / "run")
    before = opinery.Results(run)
    reviews, opinions = before.reviews, before.opinions.drop_columns("feature")
    after = opinery.Miner().report(run)
    assert (after.reviews, after.opinions.drop_columns("feature")) == (reviews, opinions)
    assert reviews.num_rows == 6 < opinions.num_rows


def test_a_domain_of_format_1():
    domain = read_domain(STORED / "domain-format-1")
    assert domain.taxonomy == opinery.Results(STORED / "run-format-1").taxonomy
    assert len(domain.scales) == len((STORED / "domain-format-1/scales.csv").read_bytes().splitlines()) - 1 > 0
