"""Review tables in: files and data frames as people have them, read as `Review` records."""

from opinery.io.reviews.options import ReadOptions
from opinery.io.reviews.sources import Source
from opinery.io.reviews.table import ReviewTable, read_reviews

__all__ = ["ReadOptions", "ReviewTable", "Source", "read_reviews"]
