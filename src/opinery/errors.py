"""The one exception that Opinery raises for a problem that the user can fix."""


class OpineryError(Exception):
    """Its message is one line that names the cause and the fix."""
