import datetime

import pytest

from opinery.io.reviews import read_reviews
from opinery.io.reviews.dates import read_date
from opinery.io.reviews.ratings import read_rating


@pytest.mark.parametrize(("language", "encoding"), [("hr", "cp1250"), ("ja", "cp932")])
def test_a_sample_reads_the_same_in_its_legacy_encoding(sample, tmp_path, language, encoding):
    text = sample.with_name(f"made-up-reviews-{language}.csv").read_text(encoding="utf-8")
    legacy = text.encode(encoding, "ignore")
    (tmp_path / "legacy.csv").write_bytes(legacy)
    (tmp_path / "clean.csv").write_text(legacy.decode(encoding), encoding="utf-8")
    reviews = list(read_reviews([tmp_path / "legacy.csv"]))
    assert reviews == list(read_reviews([tmp_path / "clean.csv"]))
    assert len(reviews) == 120
    assert all(review.product and review.rating and review.date and not review.skipped for review in reviews)


@pytest.mark.parametrize(
    "header",
    [
        "Naziv proizvoda;Ocjena kupca;Datum objave;Naslov;Sadržaj recenzije;Korisničko ime",
        "ARTIKL;broj zvjezdica;datum;naslov recenzije;misljenje;Nadimak",
        "店舗名;総合評価（５段階）;投稿日時;件名;クチコミ本文;ニックネーム",
        "商品;星の数;レビュー日;レビュータイトル;ご感想;ユーザー名",
    ],
)
def test_column_names(tmp_path, header):
    (tmp_path / "reviews.csv").write_text(f"{header}\nAcme;4;2024-03-05;A b;C d e;Ana\n", encoding="utf-8")
    [review] = read_reviews([tmp_path / "reviews.csv"])
    assert (review.product, review.rating, review.text, review.extra) == ("Acme", 4, "A b\nC d e", {})
    assert review.date == datetime.date(2024, 3, 5)


@pytest.mark.parametrize(
    "cell",
    [
        "5. ožujka 2024.",
        "5. ozujka 2024",
        "5. ožu 2024.",
        "令和6年3月5日",
        "R6.3.5",
        "２０２４年３月５日（火） 9時30分",
    ],
)
def test_dates(cell):
    assert set(read_date(cell)) == {datetime.date(2024, 3, 5)}


@pytest.mark.parametrize("cell", ["星4つ", "４つ星", "☆4", "5点満点中4点", "4 zvjezdice", "Ocjena: 4 od 5"])
def test_ratings(cell):
    assert read_rating(cell).value == 4
