"""The local app: explore a run, shape its taxonomy, correct labels, and try the engine. Needs the extra `web`."""

from opinery.errors import require_extra

require_extra("The app", "web", "fastapi", "uvicorn")
