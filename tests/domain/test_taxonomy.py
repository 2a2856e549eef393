import pytest
from hypothesis import given
from hypothesis import strategies as st

from opinery import OpineryError
from opinery.domain.taxonomy import Feature, Taxonomy


def test_bare_strings_are_leaves_and_yaml_keywords_stay_words():
    taxonomy = Taxonomy.from_yaml("name: lamp\nfeatures:\n- name: switch\n  words: on, off\n  features: [no, 3.50]\n")
    assert list(taxonomy.features) == ["lamp", "lamp > switch", "lamp > switch > no", "lamp > switch > 3.50"]
    assert taxonomy.features["lamp > switch"].words == ("on", "off")


names = st.text("abé:#'\"[-1 ", min_size=1, max_size=8).map(lambda name: " ".join(name.split())).filter(bool)
features = st.recursive(
    st.builds(Feature, names, st.lists(names, max_size=3).map(tuple)),
    lambda inner: st.builds(Feature, names, features=st.lists(inner, unique_by=lambda f: f.name).map(tuple)),
    max_leaves=6,
)


@given(features)
def test_round_trip(root):
    assert Taxonomy.from_yaml(Taxonomy(root).to_yaml()).root == root


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "holds no taxonomy"),
        ("name: a\nfeatures: [b, c", "line 2 is not valid YAML"),
        ("name: a\nfeature: [b]", "line 2: unknown key 'feature'"),
        ("name: a\nfeatures:\n- words: [b]", "line 3: a feature has no name"),
        ("name: a\nfeatures: [b, B]", "two features named"),
        ("name: a\nfeatures:\n- name: b\n  name: c", "'name' is given twice"),
        ("name: a\nfeatures: [b > c]", "joins paths"),
        ("&loop {name: a, features: [*loop]}", "too large"),
        ("name: a\nfeatures: " + "[" * 5000, "nested too deeply"),
        ("name: a\nfeatures: [" + ",".join(map(str, range(5001))) + "]", "too large"),
        ("name: !!python/object/apply:os.getcwd []", "must be plain text"),
    ],
    ids=lambda value: value[:30],
)
def test_a_broken_taxonomy_gets_one_line(text, message):
    with pytest.raises(OpineryError, match=message) as raised:
        Taxonomy.from_yaml(text)
    assert "\n" not in str(raised.value)
