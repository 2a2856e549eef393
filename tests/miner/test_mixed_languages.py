import opinery
from opinery import summary
from opinery.io.run import Run

REVIEWS = {
    "The battery is terrible.": "en",
    "Baterija je užasna.": "hr",
    "Baterija je uzasna.": "hr",
    "バッテリーが最悪です。": "ja",
    "Baterija je zelo slaba in hitro se izprazni.": "sl",
}


def test_a_mixed_file_gives_one_summary(tmp_path, write_reviews):
    (tmp_path / "taxonomy.yaml").write_text("{name: phone, features: [battery, screen]}", encoding="utf-8")
    miner = opinery.Miner(taxonomy=tmp_path / "taxonomy.yaml")
    analyses = miner.extract(list(REVIEWS))
    assert [(one.language, bool(one.skipped)) for one in analyses] == [
        (code, code == "sl") for code in REVIEWS.values()
    ]
    with_marks, without = ([(o.opinion.end, o.confidence) for o in one.opinions] for one in analyses[1:3])
    assert with_marks == without

    miner.mine(write_reviews([{"text": text} for text in REVIEWS]), tmp_path / "run")
    run = Run(tmp_path / "run")
    complaints = {row["feature"]: row["negative"] for row in summary.features(run).to_pylist()}
    assert complaints["phone > battery"] == 4
    assert {row["language"] for row in summary.quotes(run).to_pylist()} == {"en", "hr", "ja"}
