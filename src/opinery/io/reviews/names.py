"""What a column's name says of its role, in the spellings of the common exports."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable
from functools import lru_cache

_OF_REVIEW = "(?:reviews?|comments?|feedback)"
_PREFIX = f"(?:{_OF_REVIEW}|customers?|users?|reviewer|guest|your|data|attributes|dates|im){{0,3}}"
_THING = "(?:product|item|app|hotel|restaurant|business|listing|place|game|movie|book|course|offering)"
_WHEN = "(?:date|time|datetime|timestamp|at|on)"

# For each role, patterns for the whole of a name's key, best first.
_SPELLINGS = {
    "text": (
        f"(?:product|app|hotel|verified|full|original|raw|clean|cleaned|translated)?{_PREFIX}"
        f"(?:{_OF_REVIEW}(?:description|details?|full|original)?|texts?|body|contents?|message|sentences?|verbatim)"
        "|tekst(?:recenzije)?|recenzij[ae]|komentari?|(?:レビュー|口コミ)(?:本文|内容)?|本文|コメント|感想"
        "|bewertung(?:stext)?|rezension|kommentar|avis|commentaire|texte|texto|comentario|reseña|recensione",
        f"{_PREFIX}(?:description|opinion|snippet|remarks?|testimonial)",
    ),
    "pros": (f"{_PREFIX}(?:pros?|positives?|liked|advantages)(?:review|comments?)?(?:text)?|prednosti|良い点",),
    "cons": (f"{_PREFIX}(?:cons?|negatives?|disliked|disadvantages)(?:review|comments?)?(?:text)?|nedostaci|悪い点",),
    "title": (
        f"{_OF_REVIEW}(?:title|headline|heading|header|summary|subject)",
        f"{_PREFIX}(?:title|headline|heading)|naslov|(?:レビュー)?タイトル|titel|titre|título",
        "summary|subject",
    ),
    "id": (f"{_OF_REVIEW}(?:id|uuid|no|number)", "id", "(?:doc|document|row|record|response|unique)id|uuid|guid"),
    "product": (
        f"{_THING}(?:name|title)|proizvod|商品名?|製品名?|produkt|produit|producto",
        f"{_THING}s?|(?:business|company|location|property)name",
        f"asin|sku|{_THING}(?:id|asin|sku|code)|packagename|model(?:name)?|parentasin",
    ),
    "rating": (
        f"{_PREFIX}(?:overall(?:rating|score|stars)?|(?:rating|score)s?overall)",
        f"(?:{_THING}|number(?:of)?)?{_PREFIX}(?:(?:star)?ratings?|stars?)|ocjena|評価|星|sterne",
        f"{_PREFIX}(?:score|rate|grade)|bewertung",
    ),
    "date": (
        "unixreviewtime",
        f"{_OF_REVIEW}(?:submit|submission|created|creation|published|posted)?{_WHEN}(?:andtime)?|dateofreview|reviewcreated",
        f"{_PREFIX}(?:{_WHEN}?(?:published|posted|created|creation|submitted|submission|reviewed|written){_WHEN}{{0,2}}|date)"
        "|datum|日付|投稿日時?|fecha",
        f"{_WHEN}|{_PREFIX}(?:last)?(?:updated|modified){_WHEN}?",
    ),
}
_ROLES = {
    role: [re.compile(f"(?:{pattern})(?:label|value|utc)?") for pattern in patterns]
    for role, patterns in _SPELLINGS.items()
}

_CONTACT = re.compile(
    "^mail|(?<!voic)email|address|street|postcode|postalcode|zip|passport|birth|avatar|メール|住所|電話|氏名|名前|投稿者|adresa|telefon"
    "|(?:first|last|full|given|family|middle|sur|nick|user|screen|display|profile|real)name"
    "|^(?:name|ime|prezime|imeiprezime|ip|uid|dob|tel|by|handle|login|order(?:id|no|number)?)$|(?:ed|en)by$"
)
_PERSON = re.compile(
    "user|author|autor|reviewer|customer|client|consumer|guest|passenger|buyer|member|person|profile|account|contact"
    "|respondent|writer|employee|agent|patient|phone|mobile|korisnik|kupac"
)
_GROUP = re.compile(
    "(?:country|nationality|region|state|city|location|language|type|segment|tier|plan|group|gender|age|level|status"
    "|service|support|model|brand|os|rating|score|count)(?:code)?$"
)
_REPLY = re.compile("reply|replied|(?:owner|developer|company|business|seller|management|hotel)response|responsefrom")


def key(name: str) -> str:
    """A name without its case, spacing and punctuation."""
    folded = unicodedata.normalize("NFKC", name).casefold()
    return "".join(filter(str.isalnum, folded)) or folded.strip()


@lru_cache(maxsize=4096)
def ranks(name: str) -> dict[str, int]:
    """The roles that a name can have, each with its rank: 0 for the clearest spellings."""
    bare = key(re.sub(r"[(\[].*|(?<=\D)(?:out.?of.?|/ ?|1.?(?:to.?)?)(?:5|10|100)\W*$", "", name[:100], flags=re.I))
    found: dict[str, int] = {}
    for role, patterns in _ROLES.items():
        for rank, pattern in enumerate(patterns):
            if pattern.fullmatch(bare):
                found.setdefault(role, rank)
    return found


def is_private(name: str) -> bool:
    """Whether a column identifies a person. A shop's reply does too, as it greets the writer by name."""
    bare = key(name)
    return bool(_CONTACT.search(bare) or _REPLY.search(bare) or (_PERSON.search(bare) and not _GROUP.search(bare)))


def distinct(names: Iterable[str]) -> list[str]:
    """Tidy names, with a number after each repeat so that a flag can pick it."""
    seen: Counter[str] = Counter()
    result = []
    for name in (" ".join(name.split()) for name in names):
        seen[key(name)] += 1
        result.append(f"{name} ({seen[key(name)]})" if name and seen[key(name)] > 1 else name)
    return result


def listed(names: Iterable[str], most: int = 20) -> str:
    """Names or values for a one-line message."""
    shown = [repr(name[:60]) for name in names]
    return ", ".join(shown[:most]) + (", ..." if len(shown) > most else "")


def position(wanted: str, names: list[str]) -> int | None:
    """Where the name that the user typed stands: the exact spelling if there is one, else any of the same key."""
    keys = [key(name) for name in names]
    return names.index(wanted) if wanted in names else keys.index(key(wanted)) if key(wanted) in keys else None
