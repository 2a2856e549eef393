import json
import shutil

import pandas as pd
import pytest

import opinery
from opinery import Miner, OpineryError
from opinery.io.folder import own
from opinery.miner import runs
from opinery.neural.engine import NeuralEngine
from opinery.neural.models import MIN_CONFIDENCE

OUTPUTS = "report.html", "opinions.parquet", "reviews.parquet", "taxonomy.yaml", "run.json", "summary.csv"
EDITED = "# mine\nname: robot\nfeatures: [suction, noise]\n"


@pytest.fixture
def reviews(write_reviews, sample_rows):
    return write_reviews(sample_rows[:60])


@pytest.fixture
def run(reviews, tmp_path):
    return opinery.mine(reviews, tmp_path / "run [1]").path


@pytest.fixture
def extracted(monkeypatch):
    """The texts that reach the engine from now on."""
    texts, extract = [], NeuralEngine.extract
    monkeypatch.setattr(NeuralEngine, "extract", lambda engine, batch: texts.extend(batch) or extract(engine, batch))
    return texts


def contents(run):
    return {name: (run / name).read_bytes() for name in OUTPUTS}


def test_every_row_is_accounted_for_and_opinions_lead_back_to_their_text():
    texts = ["Great lid.", "", "Great lid.", "Der Deckel ist leider sofort kaputt gegangen.", "😍 The hinge is awful."]
    results = opinery.mine(pd.DataFrame({"id": ["01", "02", "01", "04", "05"], "review": texts}))
    reviews = results.reviews.to_pylist()
    assert [row["review_id"] for row in reviews] == ["01", "02", "01", "04", "05"]
    assert [row["skipped"] for row in reviews] == [None, "empty", None, "language not supported", None]
    assert (results.info["counts"]["analysed"], results.info["counts"]["skipped"]) == (3, 2)
    opinions = results.opinions.to_pylist()
    assert {row["row"] for row in opinions} == {0, 2, 4}
    assert all(texts[row["row"]][row["opinion_start"] : row["opinion_end"]] == row["opinion"] for row in opinions)


@pytest.mark.parametrize("text", ["Ordered on a Tuesday.", "Der Deckel ist leider sofort kaputt gegangen."])
def test_reviews_without_opinions_still_give_a_run(text):
    results = opinery.mine(pd.DataFrame({"review": [text]}))
    assert (results.opinions.num_rows, results.reviews.num_rows) == (0, 1)
    assert results.report.exists()


def test_only_new_reviews_are_extracted_and_the_taxonomy_is_kept(run, write_reviews, sample_rows, extracted):
    taxonomy = (run / "taxonomy.yaml").read_bytes()
    results = opinery.mine(write_reviews(sample_rows[:200][::-1]), run)
    assert sorted(extracted) == sorted(row["review"] for row in sample_rows[60:200])
    assert (run / "taxonomy.yaml").read_bytes() == taxonomy
    fresh = opinery.mine(write_reviews(sample_rows[:200][::-1]), taxonomy=run / "taxonomy.yaml")
    assert results.opinions == fresh.opinions


def test_other_reviews_get_their_own_taxonomy_and_none_of_the_old_opinions(run, write_reviews):
    results = opinery.mine(write_reviews([{"review": "Great hotel, but the breakfast was awful."}]), run)
    assert results.taxonomy.root.name == "hotel"
    assert results.opinions["aspect"].to_pylist() == ["hotel", "breakfast"]


def test_a_changed_model_extracts_again(run, reviews, extracted, monkeypatch):
    monkeypatch.setattr("opinery.miner.engines.__version__", "another")
    opinery.mine(reviews, run)
    assert len(extracted) == 60
    assert len(list((run / "chunks").iterdir())) == 1


def test_a_damaged_chunk_is_extracted_again(run, reviews):
    before = contents(run)
    chunk = next(run.glob("chunks/*/*.parquet"))
    chunk.write_bytes(chunk.read_bytes()[:100])
    with pytest.raises(OpineryError, match=r"extraction in .* is missing"):
        Miner().report(run)
    opinery.mine(reviews, run)
    assert contents(run) == before


def test_report_places_an_edited_taxonomy_without_extracting_and_can_be_undone(run, extracted, tmp_path):
    before = contents(run)
    (run / "taxonomy.yaml").write_text(EDITED)
    features = set(Miner().report(run).opinions["feature"].to_pylist())
    assert features == {"robot", "robot > suction", "robot > noise", None}
    (run / "taxonomy.yaml").write_bytes(before["taxonomy.yaml"])
    Miner().report(run)
    assert contents(run) == before
    assert not extracted
    assert Miner().report(shutil.move(run, tmp_path / "moved")).info["counts"]["reviews"] == 60


def test_min_confidence_can_be_raised_and_lowered_again(run):
    before = opinery.Results(run).opinions
    sure = Miner(min_confidence=0.8).report(run).opinions["confidence"].to_pylist()
    assert min(sure) >= 0.8
    assert Miner().report(run).opinions.num_rows == len(sure) < before.num_rows
    assert Miner(min_confidence=MIN_CONFIDENCE).report(run).opinions == before


def test_an_edited_taxonomy_is_never_overwritten(run, reviews, write_reviews, tmp_path):
    (run / "taxonomy.yaml").write_text(EDITED)
    (tmp_path / "other.yaml").write_text("name: other\n")
    Miner().report(run)
    opinery.mine(write_reviews([{"review": "Great hotel."}], "other.csv"), run)
    with pytest.raises(OpineryError, match="has your edits"):
        opinery.mine(reviews, run, taxonomy=tmp_path / "other.yaml")
    assert (run / "taxonomy.yaml").read_text() == EDITED


def test_a_run_follows_its_domains_overrides_and_outlives_the_domain(reviews, tmp_path):
    domain = tmp_path / "domain"
    domain.mkdir()
    (domain / "taxonomy.yaml").write_text(EDITED)
    run = opinery.mine(reviews, tmp_path / "run", domain=domain).path

    def suction():
        return {row["feature"] for row in Miner().report(run).opinions.to_pylist() if row["aspect"] == "suction"}

    assert "robot > suction" in suction()
    (domain / "overrides.csv").write_text("term,feature,polarity\nsuction,noise,\n")
    assert suction() == {"robot > noise"}
    shutil.rmtree(domain)
    assert suction() == {"robot > noise"}


def test_a_failed_rerun_leaves_the_earlier_results(run, write_reviews, sample_rows, monkeypatch):
    def full_disk(*_):
        raise OSError(28, "No space left on device")

    before = contents(run)
    monkeypatch.setattr(runs, "write_report", full_disk)
    with pytest.raises(OSError, match="No space"):
        opinery.mine(write_reviews(sample_rows[:90]), run)
    assert contents(run) == before


def test_a_folder_that_is_not_ours_is_left_alone(reviews, tmp_path):
    folder = tmp_path / "documents"
    folder.mkdir()
    (folder / "run.json").write_text('{"format": 1}')
    with pytest.raises(OpineryError, match="not Opinery's"):
        opinery.mine(reviews, folder)
    assert [(file.name, file.read_text()) for file in folder.iterdir()] == [("run.json", '{"format": 1}')]


def test_a_second_writer_is_refused(run, reviews):
    with own(run, "run.json"), pytest.raises(OpineryError, match="Another Opinery"):
        opinery.mine(reviews, run)


def test_a_newer_run_is_refused(run, reviews):
    info = json.loads((run / "run.json").read_text())
    (run / "run.json").write_text(json.dumps(info | {"format": 99}))
    for job in (lambda: Miner().report(run), lambda: opinery.mine(reviews, run)):
        with pytest.raises(OpineryError, match=r"format 99.*Upgrade"):
            job()
