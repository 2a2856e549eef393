"""Fits a classifier to facts with scikit-learn."""

from collections import Counter
from collections.abc import Sequence

from sklearn.feature_extraction.text import CountVectorizer
from sklearn.linear_model import LogisticRegression

from opinery.syntax.pairs.linear import BIAS, Classifier, Facts

Example = tuple[Facts, bool]
_CERTAIN = 3.0
_LEAST_WEIGHT = 0.005


def fit(examples: Sequence[Example], freedom: float) -> Classifier:
    """`freedom` is the inverse of the penalty on weights."""
    answers = Counter(answer for _, answer in examples)
    if len(answers) < 2:
        return Classifier({BIAS: _CERTAIN} if answers[True] else {})
    vectoriser = CountVectorizer(analyzer=list, binary=True)
    rows = vectoriser.fit_transform(facts for facts, _ in examples)
    fitted = LogisticRegression(C=freedom, solver="liblinear", intercept_scaling=3, tol=1e-3, random_state=0)
    fitted.fit(rows, [answer for _, answer in examples])
    weights = zip(vectoriser.get_feature_names_out().tolist(), fitted.coef_[0].round(3).tolist(), strict=True)
    kept = {fact: weight for fact, weight in weights if abs(weight) >= _LEAST_WEIGHT}
    return Classifier(kept | {BIAS: round(float(fitted.intercept_[0]), 3)})
