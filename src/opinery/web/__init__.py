"""The local app: explore a run, shape its taxonomy, correct labels, and try the engine. Needs the extra `web`."""

from importlib.util import find_spec

from opinery.errors import OpineryError

if not all(map(find_spec, ("fastapi", "uvicorn"))):
    raise OpineryError("The app needs the extra 'web'. In Opinery's folder, run: pip install \".[web]\"")
