"""The engine `window`: the resource-free pipelines of Cruz et al. (2013, section 3.3.2)."""

from opinery.domain.taxonomy import Taxonomy
from opinery.errors import OpineryError
from opinery.io.setting import Setting
from opinery.syntax.counts import Counts
from opinery.syntax.filters import Keep, drop_unreal, fix_overlaps
from opinery.syntax.grading import Grade
from opinery.syntax.parsing import Parser
from opinery.syntax.pipeline import Pipeline, Stage
from opinery.syntax.special import LinkSpecial
from opinery.syntax.spotting import SpotFeatures
from opinery.syntax.window import corpus
from opinery.syntax.window.implicit import SpotImplicit
from opinery.syntax.window.linking import LinkWindow, WithinWindow
from opinery.syntax.window.orientation import Orient, by_pmi, by_sentiwordnet, by_wordnet

# Each way to orient, with how far a word must lean to be an opinion.
ORIENTATIONS = {"wordnet": 0.01, "sentiwordnet": 0.05, "pmi": 0.2}


def stages(taxonomy: Taxonomy, counts: Counts, language: str = "en", orientation: str = "pmi") -> list[Stage]:
    """All stages of the engine. `counts` come from `corpus.count`."""
    measure = {"wordnet": by_wordnet, "sentiwordnet": by_sentiwordnet, "pmi": by_pmi(counts, language)}[orientation]
    reach = WithinWindow(before=0, after=6) if language == "ja" else WithinWindow()  # Japanese negates afterwards.
    return [
        SpotFeatures.of(taxonomy, language),
        LinkWindow(),
        SpotImplicit(taxonomy, counts, language),
        drop_unreal,
        LinkSpecial(language, reach=reach),
        Orient(measure, orientation),
        Keep(orientation=ORIENTATIONS[orientation]),
        fix_overlaps,
        Grade(language),
    ]


def engine(setting: Setting) -> Pipeline:
    """The engine for the setting's taxonomy, with counts from its corpus."""
    taxonomy, language = setting.domain.taxonomy, setting.language
    orientation = setting.orientation or ("wordnet" if language == "en" else "pmi")
    if orientation not in ORIENTATIONS:
        raise OpineryError(f"There is no orientation '{orientation}'. Use: {', '.join(ORIENTATIONS)}.")
    if orientation != "pmi" and language != "en":
        raise OpineryError(
            f"--orientation {orientation} knows only English, not '{language}'. Use pmi, or leave it out."
        )
    if taxonomy is None:
        raise OpineryError(
            "The engine 'window' needs a taxonomy. Give --taxonomy FILE, "
            "or run `opinery discover FILE -o DOMAIN` and give --domain DOMAIN."
        )
    counts = corpus.count((review.text for review in setting.corpus()), taxonomy, language)
    return Pipeline(Parser.load(language, setting.parser), stages(taxonomy, counts, language, orientation))
