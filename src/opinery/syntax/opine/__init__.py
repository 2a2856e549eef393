"""The engine `opine` (Popescu & Etzioni 2005), which learns what it needs from the unlabelled reviews at hand."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from opinery.io.setting import Setting
from opinery.records import Opinion
from opinery.syntax.opine.survey import sample, survey
from opinery.syntax.opine.verdicts import explicit_features, ranked_opinions, sentence_polarities
from opinery.syntax.parsing import Parsed, Parser
from opinery.syntax.pipeline import Pipeline

__all__ = ["engine", "explicit_features", "ranked_opinions", "sentence_polarities"]


@dataclass(frozen=True)
class _Surveyed(Pipeline):
    """Keeps the trees of the surveyed reviews, as they are about to be asked for."""

    trees: Mapping[str, Parsed]

    def extract(self, texts: Sequence[str]) -> list[list[Opinion]]:
        fresh = iter(self.parser.parse([text for text in texts if text not in self.trees]))
        return [self.opinions(self.trees.get(text) or next(fresh)) for text in texts]


def engine(setting: Setting) -> Pipeline:
    parser = Parser.load(setting.language, setting.parser)
    reviews = sample(setting.corpus(), setting.language)
    trees = parser.parse([review.text for review in reviews])
    found = survey(trees, [review.rating for review in reviews], setting.domain, setting.language)
    return _Surveyed(parser, found.stages(), {tree.text: tree for tree in trees})
