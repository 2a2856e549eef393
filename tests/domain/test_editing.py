import pytest

from opinery import OpineryError
from opinery.domain.editing import Edit, apply
from opinery.domain.taxonomy import Feature, Taxonomy
from opinery.records import Opinion, Span

KETTLE = Taxonomy.from_yaml("""
name: kettle
features:
- {name: lid, words: [cover, cap], description: opens and shuts, features: [hinge, seal]}
- {name: spout, words: [Cap, nozzle], description: pours, features: [{name: Seal, words: [gasket]}, filter]}
- price
""")
LID, SPOUT, PRICE = "kettle > lid", "kettle > spout", "kettle > price"


def label(feature, aspect="it"):
    return Opinion(aspect=Span(aspect, 0, len(aspect)), feature=feature, polarity="positive")


def test_a_merge_keeps_every_word_and_joins_sub_features_of_one_name():
    edited = apply(Edit("merge", SPOUT, to=LID), KETTLE)
    children = Feature("hinge"), Feature("seal", ("gasket",)), Feature("filter")
    assert edited.taxonomy.features[LID] == Feature(
        "lid", ("cover", "cap", "spout", "nozzle"), "opens and shuts; pours", children
    )
    assert edited.moves[SPOUT] == LID and edited.moves[f"{SPOUT} > Seal"] == f"{LID} > seal"


def test_a_renamed_feature_still_answers_to_its_old_name():
    edited = apply(Edit("rename", LID, name="  Cover "), KETTLE)
    assert edited.taxonomy.features["kettle > Cover"].words == ("cap", "lid")
    assert edited.feature_of(label(f"{LID} > hinge")) == "kettle > Cover > hinge"


def test_a_split_takes_the_labels_that_hold_its_words():
    edited = apply(Edit("split", LID, to="kettle", name="top", words=("cap",)), KETTLE)
    assert edited.taxonomy.features[LID].words == ("cover",)
    assert [edited.feature_of(label(LID, aspect)) for aspect in ("the Caps", "cover")] == ["kettle > top", LID]
    assert edited.feature_of(label(SPOUT, "cap")) == SPOUT


def test_deleting_lifts_sub_features_and_makes_no_label_an_overall_verdict():
    edited = apply(Edit("delete", LID), KETTLE)
    assert [edited.feature_of(label(path)) for path in (LID, f"{LID} > hinge")] == [None, "kettle > hinge"]
    assert apply(Edit("delete", f"{LID} > hinge"), KETTLE).feature_of(label(f"{LID} > hinge")) == LID


@pytest.mark.parametrize(
    ("edit", "cause"),
    [
        (Edit("move", LID, to=f"{LID} > hinge"), "into itself"),
        (Edit("merge", LID, to=LID), "into itself"),
        (Edit("move", f"{LID} > seal", to=SPOUT), "already"),
        (Edit("rename", LID, name="PRICE"), "already"),
        (Edit("rename", LID, name="a > b"), "'>'"),
        (Edit("add", LID, name=" "), "cannot name"),
        (Edit("add", LID, name="a\0b"), "control character"),
        (Edit("add_words", LID, words=("x" * 500,)), "at most 120"),
        (Edit("add_words", LID, words=("",)), "No word"),
        (Edit("delete", "kettle"), "product itself"),
        (Edit("delete", "kettle > cord"), "no feature 'cord'"),
        (Edit("move", PRICE), "no feature ''"),
    ],
)
def test_an_impossible_edit_says_why(edit, cause):
    with pytest.raises(OpineryError, match=cause):
        apply(edit, KETTLE)
