"""OPINE's extraction rules (Popescu & Etzioni 2005): what an adjective, verb, adverb or noun is said of."""

from opinery.records import Reason
from opinery.syntax.opine.nouns import apart_from, marker, noun_phrase
from opinery.syntax.opine.words import ROLES, Words
from opinery.syntax.parsing import Parsed, Sentence, Token
from opinery.syntax.pipeline import Draft
from opinery.syntax.spotting import NOUNS

_MODIFYING = frozenset({"amod", "acl", "acl:relcl", "compound"})
_SHARING = frozenset({"conj", "xcomp", "advmod", "advcl", "obj", "obl", "aux", "parataxis", "appos", "fixed"})
_COMPLETING = ("xcomp", "advmod", "aux")
_NOMINAL = NOUNS | {"PRON"}
_TOPIC = ("は", "も", "だけ")
_NEAR = 3
_MOST_STEPS = 6


def subject(sentence: Sentence, token: Token) -> Token | None:
    """Of Japanese "Xは Yが" it is Y, and a topic with no other subject counts too."""
    children = sentence.children(token.index)
    topics = (child for child in children if child.dep in ("obl", "dislocated") and marker(sentence, child) in _TOPIC)
    return next((child for child in reversed(children) if child.dep.startswith("nsubj")), None) or next(topics, None)


def _complement(sentence: Sentence, token: Token, words: Words) -> Token | None:
    """What a feeling is directed at: "love the X", "happy with the X", "a problem with the X"."""
    nouns = [child for child in sentence.children(token.index) if child.pos in _NOMINAL]
    causes = (child for child in nouns if child.dep in ("obl", "nmod") and marker(sentence, child) in words.about)
    return next((child for child in nouns if child.dep == "obj"), None) or next(causes, None)


def _in_note(sentence: Sentence, word: Token) -> tuple[str, Token | None] | None:
    """Lists of pros and cons parse badly, so there the words on either side count for more than the tree."""
    if word.pos != "ADJ" or subject(sentence, word):
        return None
    before, after = (
        sentence.tokens[i] if 0 <= i < len(sentence.tokens) else word for i in (word.index - 1, word.index + 1)
    )
    if after.pos in NOUNS and word.head not in (after.index, after.head):
        return "beside", after
    if before.pos in NOUNS and before.head == word.index and before.dep == "compound":  # Japanese "雰囲気抜群".
        return "beside", before
    if (
        word.dep == "amod"
        and after.form == ","
        and word.head > after.index
        and sentence.tokens[after.index + 1].pos in NOUNS
    ):
        return "alone", None
    return None


def target(sentence: Sentence, word: Token, words: Words) -> tuple[str, Token | None]:
    """The name of the rule that applies, and the noun or pronoun that it finds."""
    if noted := _in_note(sentence, word):
        return noted
    token = word
    for _ in range(_MOST_STEPS):
        head, actor = sentence.tokens[token.head], subject(sentence, token)
        if token.dep in _MODIFYING and head.pos in NOUNS and not (actor and actor.pos in NOUNS):
            # In "it is a great kettle" and "the pool is a nice touch" the subject is what is judged.
            judged = subject(sentence, head)
            return "modifier", judged if judged and judged.pos in NOUNS else head
        if actor and actor.lemma not in words.writer | words.companions:
            return "predicate", actor
        found = _complement(sentence, word, words) or _complement(sentence, token, words)
        if found and found != word and (actor or token.dep not in ("conj", "xcomp", "advmod") or found.dep == "obj"):
            return "object", found
        if actor:
            return "feeling", None
        if token.dep not in _SHARING or (token.dep == "parataxis" and token.pos != "ADJ"):
            break
        if token.dep in ("conj", "appos", "parataxis") and head.pos in NOUNS and not subject(sentence, head):
            described = any(child.dep == "amod" for child in sentence.children(head.index))
            return ("list", head) if token.pos == "ADJ" and not described else ("alone", None)
        token = head
    # Japanese gives the subject with the first of a row of predicates, which hangs on the last.
    for child in sentence.children(token.index):
        if child.dep == "advcl" and child.pos == "ADJ" and (actor := subject(sentence, child)):
            return "predicate", actor
    return "beside", _beside(sentence, word)


def _beside(sentence: Sentence, word: Token) -> Token | None:
    """The noun next to an adjective, as parsers fail on notes without a verb: "food awful, toilet dirty"."""
    for step in (1, -1, -2, 2) if word.pos in ("ADJ", "ADV") else ():
        if 0 <= word.index + step < len(sentence.tokens):
            noun, between = sentence.tokens[word.index + step], sentence.tokens[word.index + int(step / 2)]
            if noun.pos in NOUNS and (between == word or between.pos in ("ADV", "AUX", "ADJ")):
                return noun
    return None


def _with_conjuncts(sentence: Sentence, noun: Token, rule: str) -> list[Token]:
    """A conjunct with a modifier or a clause of its own takes no part in the verdict."""
    own = {"amod", "cop", "nsubj", "det"} if rule == "modifier" else {"amod", "cop", "nsubj"}
    return [noun] + [
        child
        for child in sentence.children(noun.index)
        if child.pos in NOUNS
        and (child.dep == "conj" or (child.dep == "nmod" and marker(sentence, child) in ("と", "や")))
        and own.isdisjoint(below.dep for below in sentence.children(child.index))
    ]


def with_verb(review: Parsed, drafts: list[Draft]) -> list[Draft]:
    """A stage that takes the verb of "sounds great" or "easy to use" into the span, as it says what is judged."""

    def completed(draft: Draft) -> Draft:
        if not draft.opinion or draft.opinion.head.pos not in ("ADJ", "ADV", "AUX"):
            return draft
        sentence, word = review.sentences[draft.opinion.sentence], draft.opinion.head
        above = [sentence.tokens[word.head]] if word.dep in _COMPLETING else []
        below = [child for child in sentence.children(word.index) if child.dep in ("xcomp", "advcl", "ccomp")]
        verbs = [verb for verb in above if abs(verb.index - word.index) <= _NEAR]
        verbs += [
            verb for verb in below if verb.index == word.index + 2 and sentence.tokens[word.index + 1].pos == "PART"
        ]
        verbs = [verb for verb in verbs if verb.pos == "VERB"]
        return draft.changed(modifiers=(*draft.modifiers, *verbs)) if verbs else draft

    return [completed(draft) for draft in drafts]


def one_per_verb(review: Parsed, drafts: list[Draft]) -> list[Draft]:
    """A stage that keeps the surer of "works" and "works well"."""
    spans = [
        draft.opinion.plus(t for t in draft.modifiers if t.pos == "VERB").places if draft.opinion else set()
        for draft in drafts
    ]
    surest: dict[tuple[int, int], Draft] = {}
    for draft, places in sorted(zip(drafts, spans, strict=True), key=lambda each: each[0].confidence):
        surest |= dict.fromkeys(places, draft)

    def rivals(draft: Draft, places: set[tuple[int, int]]) -> bool:
        own = draft.opinion.places if draft.opinion else set()
        others = ((place, surest[place].opinion) for place in places)
        return any(other and other != draft.opinion and place in own | other.places for place, other in others)

    return [draft for draft, places in zip(drafts, spans, strict=True) if not rivals(draft, places)]


def link_by_rule(review: Parsed, drafts: list[Draft]) -> list[Draft]:
    """A stage that gives each opinion phrase its aspects. A pronoun stays, for a later stage to resolve."""
    linked = []
    for draft in drafts:
        if not draft.opinion:
            continue
        number, sentence = draft.opinion.sentence, review.sentences[draft.opinion.sentence]
        rule, found = target(sentence, draft.opinion.head, ROLES[review.language])
        named = found and found not in draft.opinion.tokens and found.lemma not in ROLES[review.language].vague
        nouns = _with_conjuncts(sentence, found, rule) if found and named else []
        aspects = dict.fromkeys(apart_from(noun_phrase(review, number, noun), draft.opinion) for noun in nouns)
        for aspect in [each for each in aspects if each or not any(aspects)] or [None]:
            said = f"said of '{aspect.term}'" if aspect else "said of no noun"
            linked.append(draft.changed(Reason("link", f"rule: {rule}", said), aspect=aspect))
    return linked
