"""Rebuilds the table that restores Croatian diacritics: python -m recipes.spellings"""

import gzip
import re
from collections import defaultdict

import wordfreq
from simplemma.strategies.dictionaries import DefaultDictionaryFactory

from opinery.text.croatian import SPELLINGS, fold

# Words of reviews that the sources lack, or that lose to a word of the news. A hyphen stands for any ending.
REVIEW_WORDS = """ćevap- ćevapčić- čist- nečist- tuš- ručnik- ručnic- čaš- šalic- žlic- plaž- ležaljk- ležaj- kožn-
    slušalic- zvučnik- zvučnic- punjač- usisavač- dostavljač- prodavač- prodavačic- čistačic- pržen- prepržen- pečen-
    prepečen- nepečen- nedopečen- začinjen- prezačinjen- nezačinjen- sočn- svjež- žilav- gnjecav- užegl- šunk- pršut-
    rižot- palačink- krumpirić- krilc- sendvič- roštilj- pljeskavic- ražnjić- odličn- preodličn- loš- preloš- užasn-
    prosječn- ispodprosječn- nepraktičn- pretešk- prežestok- zagušljiv- prašnjav- bučn- prebučn- smještaj- narudžb-
    uslužn- neuslužn- ljubazn- predjel- šampinjon- češnjak- kečap- tjestenin- lignj- škamp- njok- štrukl- čips- wc"""
PREFERRED = "loš miš miša cesta niža nižu đuveč đuveča"
ENDINGS = "", "a", "e", "i", "o", "u", "om", "em", "oj", "og", "ih", "im", "ima", "ama"
CROATIAN = re.compile("[a-zčćšžđ]+")
IJEKAVIAN = 10  # The counts pool Croatian with Serbian, which has "deca" for "djeca".
LISTED = 3e-6


def frequencies() -> dict[str, float]:
    """How common each form is. One that wordfreq lacks is far rarer than its lemma."""
    counted = wordfreq.get_frequency_dict("sh")
    lemmas = DefaultDictionaryFactory().get_dictionary("hbs")
    found = {form: counted[lemmas[form]] / 1e4 for form in lemmas if lemmas[form] in counted} | counted
    for word in REVIEW_WORDS.split():
        for form in [word[:-1] + ending for ending in ENDINGS] if word.endswith("-") else [word]:
            found[form] = found.get(form, 0) + LISTED
    found |= dict.fromkeys(PREFERRED.split(), 1)
    return {form: share for form, share in found.items() if CROATIAN.fullmatch(form)}


def main() -> None:
    shares = frequencies()
    alike = defaultdict(list)
    for form, share in shares.items():
        if shares.get(form.replace("dj", "đ"), 0) <= share:
            alike[fold(form)].append((share * (IJEKAVIAN if "dje" in form else 1), form))
    best = sorted(max(forms)[1] for bare, forms in alike.items() if max(forms)[1] != bare)
    SPELLINGS.write_bytes(gzip.compress("\n".join(best).encode(), mtime=0))


if __name__ == "__main__":
    main()
