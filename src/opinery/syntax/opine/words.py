"""The function words that the rules on opinion phrases and frames need of each language, as lemmas."""

from dataclasses import dataclass


@dataclass(frozen=True, kw_only=True)
class Words:
    writer: frozenset[str]  # Subjects who feel something about their object.
    companions: frozenset[str]  # The same, but their verdict is not the writer's.
    things: frozenset[str]  # Pronouns that may stand for an earlier noun.
    demonstratives: frozenset[str]  # "This kettle" is the product.
    rivals: frozenset[str]  # "My previous kettle" is not.
    products: frozenset[str]  # Nouns for the whole, in any domain.
    vague: frozenset[str]  # "A great choice" names no aspect.
    light: frozenset[str]  # Verbs that judge nothing on their own.
    about: frozenset[str]  # They lead from a feeling to its cause: "happy with".
    belonging: frozenset[str]  # They lead from a part to its whole. "" stands for a bare genitive.
    opposing_prefixes: frozenset[str]


def _words(**listed: str) -> Words:
    return Words(**{name: frozenset(map(str.strip, words.split(","))) for name, words in listed.items()})


ROLES = {
    "en": _words(
        writer="i, we, you, u",
        companions="""son, daughter, wife, husband, kid, child, friend, mother, mom, mum, father, dad, sister, brother,
            boyfriend, girlfriend, partner, family, grandson, granddaughter, niece, nephew, everyone, everybody, people,
            dog, cat, baby, toddler, colleague, reviewer""",
        things="it, they",
        demonstratives="this",
        rivals="previous, former, prior, last, competing",
        products="product, item, one, unit, place, model",
        vague="thing, purchase, buy, experience, stuff, everything, way, job, idea, option, time, day, lot, bit, luck",
        light="be, have, do, get, make, say",
        about="with, by, about, of, in, on, at",
        belonging="of, on, in, at, 's",
        opposing_prefixes="un, in, im, dis, non",
    ),
    "hr": _words(
        writer="ja, mi",
        companions="sin, kći, kćer, žena, supruga, muž, suprug, dijete, djeca, prijatelj, mama, tata, sestra, brat",
        things="on, ona, ono",
        demonstratives="ovaj",
        rivals="prethodan, prijašnji, bivši, prošli, konkurentski",
        products="proizvod, artikl, uređaj, mjesto, model",
        vague="stvar, kupnja, iskustvo, sve, put, dan, način",
        light="biti, imati, htjeti, dati, davati, reći",
        about=", s, sa, za, na",
        belonging=", u, na, od",
        opposing_prefixes="ne",
    ),
    "ja": _words(
        writer="私, わたし, 僕, 自分, 俺",
        companions="息子, 娘, 妻, 夫, 主人, 子供, 子ども, 友人, 友達, 母, 父, 家族, 孫, 彼女",
        things="それ",
        demonstratives="この",
        rivals="前, 以前, 他社, 他, 前回",
        products="商品, 製品, 品, 店",
        vague="物, もの, 買い物, こと, 事, 点, ところ, 感じ, 方, とき, 時, 時間",
        light="なる, する, ある, いる, くれる, いく, くる, しまう, 思う, いう, 言う",
        about="に, は, も",
        belonging="の",
        opposing_prefixes="不, 非",
    ),
}
