"""Parses the XML label formats into elements that know their line."""

from xml.etree.ElementTree import Element, TreeBuilder
from xml.parsers import expat

from opinery.errors import OpineryError
from opinery.io.labels.source import Source

_LINE = "#line"  # No attribute in a file can have this name.


def tree(source: Source) -> Element:
    """The root element. Expat fetches no external entity, and limits how far internal ones expand."""
    builder, parser = TreeBuilder(), expat.ParserCreate()
    text = source.text.lstrip()
    above = source.line_at(len(source.text) - len(text)) - 1

    def start(tag: str, attributes: dict[str, str]) -> None:
        builder.start(tag, attributes | {_LINE: str(above + parser.CurrentLineNumber)})

    parser.StartElementHandler, parser.EndElementHandler, parser.CharacterDataHandler = start, builder.end, builder.data
    try:
        parser.Parse(text, True)
    except expat.ExpatError as error:
        raise OpineryError(
            f"{source.path}, line {above + error.lineno} is not valid XML ({expat.ErrorString(error.code)}). "
            "Close each tag, and write & as &amp; and < as &lt;."
        ) from None
    return builder.close()


def line_of(element: Element) -> int:
    return int(element.attrib[_LINE])
