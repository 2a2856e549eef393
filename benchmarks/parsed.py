"""Parses for the benchmarks, kept on disk in the folder that OPINERY_PARSED names, so that each text is parsed once."""

import hashlib
import json
import os
import sqlite3
from collections.abc import Sequence
from contextlib import closing
from pathlib import Path

from opinery.syntax.parsing import Parsed, Parser, Sentence, Token

BATCH = 200


def _restored(text: str, language: str, trees: str) -> Parsed:
    return Parsed(text, language, tuple(Sentence(tuple(map(Token._make, tokens))) for tokens in json.loads(trees)))


def parsed(texts: Sequence[str], language: str = "en") -> list[Parsed]:
    """What `Parser.load(language).parse(texts)` gives."""
    parser = Parser.load(language)
    if not (folder := os.environ.get("OPINERY_PARSED")):
        return parser.parse(texts)
    Path(folder).mkdir(parents=True, exist_ok=True)
    keys = {text: hashlib.sha256(text.encode(errors="replace")).hexdigest() for text in texts}
    with closing(sqlite3.connect(Path(folder, f"{language}-{parser.fingerprint}.sqlite"), timeout=120)) as store:
        store.execute("CREATE TABLE IF NOT EXISTS parses (key TEXT PRIMARY KEY, trees TEXT)")
        rows = {text: store.execute("SELECT trees FROM parses WHERE key = ?", [keys[text]]).fetchone() for text in keys}
        found = {text: _restored(text, language, row[0]) for text, row in rows.items() if row}
        missing = [text for text in keys if text not in found]
        for start in range(0, len(missing), BATCH):
            fresh = {review.text: review for review in parser.parse(missing[start : start + BATCH])}
            trees = {keys[text]: json.dumps([each.tokens for each in fresh[text].sentences]) for text in fresh}
            with store:
                store.executemany("INSERT OR REPLACE INTO parses VALUES (?, ?)", trees.items())
            found |= fresh
    return [found[text] for text in texts]
