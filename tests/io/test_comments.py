import re
from contextlib import suppress
from typing import get_args

from hypothesis import given, settings
from hypothesis import strategies as st

from opinery import OpineryError
from opinery.domain.editing import Action, Edit, apply
from opinery.domain.taxonomy import Taxonomy
from opinery.io.comments import rewritten

TIDY = """\
# Kettles, by Support
name: kettle  # the product
features:
  # Things that break
  - name: lid  # see ticket 12
    words:
      - cover  # American
      - "cap #2"
    features: [hinge, seal]

  # Money
  - price
# The end
"""
UNTIDY = f"""\
--- # c1
features:  # c2
-   words: &shared [no, 3.50, {", ".join(f"quite long word {number}" for number in range(12))}]  # c3
    name: 'lid'
    description: >  # c4
      opens # and
      shuts
    # c5
    features: hinge, seal  # c6
- {{name: spout,  # c7
   words: *shared, features: [filter, {{name: 蓋😀}}]}}
-  # c8
  name: cord
  description: long
    enough  # c9
  words:
- price  # c10
name: kettle  # c11"""


def edited(text, *edits):
    for edit in edits:
        text = rewritten(text, apply(edit, Taxonomy.from_yaml(text)))
    return text


def test_an_edit_changes_only_its_own_lines():
    assert edited(TIDY, Edit("rename", "kettle > lid", name="top")) == TIDY.replace("name: lid", "name: top").replace(
        '"cap #2"', "'cap #2'\n      - lid"
    )
    windows = TIDY.replace("\n", "\r\n")
    assert edited(windows, Edit("add", "kettle", name="no")) == windows.replace("price", "price\r\n  - name: 'no'")


def test_comments_move_with_their_feature():
    text = edited(TIDY, Edit("move", "kettle > lid", to="kettle > price"))
    assert "# Money\n  - name: price\n    features:\n      # Things that break\n      - name: lid  # see ticket" in text
    assert "- cover  # American" in text


def test_a_deleted_feature_leaves_its_comments_behind():
    assert "# see ticket 12 (was on: lid)" in edited(TIDY, Edit("delete", "kettle > lid"))


@settings(max_examples=60)
@given(st.sampled_from([TIDY, UNTIDY]), st.data())
def test_any_edits_keep_every_comment_and_give_the_edited_taxonomy(text, data):
    comments = re.findall(r"# (?!and).*", text)
    names = st.sampled_from(["no", "a: b", "# x", "- y", "null", "[z], w", "seal", "音"]) | st.text(max_size=4)
    for _ in range(4):
        taxonomy = Taxonomy.from_yaml(text)
        paths = st.sampled_from(list(taxonomy.features))
        edit = data.draw(
            st.builds(Edit, st.sampled_from(get_args(Action)), paths, paths, names, st.tuples(names), names)
        )
        result = None
        with suppress(OpineryError):
            result = apply(edit, taxonomy)
        if result:
            text = rewritten(text, result)
            assert Taxonomy.from_yaml(text) == result.taxonomy
            assert [comment for comment in comments if comment not in text] == []
