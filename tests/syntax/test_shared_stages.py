import math

import pytest
from hypothesis import given
from hypothesis import strategies as st

from opinery.domain.taxonomy import Taxonomy
from opinery.records import Span
from opinery.syntax.conjunctions import joined_adjectives
from opinery.syntax.counts import Counts
from opinery.syntax.filters import Keep, drop_unreal, fix_overlaps
from opinery.syntax.grading import Grade
from opinery.syntax.paths import path, pattern
from opinery.syntax.phrasebook import Phrasebook
from opinery.syntax.pipeline import Draft, Phrase, Pipeline
from opinery.syntax.special import LinkSpecial
from opinery.syntax.spotting import SpotFeatures

LIST = "mids/NOUN/nsubj/4 and/CCONJ/cc/2 highs/NOUN/conj/0 are/AUX/cop/4 clear/ADJ/root/4 on/ADP/case/6 TV/NOUN/obl/4"


def words(review, *forms):
    number, sentence = next(
        each for each in enumerate(review.sentences) if forms[0] in (t.form for t in each[1].tokens)
    )
    return Phrase(number, tuple(token for token in sentence.tokens if token.form in forms))


def verdict(review, form, *stages, orientation=1):
    def propose(review, drafts):
        return [Draft(opinion=words(review, form), orientation=orientation)]

    return Pipeline(None, [propose, *stages]).opinions(review)


def test_a_draft_becomes_an_opinion_with_an_earlier_aspect(tree):
    review = tree("lens/NOUN/root/0", "not/PART/advmod/1 sharp/ADJ/root/1")
    draft = Draft(aspect=words(review, "lens"), opinion=words(review, "sharp"), orientation=0.5, subject="other")
    (found,) = Pipeline(None, [lambda *_: [draft, Draft(aspect=draft.aspect)], LinkSpecial("en")]).opinions(review)
    assert (found.aspect, found.opinion) == (Span("lens", 0, 4), Span("not sharp", 5, 14))
    assert (found.polarity, found.negated, found.subject) == ("negative", True, "other")
    assert Phrase.at(review, found.opinion) == words(review, "not", "sharp")


def test_a_pattern_spells_the_way_up_and_down(tree):
    (sentence,) = tree(LIST).sentences
    highs, tv = sentence.tokens[2], sentence.tokens[6]
    assert pattern(highs, path(sentence, highs, tv)) == "NOUN <conj NOUN <nsubj ADJ >obl NOUN"


@given(st.lists(st.integers(0, 99), max_size=9), st.integers(0, 99))
def test_a_path_follows_edges_to_its_target_without_turning_back(tree, heads, start):
    spec = ["w/X/root/0", *(f"w/X/dep/{head % place}" for place, head in enumerate(heads, 1))]
    (sentence,) = tree(" ".join(spec)).sentences
    source = sentence.tokens[start % len(spec)]
    for target in sentence.tokens:
        steps = path(sentence, source, target)
        visited = [source, *(step.token for step in steps)]
        assert (visited[-1], len(set(visited))) == (target, len(visited))
        for left, (up, _, reached) in zip(visited, steps, strict=False):
            assert left.head == reached.index if up else reached.head == left.index


def test_phrases_match_across_case_hyphens_inflection_and_degree(tree):
    book = Phrasebook([("High End", 1), ("high", 2), ("work well", 3), ("batteries", 4)], "en", inflected=True)
    review = tree("high/X/root/0 -/X/dep/0 end/X/dep/0 works=work/X/dep/0 very/X/dep/0 well/X/dep/0 battery/X/dep/0")
    found = [(phrase.span(review.text).text, *values) for phrase, values in book.find(review, 0)]
    assert found == [("high - end", 1), ("works very well", 3), ("battery", 4)]
    assert [values for _, values in book.find(review, 0, nested=True)] == [[2], [1], [3], [4]]


def test_a_shared_word_goes_to_the_part_that_the_sentence_names(tree):
    spot = SpotFeatures.of(
        Taxonomy.from_yaml("{name: car, features: [{name: seat, features: [size]}, {name: boot, features: [size]}]}"),
        "en",
    )
    drafts = spot(tree("boot/NOUN/compound/1 size/NOUN/root/1"), [])
    assert [draft.feature for draft in drafts] == ["car > boot", "car > boot > size"]


@pytest.mark.parametrize(
    ("language", "sentence", "word", "polarity"),
    [
        ("en", "not/PART/advmod/1 good/ADJ/root/1", "good", "negative"),
        ("en", "not/PART/advmod/2 only/ADV/advmod/2 good/ADJ/root/2", "good", "positive"),
        ("en", "not/PART/advmod/1 sounding/VERB/root/1 good/ADJ/xcomp/1", "good", "negative"),
        ("en", "good/ADJ/root/0 but/CCONJ/cc/3 not/PART/advmod/3 loud/ADJ/conj/0", "good", "positive"),
        ("en", "not/PART/advmod/1 warm/ADJ/root/1 or/CCONJ/cc/3 good/ADJ/conj/1", "good", "negative"),
        ("en", "too/ADV/advmod/1 big/ADJ/root/1", "big", "negative"),
        ("en", "big/ADJ/root/0 too/ADV/advmod/0", "big", "positive"),
        ("en", "not/PART/advmod/1 big/ADJ/root/1 enough/ADV/advmod/1", "big", "negative"),
        ("hr", "nikad/ADV/advmod/2 nije=biti/AUX/cop/2 dobar/ADJ/root/2", "dobar", "negative"),
        ("hr", "previse/ADV/advmod/1 slano/ADJ/root/1", "slano", "negative"),
        ("ja", "良く=良い/ADJ/root/0 ない/AUX/aux/0", "良く", "negative"),
        ("ja", "快適/ADJ/root/0 で/AUX/cop/0 は/ADP/fixed/1 ない/AUX/fixed/1", "快適", "negative"),
        ("ja", "甘=甘い/ADJ/root/0 すぎる/VERB/aux/0", "甘", "negative"),
    ],
)
def test_special_expressions(tree, language, sentence, word, polarity):
    assert verdict(tree(sentence, language=language), word, LinkSpecial(language))[0].polarity == polarity


def test_degree_words_change_the_strength_and_join_the_span(tree):
    sentences = [f"{degree}/ADV/advmod/1 good/ADJ/root/1" for degree in ("fairly", "then", "very")]
    mild, plain, strong = (verdict(tree(sentence), "good", Grade("en"))[0] for sentence in sentences)
    assert mild.strength < plain.strength < strong.strength
    assert (plain.opinion.text, strong.opinion.text) == ("good", "very good")


def test_filters(tree):
    condition = tree("if/SCONJ/mark/1 clean/ADJ/advcl/2 great/ADJ/root/2")
    assert not verdict(condition, "clean", drop_unreal)
    assert verdict(condition, "great", drop_unreal)
    assert not verdict(tree("clean/ADJ/root/0 ?/PUNCT/punct/0"), "clean", drop_unreal)
    assert verdict(condition, "clean", Keep(orientation=0.5), orientation=-0.5)
    assert not verdict(condition, "clean", Keep(orientation=0.5), orientation=0.4)


def test_only_coordinated_aspects_share_opinion_words(tree):
    review = tree(LIST)
    clear = words(review, "clear")
    sure = {"TV": 0.5, "mids": 0.9, "highs": 0.6}
    drafts = [Draft(aspect=words(review, form), opinion=clear, confidence=sure[form]) for form in sure]
    drafts += Draft(opinion=clear, confidence=0.7), Draft(opinion=words(review, "highs"), confidence=0.1)
    assert [draft.aspect.term for draft in fix_overlaps(review, drafts)] == ["mids", "highs"]


def test_a_contrast_or_a_negation_opposes_joined_adjectives(tree):
    review = tree(
        "warm/ADJ/root/0 and/CCONJ/cc/2 snug/ADJ/conj/0",
        "warm/ADJ/root/0 but/CCONJ/cc/2 itchy/ADJ/conj/0",
        "warm/ADJ/root/0 but/CCONJ/cc/3 not/PART/advmod/3 soft/ADJ/conj/0",
    )
    assert [(second.form, sign) for _, second, sign in joined_adjectives([review])] == [
        ("snug", 1),
        ("itchy", -1),
        ("soft", 1),
    ]


def test_counts_and_pmi():
    counts = Counts(["aab", "ab", "c", "c"])
    assert (counts.total, counts.hits("a"), counts.hits("a", "b"), counts.hits("a", "z")) == (4, 2, 2, 0)
    assert math.isclose(counts.pmi("a", "b", 0), 1)
    assert counts.pmi("a", "c") < 0 == counts.pmi("a", "z") == Counts([]).pmi("a", "b")
