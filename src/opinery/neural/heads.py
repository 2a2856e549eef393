"""What the model says about each word: the layout that training, export and decoding share.

Every word scores whether it lies in an opinion, how far that opinion reaches, and the opinion's fields. It also points
at other words, once per kind of link. A word that points at itself has no such link.
"""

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
HEADS = {
    name: slice(end - width, end)
    for (name, width), end in zip(WIDTHS.items(), accumulate(WIDTHS.values()), strict=True)
}
WIDTH = sum(WIDTHS.values())

ASPECT, SUBJECT_SPAN, ASPECT_OF = LINKS = range(3)
LINK_SIZE = 64
LINK_DISTANCE = 16
