"""Compresses the parts of the page that are shown only on request. report.js opens them."""

import base64
import json
import zlib
from collections import defaultdict

from opinery.report.evidence import Evidence
from opinery.report.rendering import environment


def pack(content: object) -> str:
    text = json.dumps(content, ensure_ascii=False, separators=(",", ":"))
    return base64.b64encode(zlib.compress(text.encode())).decode()


def pack_quotes(evidence: Evidence, room: float, scale: float | None) -> str:
    """As many of the first quotes as fit in `room` bytes: each one's HTML once, and the list for each key."""
    show = environment().get_template("parts.html").module.quote  # type: ignore[attr-defined]
    shown: dict[tuple[int, int, int], str] = {}
    while evidence:
        lists = defaultdict(list)
        for key, quote in evidence:
            # Ordered by review, as quotes of one review share most of their text.
            place = quote["row"], len(quote["before"]) + quote["opinion_start"], quote["aspect_start"] or 0
            if place not in shown:
                shown[place] = str(show(quote, scale))
            lists[key].append(place)
        order = {
            place: index for index, place in enumerate(sorted({place for places in lists.values() for place in places}))
        }
        numbered = {key: [order[place] for place in places] for key, places in lists.items()}
        packed = pack({"quotes": [shown[place] for place in order], "lists": numbered})
        if len(packed) <= room:
            return packed
        evidence = evidence[: int(len(evidence) * 0.95 * room / len(packed))]
    return ""
