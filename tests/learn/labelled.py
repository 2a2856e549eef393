"""Labelled reviews, written briefly."""

from opinery import Analysis, Opinion, Span

SIGNS = {"+": "positive", "-": "negative", "0": "neutral"}


def labelled(text, *labels, id="1", language="en", **fields):
    """Each label is "aspect|opinion words|feature|sign", with empty parts where it has none."""

    def span(words):
        return Span.of(text, text.index(words), text.index(words) + len(words)) if words else None

    parts = (label.split("|") for label in labels)
    opinions = (
        Opinion(aspect=span(a), opinion=span(o), feature=f or None, polarity=SIGNS[s], **fields) for a, o, f, s in parts
    )
    return Analysis(id, text, language, tuple(opinions))
