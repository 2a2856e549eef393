from opinery.discover.suggestions import Suggestion, suggest
from opinery.summary import Tally
from opinery.text.vectors import embed
from tests.summary.runs import make_run, review, said


def test_unlisted_words_are_offered_and_the_unplaced_are_grouped(tmp_path):
    opinions = [said("handle", "+", aspect=aspect) for aspect in ("grip", "grip", "Grips", "plastic handle", "handles")]
    opinions += [said(None, "-", "short", aspect=aspect) for aspect in ("cable", "the cable", "cables")]
    opinions += [said(None, "-", "rusty")] * 2
    opinions += [said(None, "-", "awful"), said("", "-", "awful"), said("", "-", "awful")]
    run = make_run(tmp_path, [review(opinion, language="en") for opinion in opinions])
    found = suggest(Tally(run), embed)
    assert found.words == [Suggestion("grip", 3, ("good",), "kettle > handle")]
    assert found.unplaced[0] == Suggestion("cable", 3, ("short",), "kettle > cord")
    assert [one.word for one in found.unplaced] == ["cable", "rusty"]
    assert [one.word for one in found.without(frozenset({"cable"})).unplaced] == ["rusty"]
