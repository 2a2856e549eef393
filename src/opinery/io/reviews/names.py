"""What a column's name says of its role, in the spellings of the common exports."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable
from functools import lru_cache

from opinery.text.croatian import fold

_OF_REVIEW = "(?:reviews?|comments?|feedback)"
_PREFIX = f"(?:{_OF_REVIEW}|customers?|users?|reviewer|guest|your|data|attributes|dates|im){{0,3}}"
_THING = "(?:product|item|app|hotel|restaurant|business|listing|place|game|movie|book|course|offering)"
_WHEN = "(?:date|time|datetime|timestamp|at|on)"
# Croatian is matched without its diacritics.
_RECENZIJE, _KUPCA = "(?:recenzije|komentara|osvrta)", "(?:kupca|gosta|korisnika)?"
_REBYU = "(?:レビュー|口コミ|クチコミ|コメント)"

# For each role, patterns for the whole of a name's key, best first.
_SPELLINGS = {
    "text": (
        f"(?:product|app|hotel|verified|full|original|raw|clean|cleaned|translated)?{_PREFIX}"
        f"(?:{_OF_REVIEW}(?:description|details?|full|original)?|texts?|body|contents?|message|sentences?|verbatim)"
        f"|(?:tekst|sadrzaj)(?:{_RECENZIJE})?|(?:recenzij[ae]|komentari?|osvrti?|misljenje|dojam|dojmovi){_KUPCA}"
        f"|{_REBYU}(?:本文|内容|文|テキスト|コメント)?|本文|内容|テキスト|ご?(?:感想|意見)|ご?意見ご?感想|お客様の声|自由記述"
        "|bewertung(?:stext)?|rezension|kommentar|avis|commentaire|texte|texto|comentario|resena|recensione",
        f"{_PREFIX}(?:description|opinion|snippet|remarks?|testimonial)|opis|poruka|napomena|備考",
    ),
    "pros": (
        f"{_PREFIX}(?:pros?|positives?|liked|advantages)(?:review|comments?)?(?:text)?"
        "|prednosti|pozitivno|pohvale|(?:良|よ)(?:い|かった)(?:点|ところ)|長所|メリット|満足な?点",
    ),
    "cons": (
        f"{_PREFIX}(?:cons?|negatives?|disliked|disadvantages)(?:review|comments?)?(?:text)?"
        "|nedostat?ci|mane|negativno|zamjerke|(?:悪い|悪かった|気にな(?:る|った)|残念な)(?:点|ところ)|短所|デメリット|不満な?点",
    ),
    "title": (
        f"{_OF_REVIEW}(?:title|headline|heading|header|summary|subject)",
        f"{_PREFIX}(?:title|headline|heading)|naslov(?:{_RECENZIJE})?|{_REBYU}?(?:タイトル|件名|見出し|題名)"
        "|titel|titre|titulo",
        "summary|subject|sazetak",
    ),
    "id": (
        f"{_OF_REVIEW}(?:id|uuid|no|number)|(?:id|broj|sifra){_RECENZIJE}|{_REBYU}(?:id|番号)",
        "id",
        "(?:doc|document|row|record|response|unique)id|uuid|guid|rednibroj|rbr?|番号|管理番号",
    ),
    "product": (
        f"{_THING}(?:name|title)|proizvod|(?:naziv|ime)(?:proizvoda|artikla|hotela|restorana|objekta|aplikacije)"
        "|商品|製品|(?:商品|製品|品|店舗|店|施設|ホテル|宿|アプリ|機種)名|produkt|produit|producto",
        f"{_THING}s?|(?:business|company|location|property)name|artika?l|restoran|objekt|smjestaj|aplikacija|店舗|施設|ホテル|機種",
        f"asin|sku|{_THING}(?:id|asin|sku|code)|packagename|model(?:name)?|parentasin"
        "|sifra(?:proizvoda|artikla)|商品(?:id|コード|番号)|型番",
    ),
    "rating": (
        f"{_PREFIX}(?:overall(?:rating|score|stars)?|(?:rating|score)s?overall)|(?:ukupna|opca)ocjena|総合(?:評価|満足度|点)",
        f"(?:{_THING}|number(?:of)?)?{_PREFIX}(?:(?:star)?ratings?|stars?)|sterne"
        f"|ocje?n[ae]{_KUPCA}|(?:broj)?zvjezdic[ae]|{_REBYU}?(?:評価(?:点|点数|値)?|評点)|星(?:の?数|評価)?|おすすめ度|満足度",
        f"{_PREFIX}(?:score|rate|grade)|bewertung|bodovi|点数|スコア",
    ),
    "date": (
        "unixreviewtime",
        f"{_OF_REVIEW}(?:submit|submission|created|creation|published|posted)?{_WHEN}(?:andtime)?|dateofreview|reviewcreated",
        f"{_PREFIX}(?:{_WHEN}?(?:published|posted|created|creation|submitted|submission|reviewed|written){_WHEN}{{0,2}}|date)"
        f"|datum(?:{_RECENZIJE}|objave|unosa|ivrijeme)?|objavljeno|日付|(?:{_REBYU}|{_REBYU}?(?:投稿|登録|作成|記入))(?:日|日時|日付|年月日)|fecha",
        f"{_WHEN}|{_PREFIX}(?:last)?(?:updated|modified){_WHEN}?|vrijeme|日時|年月日|更新日時?",
    ),
}
_ROLES = {
    role: [re.compile(f"(?:{pattern})(?:label|value|utc)?") for pattern in patterns]
    for role, patterns in _SPELLINGS.items()
}

_CONTACT = re.compile(
    "^mail|(?<!voic)email|address|street|postcode|postalcode|zip|passport|birth|avatar|メール|住所|電話|氏名|名前|投稿者|adresa|telefon"
    "|ニックネーム|(?:ユーザー?|会員|顧客|お客様|購入者|レビュアー)(?:名|id|番号)|^(?:ユーザー?|レビュアー)$|注文番号|郵便番号|生年月日|nadimak|epošta|eposta"
    "|(?:first|last|full|given|family|middle|sur|nick|user|screen|display|profile|real)name"
    "|^(?:name|ime|prezime|imeiprezime|oib|gost|imegosta|brojnarud[zž]be|ip|uid|dob|tel|by|handle|login|order(?:id|no|number)?)$|(?:ed|en)by$"
)
_PERSON = re.compile(
    "user|author|autor|reviewer|customer|client|consumer|guest|passenger|buyer|member|person|profile|account|contact"
    "|respondent|writer|employee|agent|patient|phone|mobile|korisni[kcč]|kupac|kupca|recenzent"
)
_GROUP = re.compile(
    "(?:country|nationality|region|state|city|location|language|type|segment|tier|plan|group|gender|age|level|status"
    "|service|support|model|brand|os|rating|score|count)(?:code)?$"
)
_REPLY = re.compile(
    "reply|replied|(?:owner|developer|company|business|seller|management|hotel)response|responsefrom"
    "|返信|odgovor(?:vlasnika|trgovine|hotela|prodava)"
)


def key(name: str) -> str:
    """A name without its case, spacing and punctuation."""
    folded = unicodedata.normalize("NFKC", name).casefold()
    return "".join(filter(str.isalnum, folded)) or folded.strip()


@lru_cache(maxsize=4096)
def ranks(name: str) -> dict[str, int]:
    """The roles that a name can have, each with its rank: 0 for the clearest spellings."""
    name = fold(unicodedata.normalize("NFKC", name[:100]))
    bare = key(re.sub(r"[(\[【].*|(?<=\D)(?:out.?of.?|/ ?|1.?(?:to.?)?)(?:5|10|100)\W*$", "", name, flags=re.I))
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
