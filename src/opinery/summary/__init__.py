"""What a run's opinions add up to. Each function takes a `Run` and returns a pyarrow table.

Pass one `Tally(run)` in place of the run to let several calls share their work.
"""

from opinery.summary.accounts import accounts, overview, skipped
from opinery.summary.changes import changes
from opinery.summary.comparison import comparison
from opinery.summary.drivers import drivers, priorities
from opinery.summary.features import features, features_by
from opinery.summary.quotes import quotes
from opinery.summary.ratings import rating_check, ratings
from opinery.summary.tally import Tally
from opinery.summary.themes import themes
from opinery.summary.trends import trends

__all__ = [
    "Tally", "accounts", "changes", "comparison", "drivers", "features", "features_by", "overview", "priorities",
    "quotes", "rating_check", "ratings", "skipped", "themes", "trends",
]  # fmt: skip
