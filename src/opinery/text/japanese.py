"""Japanese words and sentence ends. MeCab finds the morphemes; a word is a stem with its endings."""

import re
import threading
import unicodedata
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from opinery.text.markup import rewritten

KANA = "ぁ-ゖァ-ヺｦ-ｯｱ-ﾝ"
KANJI = "々〆\u3400-\u4dbf\u4e00-\u9fff\uf900-\ufaff"
_SCRIPT = re.compile(f"[{KANA}{KANJI}]")
_KATAKANA = re.compile("[ァ-ヺー]+")
_OTHER_WIDTH = re.compile("[ｦ-ﾝ][ﾞﾟ]|[ぁ-ヺ][\u3099\u309a]|[\uff01-\uffef\u3000]")
# What MeCab reads. A space parts two Latin words, and is a stray anywhere else. So is the bar of すごーく.
_READ = re.compile(
    r"(?!(?<=[ぁ-ん])[ー〜~]+[ぁ-ん])[^\s\x00-\x1f\ud800-\udfff\u200b-\u200f\ufeff]|(?<=[!-~]) (?=\s*[!-~])"
)
_PIECE = re.compile(r".{1,300}(?:[。、!?]|$)|.{300}")  # MeCab takes quadratic time over a run of one script.
_EASE = frozenset({"やすい", "易い", "にくい", "づらい", "辛い", "難い", "がたい"})
_EXCESS = frozenset({"すぎる", "過ぎる", "すぎ", "過ぎ"})
_NOT = frozenset({"ない", "無い", "ぬ", "ん"})
_GOOD = frozenset({"いい", "よい", "良い"})
_LINKS = frozenset({"て", "で", "ば", "ちゃ", "じゃ", "たり", "だり"})
_OPENING, _CLOSING = "「『(", "」』)"
_MOST_MORPHEMES = 12
_LONGEST_QUOTE = 80
_STOPS = frozenset("。!?♪♫♬♡♥❤…")
_POLITE_END = re.compile("(?:です|ます|でした|ました|ません)$")
_GOES_ON = re.compile("[ぁ-ん]{1,2}|けれども?|ものの|なんて|とても?は")
_STARTS = frozenset({"お", "ご", "また", "でも", "ただ", "もう", "あと", "すぐ", "ぜひ"})
_local = threading.local()


class Word(NamedTuple):
    """`term` is the dictionary form, followed by "すぎる" if that is in excess and by "ない" if it is negated."""

    start: int
    end: int
    term: str
    kind: str


class _Morpheme(NamedTuple):
    text: str
    start: int
    kind: str
    detail: str
    base: str


def is_in(text: str) -> bool:
    """Whether `text` has any kana or kanji."""
    return not text.isascii() and _SCRIPT.search(text) is not None


def share(text: str) -> float:
    """The share of the letters that are kana or kanji."""
    return len(_SCRIPT.findall(text)) / max(sum(map(str.isalpha, text)), 1)


def normalised(text: str) -> tuple[str, Sequence[int]]:
    """`text` with every character in its usual width, and where each position lies in `text`."""
    return rewritten(text, _OTHER_WIDTH, lambda match: unicodedata.normalize("NFKC", match[0]))


def _tagger() -> Any:
    """One for each thread, as a tagger's result lives in the tagger. They share the mapped dictionary."""
    if not hasattr(_local, "tagger"):
        import fugashi
        import ipadic

        _local.tagger = fugashi.GenericTagger(ipadic.MECAB_ARGS)
    return _local.tagger


def _morphemes(text: str) -> Iterator[_Morpheme]:
    done = 0
    for piece in _PIECE.findall(text):
        for node in _tagger()(piece):
            surface, (kind, detail, _, _, _, _, base, *_) = node.surface, node.feature
            done = text.index(surface, done)
            yield _Morpheme(surface, done, kind, *(("unknown", surface) if base == "*" else (detail, base)))
            done += len(surface)


def _inflects(word: list[_Morpheme]) -> bool:
    stem = word[0].kind in ("動詞", "形容詞", "助動詞") or word[0].detail in ("形容動詞語幹", "ナイ形容詞語幹")
    return (stem and word[-1].text != "さ") or word[-1].kind == "動詞"


def _continues(word: list[_Morpheme], this: _Morpheme, following: _Morpheme | None) -> bool:
    last = word[-1]
    if _KATAKANA.fullmatch(last.text + this.text) and {last.detail, this.detail} & {"固有名詞", "unknown"}:
        return True  # A loanword that the dictionary lacks comes in scraps.
    if not _inflects(word):
        return False
    linked = last.text[-1] in "くでてゃはも"
    if this.kind == "助詞":
        denied = following is not None and (following.base in _NOT or following.text == "あり")
        return (
            (this.text in _LINKS and (this.detail != "格助詞" or last.kind == "名詞"))
            or this.detail == "副詞化"
            or (this.text in ("は", "も") and linked and denied)
        )
    if this.kind == "名詞":
        explains = this.text == "ん" and following is not None and following.kind == "助動詞"
        return explains or this.base in _EXCESS or (this.detail == "接尾" and this.text in ("そう", "さ"))
    if this.kind in ("動詞", "形容詞"):
        bound = this.detail in ("非自立", "接尾") and this.base not in _GOOD
        eased = this.base in _EASE and last.kind == "動詞"
        return bound or eased or this.base in _EXCESS or (linked and (this.base in _NOT or this.text == "あり"))
    return this.kind == "助動詞"


def _term(word: list[_Morpheme]) -> str:
    stem = "良い" if word[0].base in _GOOD else "ない" if word[0].base in _NOT else word[0].base
    for count, part in enumerate(word[1:], 1):
        if part.base in _EASE or (part.kind == "名詞" and part.text == "さ") or _KATAKANA.fullmatch(part.text):
            stem = "".join(earlier.text for earlier in word[:count]) + part.base
    denials = sum(part.base in _NOT and part.kind != "名詞" for part in word[1:])
    return stem + " すぎる" * any(part.base in _EXCESS for part in word[1:]) + " ない" * (denials % 2)


def words(text: str, start: int, end: int) -> list[Word]:
    """The words of `text[start:end]` that are in Japanese script. `kind` is IPADIC's part of speech."""
    if not is_in(text[start:end]):
        return []
    places = [match.start() for match in _READ.finditer(text, start, end)]
    morphemes = list(_morphemes("".join(text[place] for place in places)))
    found: list[list[_Morpheme]] = []
    for this, following in zip(morphemes, [*morphemes[1:], None], strict=True):
        if found and len(found[-1]) < _MOST_MORPHEMES and _continues(found[-1], this, following):
            found[-1].append(this)
        else:
            found.append([this])
    return [
        Word(places[word[0].start], places[word[-1].start + len(word[-1].text) - 1] + 1, _term(word), word[0].kind)
        for word in found
        if any(is_in(part.text) for part in word)
    ]


def _ends(before: str, this: str, following: str) -> bool:
    """Whether a sentence ends between `this` word and the `following` one."""
    if not (following[0].isalnum() or following[0] in "「『") or following in ("と", "って", "という"):
        return this[0] == "。" and following[0].isalnum()
    if this[0] in _STOPS or this.startswith("・・") or (this[0] == "." and is_in(before + following)):
        return True
    opens = following in _STARTS or not _GOES_ON.fullmatch(following)
    after_ending = "ぁ" <= before[-1:] <= "ん" and not (len(before) == 1 and before in "はがもをにのでと")
    if unicodedata.category(this[0]) == "So":  # An emoji, but not the stars of a rating.
        return opens and is_in(following) and (before[-1:] in _STOPS or after_ending)
    return opens and _POLITE_END.search(before if this in ("ね", "よ") else this) is not None


def sentences(text: str, spans: list[tuple[int, int]]) -> Iterator[list[tuple[int, int]]]:
    """A line's words, cut into sentences. None ends inside brackets, unless these are never closed."""
    forms = ["".join(text[start:end].split()) for start, end in spans]
    first = quoted_until = 0
    for index, this in enumerate(forms[:-1]):
        if this[0] in _OPENING:
            closing = _CLOSING[_OPENING.index(this[0])]
            ahead = range(index, min(index + _LONGEST_QUOTE, len(forms)))
            quoted_until = max(quoted_until, next((later for later in ahead if forms[later][0] == closing), 0))
        if index >= quoted_until and _ends(forms[index - 1] if index else "", this, forms[index + 1]):
            yield spans[first : index + 1]
            first = index + 1
    yield spans[first:]
