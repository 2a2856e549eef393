"""Label formats. Each reader gives `Analysis` records whose opinions are the labels."""

from opinery.io.labels.reading import Labels, read_labels
from opinery.io.labels.source import Origin, Problem

__all__ = ["Labels", "Origin", "Problem", "read_labels"]
