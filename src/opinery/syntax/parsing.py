"""Parses reviews into dependency trees with Universal Dependencies labels, keeping the original offsets."""

from __future__ import annotations

import hashlib
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cache, cached_property
from importlib.util import find_spec
from pathlib import Path
from queue import Empty, SimpleQueue
from typing import TYPE_CHECKING, NamedTuple
from unicodedata import normalize

from opinery.errors import OpineryError
from opinery.syntax import croatian, english
from opinery.syntax.blas import one_thread, sped_up
from opinery.syntax.universal import universal
from opinery.text.markup import plain
from opinery.text.sentences import Word, split
from opinery.text.terms import lemma

if TYPE_CHECKING:
    from spacy.language import Language
    from spacy.tokens import Doc

SHIPPED = Path(__file__).with_name("parsers")
_JAPANESE = "ja_ginza"
_UNUSED = ("ner", "lemmatizer", "trainable_lemmatizer", "senter", "compound_splitter", "bunsetu_recognizer")
# spaCy keeps every string that it has met, so a pipeline that has met this many new ones is loaded afresh.
_MOST_NEW_STRINGS = 300_000


class Token(NamedTuple):
    """A word in its sentence. `head` is its own `index` for the root; `start` and `end` point into the review."""

    index: int  # type: ignore[assignment]
    form: str
    lemma: str
    pos: str
    dep: str
    head: int
    start: int
    end: int


@dataclass(frozen=True, slots=True)
class Sentence:
    """One tree: exactly one token has the `dep` "root"."""

    tokens: tuple[Token, ...]
    _children: tuple[tuple[Token, ...], ...] = field(init=False, repr=False, compare=False)

    def __post_init__(self) -> None:
        below: list[list[Token]] = [[] for _ in self.tokens]
        for token in self.tokens:
            if token.head != token.index:
                below[token.head].append(token)
        object.__setattr__(self, "_children", tuple(map(tuple, below)))

    def children(self, index: int) -> tuple[Token, ...]:
        """The tokens that depend on the one at `index`, in the order of the text."""
        return self._children[index]


@dataclass(frozen=True, slots=True)
class Parsed:
    """A review's text with its trees."""

    text: str
    language: str
    sentences: tuple[Sentence, ...]


class Parser:
    """A spaCy pipeline for one language. Threads may share it: each borrows a copy of the pipeline."""

    def __init__(self, language: str, name: str) -> None:
        self.language, self.name = language, name
        self._shown: Callable[[str], str] = croatian.stand_in if name == str(SHIPPED / "hr") else str
        self._idle: SimpleQueue[tuple[Language, int]] = SimpleQueue()
        self._idle.put(self._loaded())

    @staticmethod
    @cache
    def load(language: str, name: str | None = None) -> Parser:
        """The language's own parser, or the installed spaCy pipeline or the folder that `name` gives."""
        if name is None and language == "ja":
            if not find_spec(_JAPANESE):
                raise OpineryError('Parsing Japanese needs GiNZA. In Opinery\'s folder, run: pip install ".[syntax]"')
            return Parser(language, _JAPANESE)
        if name is None and not (SHIPPED / language).is_dir():
            raise OpineryError(f"No parser ships for the language {language!r}. Name a spaCy pipeline with --parser.")
        return Parser(language, name or str(SHIPPED / language))

    def _loaded(self) -> tuple[Language, int]:
        import spacy

        try:
            nlp = spacy.load(self.name, exclude=_UNUSED)
        except (OSError, ValueError, AttributeError) as error:
            raise OpineryError(
                f"--parser {self.name!r} is not a spaCy pipeline that loads. Give an installed one's name, or a folder."
            ) from error
        if "parser" not in nlp.pipe_names:
            raise OpineryError(f"--parser {self.name!r} has no dependency parser. Give a pipeline that has one.")
        if nlp.lang not in (self.language, "xx"):
            raise OpineryError(
                f"--parser {self.name!r} reads {nlp.lang!r}, but the reviews are in {self.language!r}. "
                f"Leave it out, or add --language {nlp.lang}."
            )
        return sped_up(nlp), len(nlp.vocab.strings) + _MOST_NEW_STRINGS

    @contextmanager
    def _borrowed(self) -> Iterator[Language]:
        try:
            nlp, most_strings = self._idle.get_nowait()
        except Empty:
            nlp, most_strings = self._loaded()
        yield nlp
        if len(nlp.vocab.strings) < most_strings:
            self._idle.put((nlp, most_strings))

    @cached_property
    def fingerprint(self) -> str:
        """Changes whenever the pipeline's weights do."""
        with self._borrowed() as nlp:
            return hashlib.sha256(nlp.to_bytes(exclude=["vocab", "tokenizer", "meta.json"])).hexdigest()[:16]

    def _words(self, nlp: Language, text: str, words: Sequence[Word]) -> list[tuple[Word, str]]:
        if self.language == "en":
            return list(english.with_lemmas(words))
        if self.language != "ja":
            return [(word, lemma(word.form.lower(), self.language)) for word in words]
        # Japanese has no spaces, so only the pipeline's own dictionary knows its words.
        start = words[0].start
        shown, origins = plain(text[start : words[-1].end])
        return [
            (
                Word(normalize("NFKC", word.text), start + origins[word.idx], start + origins[word.idx + len(word)]),
                normalize("NFKC", word.lemma_ or word.text).lower(),
            )
            for word in nlp.make_doc(shown)
            if not word.is_space
        ]

    def parse(self, texts: Sequence[str]) -> list[Parsed]:
        """The trees of each text."""
        from spacy.tokens import Doc

        with self._borrowed() as nlp, one_thread():
            reviews = [
                [found for words in split(text, self.language) if (found := self._words(nlp, text, words))]
                for text in texts
            ]
            docs = (
                Doc(
                    nlp.vocab,
                    [self._shown(word.form) for word, _ in words],
                    sent_starts=[True, *[False] * (len(words) - 1)],
                )
                for review in reviews
                for words in review
            )
            done = nlp.pipe(docs, batch_size=128)
            return [
                Parsed(text, self.language, tuple(_sentence(words, next(done), self.language) for words in review))
                for text, review in zip(texts, reviews, strict=True)
            ]


def _sentence(words: Sequence[tuple[Word, str]], doc: Doc, language: str) -> Sentence:
    tags, deps, heads = universal(doc)
    if language == "en":
        english.restore_adjectives([word.form for word, _ in words], tags, deps, heads)
    tree = zip(words, tags, deps, heads, strict=True)
    return Sentence(
        tuple(
            Token(index, word.form, base, pos, dep, head, word.start, word.end)
            for index, ((word, base), pos, dep, head) in enumerate(tree)
        )
    )
