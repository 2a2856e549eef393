"""The engine `pairs`: classifiers over aspect-clue pairs (Glavaš et al. 2013, Kobayashi et al. 2007)."""

from opinery.domain.resources import Domain
from opinery.errors import OpineryError
from opinery.io.setting import Setting
from opinery.syntax.filters import Keep, fix_overlaps
from opinery.syntax.opine.features import product_nouns
from opinery.syntax.opine.frames import Frame, grade
from opinery.syntax.opine.phrases import one_per_verb, with_verb
from opinery.syntax.pairs.judging import Judge
from opinery.syntax.pairs.lexicon import Lexicon
from opinery.syntax.pairs.linking import Linker
from opinery.syntax.pairs.model import Model
from opinery.syntax.parsing import Parser
from opinery.syntax.pipeline import Pipeline, Stage
from opinery.syntax.special import LinkSpecial


def spotting(lexicon: Lexicon) -> list[Stage]:
    """The stages that find the candidate clues."""
    return [lexicon.clues, LinkSpecial(lexicon.language), lexicon.likely, with_verb]


def linker(model: Model) -> Linker:
    found = model.classifiers
    return Linker(model.lexicon, model.statistics, model.groups, found["within"], found["across"], found["whole"])


def stages(model: Model, domain: Domain) -> list[Stage]:
    """All stages of the engine."""
    lexicon, link = model.lexicon, linker(model)
    judge = Judge(lexicon, model.classifiers["opinion"], model.classifiers["positive"])
    return [
        *spotting(lexicon),
        link.aspects,
        judge.opinionhood,
        Keep(model.threshold),
        one_per_verb,
        fix_overlaps,
        judge.orient,
        link.chains,
        Frame(lexicon.clues, product_nouns(domain.taxonomy, lexicon.language), by_rule=not link.whole.weights),
        grade(lexicon.clues, domain.scales),
    ]


def engine(setting: Setting) -> Pipeline:
    """The engine that was learnt into the setting's domain folder."""
    if not (setting.folder and (setting.folder / "pairs").is_dir()):
        raise OpineryError(
            "The engine 'pairs' learns from labels. Run `opinery learn LABELS --engine pairs -o DOMAIN`, "
            "and give --domain DOMAIN."
        )
    model = Model.load(setting.folder / "pairs", setting.language)
    return Pipeline(Parser.load(setting.language, setting.parser), stages(model, setting.domain))
