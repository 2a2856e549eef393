"""Reads through HTML tags and entities without losing track of the original offsets."""

import html
import re
from collections.abc import Callable, Sequence

_BREAKS = "br|p|div|li|ul|ol|tr|td|hr|h[1-6]|blockquote"
_INLINE = "a|b|i|u|em|strong|span|font|img|sup|sub|small|table|input|video"
# Only known tags: "<3" and "price < quality >" are the writer's own words.
_MARKUP = re.compile(
    rf"</?(?:(?P<break>{_BREAKS})|{_INLINE})(?:\s+[\w-]+=[^<>]{{0,500}})?\s?/?>"
    r"|(?P<entity>&(?:amp;)?(?:#\d{1,7}|#x[0-9a-f]{1,6}|[a-z]{2,8});)",
    re.IGNORECASE,
)


def _replacement(match: re.Match[str]) -> str:
    if match["entity"]:
        return html.unescape(html.unescape(match[0]))  # Twice, since exports often escape what was escaped already.
    return "\n" if match["break"] else " "


def rewritten(
    text: str, pattern: re.Pattern[str], replacement: Callable[[re.Match[str]], str]
) -> tuple[str, Sequence[int]]:
    """`text` with matches replaced by one character, and for each position (the end included) the one in `text`."""
    parts: list[str] = []
    origins: list[int] = []
    done = 0
    for match in pattern.finditer(text):
        shown = replacement(match)
        if len(shown) == 1:
            parts += text[done : match.start()], shown
            origins += range(done, match.start() + 1)
            done = match.end()
    if not parts:
        return text, range(len(text) + 1)
    origins += range(done, len(text) + 1)
    return "".join(parts) + text[done:], origins


def plain(text: str) -> tuple[str, Sequence[int]]:
    """The text as a browser shows it, and where each of its positions lies in `text`."""
    return rewritten(text, _MARKUP, _replacement)
