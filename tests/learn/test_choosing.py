from opinery import Analysis, Opinion, Span
from opinery.learn.choosing import Candidate, Chooser


def candidate(words, confidence, feature="kettle > lid", stars=None, more=""):
    opinion = Opinion(
        opinion=Span.of(words, 0, len(words)), feature=feature, polarity="positive", confidence=confidence
    )
    return Candidate(Analysis("1", words + more, "en", (opinion,)), stars)


def best(labelled, *candidates):
    return Chooser([one.review for one in labelled]).best(dict(enumerate(candidates)))


def test_doubt_comes_first_unless_it_takes_long_to_read():
    assert best([], candidate("good", 0.95), candidate("fine", 0.5)) == 1
    assert best([], candidate("fine", 0.5, more=" and so on" * 300), candidate("good", 0.8)) == 1


def test_what_is_labelled_already_gives_way():
    assert best([candidate("fine", 1)], candidate("fine", 0.5), candidate("snug", 0.7)) == 1
    lids = [candidate(str(number), 1) for number in range(30)]
    assert best(lids, candidate("snug", 0.5), candidate("cheap", 0.7, "kettle > price")) == 1


def test_praise_in_a_bad_review_is_suspect():
    sarcastic = candidate("great", 0.9, stars=0.2)
    assert best([], candidate("good", 0.7, stars=1), sarcastic) == 1
    assert Chooser([]).reasons(sarcastic) == ["the opinions found contradict its rating", "no label yet for lid"]
