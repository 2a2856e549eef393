"""Tells Japanese from Chinese, which share their characters, and both from a stray character in another language."""

import re

from opinery.text.japanese import KANA, KANJI

_EITHER = f"{KANA}{KANJI}ー"
_KANA, _KANJI = re.compile(f"[{KANA}]"), re.compile(f"[{KANJI}]+")
_FACE = re.compile(rf"(?<![^\W\d_])[{KANA}](?![^\W\d_])")  # As in ¯\_(ツ)_/¯.
_OTHER_WORD = re.compile(rf"[^\W\d_{_EITHER}]+")
# Common in Chinese reviews and next to unknown in Japanese ones, although Shift-JIS has them.
_CHINESE = re.compile(
    "[很這們呢吧哈是沒吃錯棒讚歡還說對會么他也太爛淨滿覺挺發價體經點關實樂來當與應氣]|服務|不好|好[用看的]|[常真]好|(?<![完終])了"
)
_LONGEST_IN_KANJI = 12


def has_kana(text: str) -> bool:
    return _KANA.search(text) is not None


def by_script(text: str) -> str | None:
    """ "ja", "zh", or None if the text is mostly in other letters."""
    text = _FACE.sub("", text)
    kana, runs = len(_KANA.findall(text)), _KANJI.findall(text)
    kanji = " ".join(runs)
    size = kana + sum(map(len, runs))
    if not size or size < 1.5 * len(_OTHER_WORD.findall(text)) - (" " not in text):
        return None
    chinese = len(_CHINESE.findall(kanji)) + kanji.encode("cp932", "replace").count(b"?")
    if kana:
        return "zh" if chinese > kana and size > 5 * kana else "ja"
    return "zh" if chinese or max(map(len, runs)) > _LONGEST_IN_KANJI else "ja"
