"""The engine `patterns`: the resource-based pipeline of Cruz et al. (2013, section 3.3.1)."""

from opinery.domain.taxonomy import Taxonomy
from opinery.errors import OpineryError
from opinery.io.setting import Setting
from opinery.syntax.filters import fix_overlaps
from opinery.syntax.grading import Grade
from opinery.syntax.parsing import Parser
from opinery.syntax.patterns import files
from opinery.syntax.patterns.linking import LinkOpinions, SpotCues
from opinery.syntax.patterns.orienting import JoinWords, OrientByLexicon, SpecialReach
from opinery.syntax.patterns.resources import Patterns, Resources
from opinery.syntax.patterns.weighing import JOIN_PRECISION, SPECIAL_PRECISION, Weigh, parameters
from opinery.syntax.phrasebook import Phrasebook, key
from opinery.syntax.pipeline import Pipeline, Stage
from opinery.syntax.special import LinkSpecial
from opinery.syntax.spotting import SpotFeatures, feature_words

_NEW_WORD = 0.4  # The probability of a word that has joined the taxonomy since learning.


def choosing(resources: Resources, language: str, taxonomy: Taxonomy | None = None) -> list[Stage]:
    """The stages that propose, weigh and orient opinions. The drafts that they leave may overlap."""
    lexicon = Phrasebook(((entry.term, entry) for entry in resources.lexicon), language)
    patterns = Patterns(resources.patterns)
    words = {(key(word.term, language), word.feature): word for word in resources.words}
    known = {term for term, _ in words}
    listed = feature_words(taxonomy) if taxonomy else ()
    new = [word._replace(probability=_NEW_WORD) for word in listed if key(word.term, language) not in known]
    reach = SpecialReach(patterns, parameters(resources.settings)[SPECIAL_PRECISION].value)
    return [
        SpotFeatures([*words.values(), *new], language),
        LinkOpinions(lexicon, patterns),
        SpotCues(resources.cues, patterns, language),
        Weigh(resources.settings),
        LinkSpecial(language, resources.expressions, reach),
        OrientByLexicon(lexicon),
    ]


def stages(resources: Resources, language: str, taxonomy: Taxonomy | None = None) -> list[Stage]:
    """All stages of the engine."""
    join = JoinWords(Patterns(resources.patterns), parameters(resources.settings)[JOIN_PRECISION].value)
    return [*choosing(resources, language, taxonomy), fix_overlaps, Grade(language), join]


def engine(setting: Setting) -> Pipeline:
    """The engine with the resources in the setting's domain folder."""
    if setting.folder is None or not (setting.folder / "patterns").is_dir():
        raise OpineryError(
            f"The engine 'patterns' needs resources learnt from labels, and {setting.folder or 'no --domain'} "
            f"{'has none' if setting.folder else 'is given'}. "
            f"Run: opinery learn LABELS --engine patterns -o {setting.folder or 'DOMAIN'}"
        )
    taxonomy = setting.domain.taxonomy
    resources = files.read(setting.folder / "patterns", taxonomy)
    return Pipeline(Parser.load(setting.language, setting.parser), stages(resources, setting.language, taxonomy))
