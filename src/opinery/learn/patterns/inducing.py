"""Counts the resources from what the labelled reviews show (Cruz et al. 2013, sections 3.2.5 and 3.2.6)."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence

from opinery.learn.patterns.counting import completing_patterns, context_patterns, linking_patterns
from opinery.learn.patterns.expanding import Guess
from opinery.learn.patterns.observing import Link, Observed, Use, Verdict
from opinery.learn.patterns.rates import Rates, rounded
from opinery.syntax.patterns.linking import nearness
from opinery.syntax.patterns.resources import (
    ANY,
    BETWEEN,
    LABELS,
    TO_OPINION,
    Cue,
    Entry,
    Patterns,
    Resources,
    upwards,
)
from opinery.syntax.spotting import FeatureWord

Terms = Mapping[str, Guess]
Guesser = Callable[[Mapping[str, float]], Terms]
_TELLING = 0.1  # Patterns are counted on terms that are opinions at least this often.
_RARE = 0.01  # A term that is an opinion less often than this is left out.
_NEW_TERM = 0.2  # The probability of a term that no labelled review holds.
_BESIDE = 0.25  # A term stands beside a feature word from this nearness.
_DIFFERS = 0.03  # A feature without opinions gets a row if its probability is this far from the one above.
_LEAST_CUE = 0.03
_LEAST_WORD = 0.05
_ENOUGH_USES = 5  # A new feature word, such as "it", stays with this many opinions, however common it is.


def _lean(signs: Sequence[int], prior: float, weight: float) -> float:
    return round((sum(signs) + weight * prior) / (len(signs) + weight) if signs else prior, 3)


def _lexicon(terms: Terms, judging: Rates[str], beside: Sequence[Link], verdicts: Sequence[Verdict]) -> Iterator[Entry]:
    """Each row leans on the one above it in the tree, and the top one on how often the term is an opinion at all."""
    linked = Rates(((link.use.term, above), link.right) for link in beside for above in upwards(link.word.feature))
    signs = defaultdict(list)
    for term, feature, sign, _ in verdicts:
        for above in upwards(feature) if sign is not None else ():
            signs[term, above].append(sign or 0)
    features = defaultdict(set)
    for term, feature in (*linked.seen, *signs):
        features[term].add(feature)
    for term, guess in sorted(terms.items()):
        given = signs[term, ANY]
        probability = linked.share((term, ANY), min(1.5 * judging.share(term, _NEW_TERM, 1), 0.9), 2)
        orientation = _lean(given, guess.orientation, abs(guess.orientation) / 2)
        rows = {
            ANY: Entry(term, ANY, orientation, rounded(probability), linked.seen[term, ANY], len(given), guess.origin)
        }
        yield rows[ANY]
        for feature in sorted(features[term] - {ANY}):
            given, parent = signs[term, feature], rows[upwards(feature)[1]]
            probability = rounded(linked.share((term, feature), parent.probability, 4))
            figures = _lean(given, parent.orientation, 1.5), probability, linked.seen[term, feature], len(given)
            rows[feature] = Entry(term, feature, *figures, guess.origin)
            if given or abs(probability - parent.probability) >= _DIFFERS:
                yield rows[feature]


def _cues(terms: Terms, judging: Rates[str], uses: Sequence[Use], verdicts: Sequence[Verdict]) -> list[Cue]:
    """A guessed term takes the best cue of the term that it is like."""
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


def _words(listed: Sequence[FeatureWord], mentions: Sequence[tuple[FeatureWord, bool]]) -> Iterator[FeatureWord]:
    """A word from the labels stays if it names its feature often enough."""
    words = Rates(mentions)
    features = Rates((word.feature, right) for word, right in mentions if word.source != LABELS)
    overall = features.overall()
    for word in listed:
        learnt = word.source == LABELS
        prior = overall / 2 if learnt else features.share(word.feature, overall, 5)
        if not learnt or words.right[word] > min(_LEAST_WORD * words.seen[word], _ENOUGH_USES - 1):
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
    terms = {
        **guessed,
        **{term: Guess(guessed[term].orientation if term in guessed else 0, LABELS) for term in labelled},
    }

    links = [link for review in observed for link in review.links if link.use.term in terms]
    patterns = linking_patterns([link for link in links if link.use.term in telling])
    find = Patterns(patterns).find
    beside = [
        link
        for link in links
        if nearness(find(TO_OPINION, link.shapes[TO_OPINION]), find(BETWEEN, link.shapes[BETWEEN])) > _BESIDE
    ]
    cues = _cues(terms, judging, uses, verdicts)
    strong = {cue.term for cue in cues if cue.probability > _TELLING and cue.origin == LABELS}
    patterns += context_patterns(
        [link for link in beside if link.use.term in telling], [use for use in uses if use.term in strong]
    )
    return Resources(
        words=list(_words(words, [mention for review in observed for mention in review.mentions])),
        lexicon=list(_lexicon(terms, judging, beside, verdicts)),
        cues=cues,
        patterns=patterns + completing_patterns([tie for review in observed for tie in review.ties]),
    )
