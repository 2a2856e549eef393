"""The one exception that Opinery raises for a problem that the user can fix."""

from importlib.util import find_spec


class OpineryError(Exception):
    """Its message is one line that names the cause and the fix."""


def require_extra(job: str, extra: str, *modules: str) -> None:
    """Stop with the command that installs the extra, if one of its modules is missing."""
    if not all(map(find_spec, modules)):
        raise OpineryError(f"{job} needs the extra '{extra}'. In Opinery's folder, run: pip install \".[{extra}]\"")
