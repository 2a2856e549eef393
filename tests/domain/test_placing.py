import pytest

from opinery import OpineryError, Opinion, Span
from opinery.domain.placing import Placer
from opinery.domain.resources import Domain, Override, ScaleRow
from opinery.domain.taxonomy import Taxonomy
from opinery.text.vectors import embed

SPEAKER = Taxonomy.from_yaml("""
name: speaker
words: [soundbar]
features:
  - name: sound
    features: [bass, treble]
  - name: durability
    description: breaks, wears out or stops working
  - name: cleanliness
    words: [clean]
  - name: cable
    features: [length]
  - name: strap
    features: [length]
  - quality
  - price
  - weight
  - microphone
""")


def opinion(aspect, words, about="quality", of=(), polarity="positive", **fields):
    def span(text):
        return text and Span(text, 0, len(text))

    return Opinion(
        aspect=span(aspect),
        opinion=span(words),
        aspect_of=tuple(map(span, of)),
        property=about,
        polarity=polarity,
        **fields,
    )


@pytest.mark.parametrize(
    ("found", "feature"),
    [
        (opinion("Base", "great"), "speaker > sound > bass"),
        (opinion("trebel", "harsh"), "speaker > sound > treble"),
        (opinion("mic", "poor"), "speaker > microphone"),
        (opinion("sound quality", "great"), "speaker > sound"),
        (opinion("quality", "great", of=["sound"]), "speaker > sound"),
        (opinion("quality", "great"), "speaker > quality"),
        (opinion("length", "too short", "size", of=["strap"]), "speaker > strap > length"),
        (opinion(None, "died after a week", "durability"), "speaker > durability"),
        (opinion(None, "stopped working", "reliability"), "speaker > durability"),
        (opinion(None, "overpriced", "price"), "speaker > price"),
        (opinion("cable", "very clean"), "speaker > cleanliness"),
        (opinion("soundbar", "lightweight", "weight"), "speaker > weight"),
        (opinion("soundbar", "great", "overall"), "speaker"),
        (opinion(None, "love it", "overall"), "speaker"),
        (opinion("courier", "rude", "service"), None),
        (opinion("giraffe", "great"), None),
    ],
    ids=lambda value: value.opinion.text if isinstance(value, Opinion) else value,
)
def test_placing(found, feature):
    assert Placer(Domain(SPEAKER), embed)(found).feature == feature


def test_without_a_taxonomy_nothing_is_placed():
    assert Placer(Domain(), embed)(opinion("bass", "great")).feature is None


def test_overrides_beat_the_model():
    rows = Override("boomy", "bass", "negative"), Override("boomy treble", "treble", None)
    place = Placer(Domain(SPEAKER, rows), embed)
    found = opinion("sound", "so boomy"), opinion(None, "not boomy", negated=True), opinion("treble", "boomy")
    assert [(placed.feature, placed.polarity) for placed in map(place, found)] == [
        ("speaker > sound > bass", "negative"),
        ("speaker > sound > bass", "positive"),
        ("speaker > sound > treble", "positive"),
    ]


@pytest.mark.parametrize(("feature", "message"), [("colour", "is not in the taxonomy"), ("length", "full path")])
def test_an_override_must_name_one_feature(feature, message):
    with pytest.raises(OpineryError, match=message):
        Placer(Domain(SPEAKER, (Override("long", feature, None),)), embed)


def test_a_domains_scales_fill_a_vague_property_only():
    place = Placer(Domain(SPEAKER, scales=(ScaleRow("depth", "positive", "deep", 0.5, 3),)), embed)
    assert place(opinion("bass", "not very deep")).property == "depth"
    assert place(opinion("discount", "deep", "price")).property == "price"
