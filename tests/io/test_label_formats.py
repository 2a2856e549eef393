import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from opinery import OpineryError
from opinery.domain.taxonomy import Taxonomy
from opinery.io.labels import cropinion, read_labels, tbod
from opinery.io.labels.features import FeatureNames, taxonomy_of
from opinery.io.labels.jsonl import read_jsonl
from opinery.io.labels.triplets import read_triplets

KETTLE = Taxonomy.from_yaml(
    "name: kettle\nfeatures: [{name: lid, features: [hinge, size]}, {name: Jug, features: [size]}, price]"
)
TBOD = """<review id="7"><sentence id="1">B&B(1) <(2) ((3)</sentence><sentence id="2">
nice(1) front_desk(2) .(3)
<opinion polarity="+" feature="staff" featWords="2" opWords="1"/></sentence></review>"""
TBOD_TAXONOMY = (
    '<taxonomy><featureRoot name="inn"><feature name="staff" featWords="desk,maid"/></featureRoot></taxonomy>'
)
SEMEVAL = """<?xml version="1.0" encoding="UTF-8"?>
<Reviews><Review rid="r1"><sentences>
<sentence id="a"><text>Crème brûlée &amp; tea: lovely.</text><Opinions>
<Opinion target="tea" category="DRINKS#STYLE_OPTIONS" polarity="positive" from="15" to="18"/></Opinions></sentence>
<sentence id="b"><text>Never again.</text><Opinions>
<Opinion target="NULL" category="CAFE#GENERAL" polarity="negative" from="0" to="0"/></Opinions></sentence>
<sentence id="c" OutOfScope="TRUE"><text>Their rival is worse.</text></sentence>
</sentences></Review></Reviews>"""
CROPINION = """<comment><sentence><text>juha fina , kruh nije fina roba . </text><pairs>
<pair aspect="juha" anchor="fina" link="+" sent="+" /><pair aspect="kruh" anchor="fina" link="" sent="" />
<pair aspect="juha" anchor="fina" link="" sent="" /><pair aspect="kruh" anchor="fina" link="-" sent="+" />
</pairs></sentence></comment>"""
SAMPLES = {
    "jsonl": (
        '{"text": "The café is dear", "opinions": [{"aspect": "café", "polarity": "Negative"}]}\n',
        [("café", None, None, "negative")],
    ),
    "triplets": (
        "The tea pot is very good####[([1, 2], [4, 5], 'POS'), ([-1], [5], 'NEG')]####Home\n",
        [("tea pot", "very good", None, "positive"), (None, "good", None, "negative")],
    ),
    "m-absa": (
        "Soba je mala####[['Soba', 'rooms design_features', 'negative']]\n",
        [("Soba", None, "product > rooms > design features", "negative")],
    ),
    "acos": (
        "the soup was cold\t1,2 FOOD#QUALITY 0 3,4\t-1,-1 SERVICE#GENERAL 1 -1,-1\n",
        [
            ("soup", "cold", "product > food > quality", "negative"),
            (None, None, "product > service > general", "neutral"),
        ],
    ),
    "tbod": (TBOD, [("front desk", "nice", "product > staff", "positive")]),
    "semeval": (
        SEMEVAL,
        [
            ("tea", None, "product > drinks > style options", "positive"),
            (None, None, "product > cafe > general", "negative"),
        ],
    ),
    "semeval-2014": (
        """<sentences><sentence id="4"><text>Tasty pie.</text>
        <aspectTerms><aspectTerm term="pie" polarity="positive" from="6" to="9"/></aspectTerms>
        <aspectCategories><aspectCategory category="food" polarity="positive"/></aspectCategories></sentence>
        <sentence><text>Kind but slow.</text><aspectCategory category="staff" polarity="conflict"/></sentence>
        </sentences>""",
        [
            ("pie", None, "product > food", "positive"),
            (None, None, "product > staff", "positive"),
            (None, None, "product > staff", "negative"),
        ],
    ),
    "hu-liu": (
        "*****\n* A kettle\n[t]fine\nhandle[+2], size[-1][u]##nice handles , any size would be too big\n##i have two\n",
        [("handles", None, "product > handle", "positive"), (None, None, "product > size", "negative")],
    ),
    "cropinion": (CROPINION, [("juha", "fina", None, "positive"), ("kruh", "fina", None, "negative")]),
}


@pytest.fixture
def write(tmp_path):
    def written(content, name="labels.txt", encoding="utf-8"):
        lines = content if isinstance(content, str) else "\n".join(map(json.dumps, content))
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_bytes(lines.encode(encoding))
        return tmp_path / name

    return written


def described(labels):
    opinions = (opinion for review in labels.reviews for opinion in review.opinions)
    return [(o.aspect and o.aspect.text, o.opinion and o.opinion.text, o.feature, o.polarity) for o in opinions]


def line(text="good lid, good price", **opinion):
    return {"text": text, "opinions": [{"polarity": "positive"} | opinion]}


@pytest.mark.parametrize("name", SAMPLES)
@pytest.mark.parametrize(("encoding", "end"), [("utf-8", "\n"), ("utf-8-sig", "\r\n"), ("utf-16", "\r\n")])
def test_formats_are_told_apart_by_content(write, name, encoding, end):
    content, expected = SAMPLES[name]
    labels = read_labels(write(content.replace("\n", end), encoding=encoding))
    assert (described(labels), labels.problems) == (expected, [])


@given(
    st.sampled_from(list(SAMPLES.values())),
    st.integers(0, 600),
    st.integers(0, 9),
    st.text('"<>[]{},-19#\t\n', max_size=2),
)
def test_a_damaged_file_gives_labels_that_fit_or_a_message(tmp_path_factory, sample, at, cut, inserted):
    content, at = sample[0], at % len(sample[0])
    path = tmp_path_factory.getbasetemp() / "damaged.txt"
    path.write_text(content[:at] + inserted + content[at + cut :], encoding="utf-8")
    try:
        labels = read_labels(path)
    except OpineryError as error:
        assert "damaged.txt" in str(error)
        return
    assert len(labels.origins) == len(labels.reviews)
    for review in labels.reviews:
        spans = [span for opinion in review.opinions for span in (opinion.aspect, opinion.opinion) if span]
        assert all(review.text[span.start : span.end] == span.text for span in spans)


@pytest.mark.parametrize(
    "span", ["price", "PRICE", {"text": "price"}, {"start": 15, "end": 20}, {"text": "price", "start": 15}]
)
def test_a_span_needs_only_enough_to_be_found(write, span):
    labels = read_labels(write([line(aspect=span)]))
    assert labels.reviews[0].opinions[0].aspect.to_dict() == {"text": "price", "start": 15, "end": 20}
    assert labels.problems == []


@pytest.mark.parametrize(
    ("broken", "message"),
    [
        (line(opinion="good"), "'good' stands 2 times"),
        (line(opinion="fine"), "'fine' is not in the text"),
        (line(opinion={"text": "good", "start": 1, "end": 5}), "'good' is not at 1 to 5"),
        (line(opinion={"start": 18, "end": 40}), "no span from 18 to 40"),
        (line(polarity="great"), "polarity 'great' is unknown"),
        (line(polarity=None), "no polarity"),
        (line(strength=3), "'strength' is 3"),
        (line(subject="rival"), "'subject' is 'rival'"),
        (line(feature=["lid"]), "'feature' is"),
        ({"review": "fine"}, "no 'text'"),
    ],
)
def test_a_broken_label_leaves_only_its_review_out(write, broken, message):
    path = write([line(), broken, line()])
    labels = read_labels(path)
    (problem,) = labels.problems
    assert str(problem).startswith(f"{path}, line 2: ") and message in problem.message
    assert [origin.line for origin in labels.origins] == [1, 3]
    with pytest.raises(OpineryError, match="line 2"):
        read_jsonl(path)


def test_wrong_offsets_of_unique_words_are_corrected_and_reported(write):
    labels = read_labels(write([line(aspect={"text": "lid", "start": 4, "end": 7})]))
    assert labels.reviews[0].opinions[0].aspect.start == 5
    assert [problem.kind for problem in labels.problems] == ["bad offsets"]


@pytest.mark.parametrize(
    ("content", "number"),
    [
        ("ok####[]\n\nfine tea####[([2], [0], 'POS')]", 3),
        ("fine\t-1,-1 A#B 2 0,1\nfine\t-1,-1 A#B 7 0,1", 2),
        ("lid[+2]##fine lid\nlid[2]##the lid", 2),
        (SEMEVAL.replace('target="tea"', 'target="cake"'), 4),
        (TBOD.replace('opWords="1"', 'opWords="9"'), 3),
        (TBOD.replace('"/>', '">'), 1),
        (CROPINION.replace('"juha"', '"riba"'), 1),
    ],
)
def test_each_format_names_the_line_of_a_misfit(write, content, number):
    assert [problem.origin.line for problem in read_labels(write(content)).problems] == [number]


def test_a_skipped_line_is_no_label(write):
    labels = read_labels(write([{"text": "¿qué?", "opinions": [], "skipped": "language"}, {"id": 0, "text": "A lid."}]))
    assert [(review.id, review.opinions) for review in labels.reviews] == [("0", ())]


def test_features_resolve_in_the_given_taxonomy(write):
    names = "HINGE", "jug>size", "Kettle > lid > size", "kettle", "size", "prise"
    labels = read_labels(write([line(feature=name) for name in names]), KETTLE)
    paths = "kettle > lid > hinge", "kettle > Jug > size", "kettle > lid > size", "kettle", None, None
    assert tuple(review.opinions[0].feature for review in labels.reviews) == paths
    ambiguous, unknown = labels.problems
    assert "may be 'kettle > lid > size' or" in ambiguous.message
    assert "the nearest is 'kettle > price'" in unknown.message and unknown.origin.line == 6


def test_a_taxonomy_is_built_from_paths():
    built = taxonomy_of(["kettle > lid > hinge", "Hinge", "kettle", "kettle > Lid", "price"])
    assert list(built.features) == ["kettle", "kettle > lid", "kettle > lid > hinge", "kettle > price"]


@given(
    st.lists(st.lists(st.sampled_from(["a", "A", "b", "product"]), min_size=1, max_size=3).map(" > ".join), min_size=1)
)
def test_a_built_taxonomy_can_be_saved_and_holds_every_name(names):
    built = taxonomy_of(names)
    assert Taxonomy.from_yaml(built.to_yaml()) == built
    assert all(map(FeatureNames(built).path, names))


def test_a_tbod_folder_brings_its_taxonomy(write, tmp_path):
    for name, content in {"10.xml": TBOD, "7.xml": TBOD, tbod.TAXONOMY: TBOD_TAXONOMY, "README.md": "Hi"}.items():
        write(content, name)
    write("to do", "notes.txt")
    labels = read_labels([tmp_path, tmp_path / "7.xml"])
    assert [review.id for review in labels.reviews] == ["7", "10"]
    assert labels.reviews[0].text == tbod.read_reviews(tmp_path)[0].text == "B&B < (\nnice front desk .\n"
    assert labels.taxonomy.features[labels.reviews[0].opinions[0].feature].words == ("desk", "maid")
    assert [(problem.kind, problem.origin.path.name) for problem in labels.problems] == [("not read", "notes.txt")]


def test_hu_liu_keeps_strength_and_reviews(write):
    first, second = read_labels(write(SAMPLES["hu-liu"][0], "kettle.txt")).reviews
    assert (first.id, second.id) == ("kettle-1#s0", "kettle-1#s1")
    assert [opinion.strength for opinion in first.opinions] == [0.7, 0.45]


def test_cropinion_pairs_and_signs_from_the_dictionary(write, tmp_path):
    write(CROPINION.replace('sent="+"', 'sent=""').replace('link="-"', 'link="+"'), "annotated_pairs/test/c1.xml")
    write("fin 2\n", "dictionary/positive_clues.txt")
    (review,) = cropinion.read_pairs(tmp_path)
    assert [(pair.clue.start, pair.link) for pair in review.pairs] == [(5, "+"), (5, ""), (22, ""), (22, "+")]
    assert described(read_labels(tmp_path)) == SAMPLES["cropinion"][1]


def test_what_is_no_label_file_is_an_error(write, tmp_path):
    with pytest.raises(OpineryError, match="known format"):
        read_labels(write("review,stars\nfine,4\n"))
    with pytest.raises(OpineryError, match=r"absent\.jsonl cannot be read"):
        read_labels(tmp_path / "absent.jsonl")
    with pytest.raises(OpineryError, match="line 3 is not valid XML"):
        read_labels(write(SEMEVAL.replace("&amp;", "&")))
    with pytest.raises(OpineryError, match="line 1"):
        read_triplets(write("no triplets"))


@pytest.mark.parametrize("indent", [None, 2])
def test_json_may_be_an_array_or_indented(write, indent):
    labels = read_labels(write(json.dumps([line(aspect="lid"), line(aspect="price")], indent=indent)))
    assert [aspect for aspect, *_ in described(labels)] == ["lid", "price"]
    assert len({review.id for review in labels.reviews}) == 2


@pytest.mark.parametrize("indent", [None, 2])
@pytest.mark.parametrize("slip", [('"lid"', '"lid'), ('"lid"', '"lid",'), ("]", "")])
def test_invalid_json_costs_only_its_own_review(write, indent, slip):
    good = json.dumps(line(aspect="lid"), indent=indent)
    labels = read_labels(write("\n".join([good, good.replace(*slip), good])))
    assert (len(labels.reviews), [problem.origin.line for problem in labels.problems]) == (2, [good.count("\n") + 2])


def test_acos_as_a_spreadsheet_saves_it(write):
    (review,) = read_labels(write('"a "" fine "" , hot tea"\t"6,7 TEA#QUALITY 2 5,6"\t\t\n')).reviews
    assert (review.text, review.opinions[0].aspect.text) == ('a " fine " , hot tea', "tea")


def test_half_an_emoji_keeps_the_offsets(write):
    (review,) = read_labels(write([line("\ud83d lid", aspect={"text": "lid", "start": 2, "end": 5})])).reviews
    assert (review.text, review.opinions[0].aspect.start) == ("\ufffd lid", 2)
