"""What the model says about each word: the layout that training, export and decoding share.

Every word scores whether it lies in an opinion, how far that opinion reaches, and the opinion's fields. It also points
at other words, once per kind of link. A word that points at itself has no such link.
"""

from functools import cache
from itertools import accumulate

from opinery.records import POLARITIES, PROPERTIES

OPINION_REACH = 9
NOUN_REACH = 6
# A head one wide is a sigmoid, and a wider one a softmax. A "noun" is an aspect, what it belongs to, or a product.
WIDTHS = {
    "opinion": 1,
    "strength": 1,
    "negated": 1,
    "holder": 1,
    "subject": 1,
    "polarity": len(POLARITIES),
    "property": len(PROPERTIES),
    "opinion_left": OPINION_REACH,
    "opinion_right": OPINION_REACH,
    "noun_left": NOUN_REACH,
    "noun_right": NOUN_REACH,
}
WIDTH = sum(WIDTHS.values())


def own_width(features: int) -> int:
    """The width of a model learnt from a user's labels, which adds the heads `wordless` and `feature`."""
    return WIDTH + 1 + features


@cache
def layout(width: int) -> dict[str, slice]:
    """The columns of each head in scores of this width."""
    own = {"wordless": min(width - WIDTH, 1), "feature": width - WIDTH - 1}
    widths = WIDTHS | {name: size for name, size in own.items() if size > 0}
    ends = accumulate(widths.values())
    return {name: slice(end - size, end) for (name, size), end in zip(widths.items(), ends, strict=True)}


HEADS = layout(WIDTH)

ASPECT, SUBJECT_SPAN, ASPECT_OF = LINKS = range(3)
LINK_SIZE = 64
LINK_DISTANCE = 16
