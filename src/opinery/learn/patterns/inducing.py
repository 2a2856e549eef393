"""Counts the resources from what the labelled reviews show (Cruz et al. 2013, sections 3.2.5 to 3.2.7)."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence

from opinery.learn.patterns.expanding import Guess
from opinery.learn.patterns.observing import Link, Observed, Tie, Use, Verdict
from opinery.learn.patterns.rates import Rates, rounded
from opinery.syntax.patterns.linking import BESIDE, UNLISTED
from opinery.syntax.patterns.resources import (
    ANY,
    AROUND_CUE,
    BETWEEN,
    LABELS,
    ROLE,
    TO_MORE,
    TO_OPINION,
    TO_SPECIAL,
    Cue,
    Entry,
    Pattern,
    Patterns,
    Resources,
    upwards,
)
from opinery.syntax.patterns.shapes import Spellings
from opinery.syntax.spotting import FeatureWord

Guesser = Callable[[Mapping[str, float]], Mapping[str, Guess]]
_TELLING = 0.1  # Patterns are counted on terms that are opinions at least this often.
_RARE = 0.01
_LEAST_CUE = 0.03
_NEW_TERM = 0.2
_DIFFERS = 0.03
_FEATURE_SUPPORT = 10  # A pattern gets a row for a feature from this many matches.


def _patterns(kind: str, matches: Iterable[tuple[Spellings, str, bool]], prior: float | None = None) -> list[Pattern]:
    """A row for each spelling and feature. Each leans on the row above it, and the last on the looser spelling."""
    outcomes = Counter(matches)
    rates = Rates(
        ((spelt, above), right)
        for spellings, feature, right in outcomes.elements()
        for spelt, aboves in zip(spellings, (upwards(feature), (ANY,)), strict=False)
        for above in aboves
    )
    rights = Counter(above for _, feature, right in outcomes.elements() if right for above in upwards(feature))
    start = rights[ANY] / (outcomes.total() + 1) if prior is None else prior
    rows: dict[tuple[str, str], Pattern] = {}
    for spellings, feature in {(spellings, feature) for spellings, feature, _ in outcomes if spellings}:
        share = start
        for each in [(spelt, ANY) for spelt in spellings[:0:-1]] + [(spellings[0], f) for f in upwards(feature)[::-1]]:
            if each[1] == ANY or rates.seen[each] >= _FEATURE_SUPPORT:
                share = rates.share(each, share, 3 if each[1] == ANY else 10)
                recall = round(rates.right[each] / max(rights[each[1]], 1), 3)
                rows[each] = Pattern(kind, *each, rounded(share), recall, rates.seen[each])
    # What never linked and was seldom seen says no more than having no row.
    useful = (
        row for row in rows.values() if rates.right[row.pattern, ANY] or row.precision > 2 * UNLISTED or row.support > 9
    )
    return sorted(useful, key=lambda row: (-rates.right[row.pattern, ANY], row.pattern, row.feature))


def _special_patterns(ties: Sequence[Tie]) -> list[Pattern]:
    """Each leans on what the general rule says of its matches."""
    rates, rule = Rates((tie.pattern, tie.right) for tie in ties), Rates((tie.pattern, tie.expected) for tie in ties)
    rows = []
    for spelt, seen in sorted(rates.seen.items(), key=lambda item: (-rates.right[item[0]], item[0])):
        precision = rounded(rates.share(spelt, rule.right[spelt] / seen, 1))
        rows.append(
            Pattern(TO_SPECIAL, spelt, ANY, precision, round(rates.right[spelt] / max(rates.right.total(), 1), 3), seen)
        )
    return rows


def _nearness(link: Link, patterns: Patterns) -> float:
    rows = (patterns.find(kind, link.shapes[kind]) for kind in (TO_OPINION, BETWEEN))
    return sum(row.precision if row else UNLISTED for row in rows) / 2


def _lexicon(
    terms: Mapping[str, Guess], judging: Rates[str], beside: Sequence[Link], verdicts: Sequence[Verdict]
) -> Iterator[Entry]:
    """Each row leans on the one above it in the tree, and the top one on how often the term is an opinion at all."""
    linked = Rates(((link.term, above), link.right) for link in beside for above in upwards(link.word.feature))
    signs = defaultdict(list)
    for verdict in verdicts:
        for above in upwards(verdict.feature) if verdict.sign is not None else ():
            signs[verdict.term, above].append(verdict.sign or 0)
    features = defaultdict(set)
    for term, feature in (*linked.seen, *signs):
        features[term].add(feature)
    for term, guess in sorted(terms.items()):
        rows: dict[str, Entry] = {}
        for feature in sorted({ANY, *features[term]}):
            given = signs.get((term, feature), [])
            if feature == ANY:
                probability = linked.share((term, ANY), min(1.5 * judging.share(term, _NEW_TERM, 1), 0.9), 2)
                orientation = (
                    (sum(given) + guess.orientation / 2) / (len(given) + abs(guess.orientation) / 2)
                    if given
                    else guess.orientation
                )
            else:
                above = rows[upwards(feature)[1]]
                probability = linked.share((term, feature), above.probability, 4)
                orientation = (sum(given) + 1.5 * above.orientation) / (len(given) + 1.5)
            support = linked.seen[term, feature]
            rows[feature] = Entry(
                term, feature, round(orientation, 3), rounded(probability), support, len(given), guess.origin
            )
            if feature == ANY or given or abs(probability - above.probability) >= _DIFFERS:
                yield rows[feature]


def _cues(
    terms: Mapping[str, Guess], judging: Rates[str], uses: Sequence[Use], verdicts: Sequence[Verdict]
) -> list[Cue]:
    implied = Counter((use.term, feature) for use in uses for feature in use.implies)
    labelled = {(verdict.term, verdict.feature) for verdict in verdicts if verdict.implicit and verdict.term in terms}
    shares = {(term, feature): implied[term, feature] / (judging.seen[term] + 1) for term, feature in labelled}
    best = {term: (feature, share) for (term, feature), share in sorted(shares.items(), key=lambda item: item[::-1])}
    for term, guess in terms.items():
        if guess.like in best:
            feature, share = best[guess.like]
            shares[term, feature] = share / (judging.seen[term] + 1)
    kept = ((*pair, share) for pair, share in shares.items() if share >= _LEAST_CUE)
    cues = (Cue(term, feature, rounded(share), judging.seen[term], terms[term].origin) for term, feature, share in kept)
    return sorted(cues, key=lambda cue: (cue.term, -cue.probability, cue.feature))


def _words(listed: Sequence[FeatureWord], observed: Sequence[Observed]) -> Iterator[FeatureWord]:
    """A word from the labels stays if it names its feature often enough."""
    words = Rates(mention for review in observed for mention in review.mentions)
    features = Rates(
        (word.feature, right) for review in observed for word, right in review.mentions if word.source != LABELS
    )
    overall = features.overall()
    for word in listed:
        learnt = word.source == LABELS
        prior = overall / 2 if learnt else features.share(word.feature, overall, 5)
        if not learnt or words.right[word] >= min(_RARE * 5 * words.seen[word] + _RARE, 5):
            yield word._replace(probability=rounded(words.share(word, prior, 5)), support=words.seen[word])


def induce(observed: Sequence[Observed], words: Sequence[FeatureWord], guess: Guesser) -> Resources:
    """The words, lexicon, cues and patterns. `guess` gives more terms from the labelled ones' orientations."""
    verdicts = [verdict for review in observed for verdict in review.verdicts]
    uses = [use for review in observed for use in review.uses]
    judging = Rates((use.term, use.judges) for use in uses)
    counts = Counter(verdict.term for verdict in verdicts)
    labelled = [term for term, _ in counts.most_common() if judging.share(term, 0, 1) >= _RARE]
    telling = {term for term in labelled if judging.share(term, _TELLING, 2) > _TELLING}
    leaning = Rates((verdict.term, verdict.sign > 0) for verdict in verdicts if verdict.sign)
    guessed = guess({term: 2 * leaning.share(term, 0.5, 0.5) - 1 for term in labelled if term in telling})
    terms = dict(guessed) | {
        term: Guess(guessed[term].orientation if term in guessed else 0, LABELS) for term in labelled
    }

    links = [link for review in observed for link in review.links if link.term in terms]
    counted = [link for link in links if link.term in telling]
    patterns = _patterns(
        TO_OPINION, ((each.shapes[TO_OPINION], each.word.feature, each.right) for each in counted), UNLISTED
    )
    patterns += _patterns(BETWEEN, ((link.shapes[BETWEEN], ANY, link.right) for link in counted), UNLISTED)
    lookup = Patterns(patterns)
    beside = [link for link in links if _nearness(link, lookup) > BESIDE]
    patterns += _patterns(ROLE, ((link.shapes[ROLE], ANY, link.right) for link in counted))

    cues = _cues(terms, judging, uses, verdicts)
    strong = {cue.term for cue in cues if cue.probability > _TELLING and cue.origin == LABELS}
    patterns += _patterns(AROUND_CUE, ((use.around, ANY, bool(use.implies)) for use in uses if use.term in strong))
    ties = [tie for review in observed for tie in review.ties]
    patterns += _patterns(TO_MORE, (((t.pattern,), t.feature, t.right) for t in ties if t.kind == TO_MORE), UNLISTED)
    patterns += _special_patterns([tie for tie in ties if tie.kind == TO_SPECIAL])
    lexicon = list(_lexicon(terms, judging, beside, verdicts))
    return Resources(words=list(_words(words, observed)), lexicon=lexicon, cues=cues, patterns=patterns)
