"""Makes examples for the taxonomy's words that the labels lack, by putting them in place of labelled aspects."""

import random
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace

from opinery.domain.taxonomy import Taxonomy
from opinery.learn.neural.tuning import Guides
from opinery.records import Analysis, Opinion, Span
from opinery.text.sentences import split

_USES = 3
_MOST = 1500
_LONGEST_SENTENCE = 16


def _hosts(review: Analysis) -> Iterator[tuple[Analysis, Span, Span]]:
    """Each labelled aspect in a short sentence that holds its labels whole, with that sentence."""
    for words in split(review.text, review.language or "en"):
        sentence = Span.of(review.text, words[0].start, words[-1].end)
        labels = [label for label in review.opinions if label.opinion and label.opinion.overlaps(sentence)]
        spans = {span for label in labels for span in (label.aspect, label.opinion) if span}
        if len(words) <= _LONGEST_SENTENCE and all(sentence.start <= s.start and s.end <= sentence.end for s in spans):
            for aspect in dict.fromkeys(label.aspect for label in labels):
                if aspect and not any(map(aspect.overlaps, spans - {aspect})):
                    yield replace(review, opinions=tuple(labels)), sentence, aspect


def _swapped(review: Analysis, sentence: Span, aspect: Span, word: str, feature: str) -> Analysis:
    text = review.text[sentence.start : aspect.start] + word + review.text[aspect.end : sentence.end]

    def moved(span: Span | None) -> Span | None:
        def at(offset: int) -> int:
            return offset - sentence.start + (len(word) - len(aspect.text) if offset >= aspect.end else 0)

        return span and Span.of(text, at(span.start), at(span.end))

    labels = (
        replace(
            label,
            aspect=moved(label.aspect),
            opinion=moved(label.opinion),
            feature=feature if label.aspect == aspect else label.feature,
            aspect_of=(),
            subject_span=None,
        )
        for label in review.opinions
    )
    return replace(review, text=text, opinions=tuple(labels))


def swaps(reviews: Sequence[Analysis], taxonomy: Taxonomy, guides: Guides) -> list[Analysis]:
    """A few sentences for each listed word that the labels use less often."""

    def follows_aspect(review: Analysis, aspect: Span) -> bool:
        named = guides(review.language or "en").place(Opinion(aspect=aspect, polarity="neutral")).feature
        return all(label.feature == named for label in review.opinions if label.aspect == aspect)

    hosts = [host for review in reviews for host in _hosts(review) if follows_aspect(host[0], host[2])]
    used = Counter(label.aspect.text.lower() for review in reviews for label in review.opinions if label.aspect)
    wanted = [
        (word, path)
        for path, feature in taxonomy.features.items()
        for word in feature.words
        for _ in range(_USES - used[word.lower()])
    ]
    chance = random.Random(0)
    chosen = chance.sample(wanted, min(len(wanted), _MOST)) if hosts else []
    return [_swapped(*chance.choice(hosts), word, path) for word, path in chosen]
