"""The engines that read dependency parses, as stages of one pipeline. Needs the extra `syntax`."""

from opinery.errors import require_extra

require_extra("This engine", "syntax", "spacy")
