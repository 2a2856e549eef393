"""SetFit ABSA with MiniLM-L6 for both models: VENV/bin/python setfit_absa.py SENTENCES PIPELINE

It prints the seconds that prediction took, without loading and fitting, which would swamp a small sample. The heads are
fitted on a handful of sentences, so they serve for timing alone.
"""

import sys
import time
from pathlib import Path

from setfit import AbsaModel

ENCODER = "sentence-transformers/all-MiniLM-L6-v2"
EXAMPLES = {
    "room:The room was clean.": "positive",
    "staff:The staff were friendly.": "positive",
    "view:We loved the view.": "positive",
    "bed:The bed was hard.": "negative",
    "breakfast:They serve a poor breakfast.": "negative",
    "week:We stayed for a week.": None,
    "wife:My wife booked it.": None,
    "taxi:We took a taxi from the airport.": None,
    "morning:We left in the morning.": None,
    "trip:It was our first trip.": None,
}


def main(sentences: Path, pipeline: str) -> None:
    model = AbsaModel.from_pretrained(ENCODER, ENCODER, spacy_model=pipeline)
    # SetFit looks for nouns by their universal tag, which Opinery's pipeline keeps in `tag_`.
    ruler = model.aspect_extractor.nlp.add_pipe("attribute_ruler")
    for tag in "NOUN", "PROPN":
        ruler.add([[{"TAG": tag}]], {"POS": tag})
    aspects = {text: polarity for text, polarity in EXAMPLES.items() if polarity}
    for stage, labels in (
        (model.aspect_model, {text: int(text in aspects) for text in EXAMPLES}),
        (model.polarity_model, aspects),
    ):
        stage.model_head.fit(stage.encode([*labels]), [*labels.values()])
    lines = sentences.read_text(encoding="utf-8").splitlines()
    start = time.perf_counter()
    if not any(model.predict(lines)):
        sys.exit("SetFit found no aspect, so its second model was not timed.")
    print(time.perf_counter() - start)


if __name__ == "__main__":
    main(Path(sys.argv[1]), sys.argv[2])
