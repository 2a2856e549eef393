"""The few words that the parse-based engines need of each language. The rules themselves read only trees and lemmas."""

from dataclasses import dataclass

from opinery.text.terms import NEGATORS


@dataclass(frozen=True, kw_only=True)
class WordLists:
    """The first four are the special expressions of Cruz et al. (2013, section 3.2.4)."""

    negation: tuple[str, ...]
    non_negation: tuple[str, ...]
    dominant_positive: tuple[str, ...]
    dominant_negative: tuple[str, ...]
    intensifiers: tuple[str, ...]
    hedges: tuple[str, ...]
    unreal: tuple[str, ...]  # They mark a clause as a condition or a wish.
    contrasts: tuple[str, ...]  # They join words of opposite orientation.
    particles: tuple[str, ...]  # Function words that belong to a verdict: "fall apart", "could be better".
    pronouns: tuple[str, ...]  # They may stand for the product.
    liking: tuple[str, ...]
    disliking: tuple[str, ...]
    positive_seeds: tuple[str, ...]
    negative_seeds: tuple[str, ...]


def _lists(language: str, **listed: str) -> WordLists:
    found = {name: tuple(word.strip() for word in words.split(",")) for name, words in listed.items()}
    return WordLists(**found | {"negation": tuple(sorted({*NEGATORS[language], *found["negation"]}))})


WORDS = {
    "en": _lists(
        "en",
        negation="n't, neither, less, least, scarcely, rarely, not too, far from, less than, lack of",
        non_negation="""not only, not just, not to mention, no doubt, without a doubt, nothing but, no matter, if not,
            at least, to say the least, more or less, none the less""",
        dominant_positive="enough",
        dominant_negative="too, overly, excessively",
        intensifiers="""very, really, so, extremely, incredibly, absolutely, super, highly, totally, exceptionally,
            amazingly, terribly, truly, completely, most, surprisingly, unbelievably, ridiculously, quite, way""",
        hedges="bit, little, slightly, somewhat, fairly, pretty, rather, kinda, relatively, reasonably, tad",
        unreal="if, unless, whether, wish, hope, want, expect, suppose",
        contrasts="but, yet, though, although",
        particles="up, down, out, off, away, apart, in, could, should",
        pronouns="it, they, them, this, these, that",
        liking="love, like, enjoy, adore, recommend, appreciate",
        disliking="hate, dislike, regret",
        positive_seeds="good, excellent, great, nice, wonderful, perfect, fantastic",
        negative_seeds="bad, poor, terrible, horrible, awful, disappointing, nasty",
    ),
    "hr": _lists(
        "hr",
        negation="ne baš, daleko od, manje",
        non_negation="ne samo, nije samo, bez sumnje, bez obzira",
        dominant_positive="dovoljno",
        dominant_negative="previše, suviše, pretjerano, premalo, nedovoljno",
        intensifiers="vrlo, jako, veoma, stvarno, zaista, izuzetno, iznimno, totalno, potpuno, užasno, baš, izrazito",
        hedges="malo, pomalo, malčice, donekle, relativno, prilično, mrvicu",
        unreal="ako, ukoliko, nadati, željeti, očekivati",
        contrasts="ali, no, iako, nego, već",
        particles="se",
        pronouns="to, ovo, sve, ga, ih",
        liking="voljeti, obožavati, preporučiti, preporučivati, preporučati, pohvaliti",
        disliking="mrziti, izbjegavati",
        positive_seeds="dobar, odličan, izvrstan, ukusan, super, savršen, ljubazan",
        negative_seeds="loš, užasan, grozan, katastrofa, očajan, neljubazan, odvratan",
    ),
    "ja": _lists(
        "ja",
        negation="無い, ぬ, ず, 無し",
        non_negation="だけでなく, だけではなく, かもしれない, かもしれません, 間違いない, 間違いなく, なければならない",
        dominant_positive="十分, 充分",
        dominant_negative="すぎる, 過ぎる, すぎ, 過ぎ",
        intensifiers="とても, 非常, すごく, 凄く, 大変, 本当, かなり, めちゃくちゃ, 超, 全く, 最も, とっても",
        hedges="少し, ちょっと, やや, 少々, まあまあ, 若干, 多少",
        unreal="もし, なら, ば, ほしい, 欲しい",
        contrasts="が, けど, けれど, しかし",
        particles="やすい, 易い, にくい, 難い, づらい, 辛い, たい",
        pronouns="これ, それ, こちら",
        liking="気に入る, 勧める, 楽しむ",
        disliking="困る, 後悔",
        positive_seeds="良い, いい, よい, 素晴らしい, 最高, 満足, 美味しい, 快適",
        negative_seeds="悪い, ひどい, 酷い, 最悪, 残念, 不満, まずい, 汚い",
    ),
}
