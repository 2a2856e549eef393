"""The engines that read dependency parses, as stages of one pipeline. Needs the extra `syntax`."""

from importlib.util import find_spec

from opinery.errors import OpineryError

if not find_spec("spacy"):
    raise OpineryError("This engine needs the extra 'syntax'. In Opinery's folder, run: pip install \".[syntax]\"")
