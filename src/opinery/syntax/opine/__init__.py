"""The engine `opine` (Popescu & Etzioni 2005), which learns what it needs from the unlabelled reviews at hand."""

from opinery.io.setting import Setting
from opinery.syntax.opine.survey import sample, survey
from opinery.syntax.opine.verdicts import explicit_features, ranked_opinions, sentence_polarities
from opinery.syntax.parsing import Parser
from opinery.syntax.pipeline import Pipeline

__all__ = ["engine", "explicit_features", "ranked_opinions", "sentence_polarities"]


def engine(setting: Setting) -> Pipeline:
    parser = Parser.load(setting.language, setting.parser)
    reviews = sample(setting.corpus(), setting.language)
    trees = parser.parse([review.text for review in reviews])
    found = survey(trees, [review.rating for review in reviews], setting.domain, setting.language)
    return Pipeline(parser, found.stages())
