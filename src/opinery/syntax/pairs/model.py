"""All that `pairs` learns, and its files: CSV tables that a person can edit, and one of arrays."""

from __future__ import annotations

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from pathlib import Path
from zipfile import BadZipFile

import numpy as np

from opinery.errors import OpineryError
from opinery.io.tables import number, read_rows, write_rows
from opinery.syntax.opine.clues import Clue, read_clues
from opinery.syntax.pairs.cooccurrence import Latent, Statistics
from opinery.syntax.pairs.facts import GROUPS
from opinery.syntax.pairs.lexicon import Cue, Lexicon
from opinery.syntax.pairs.linear import Classifier

CLASSIFIERS = ("within", "across", "whole", "opinion", "positive")
WEIGHTS, CLUES, CUES, SETTINGS, STATISTICS = "weights.csv", "clues.csv", "cues.csv", "settings.csv", "statistics.npz"
_WEIGHT_COLUMNS, _SETTING_COLUMNS = ("classifier", "fact", "weight"), ("setting", "value")
_THRESHOLD = "threshold"
_MEGABYTES = 200
_AGAIN = "Give the 'opinery learn --engine pairs' command again."


@dataclass(frozen=True)
class Model:
    """`classifiers` has one for each of `CLASSIFIERS`. An opinion needs the confidence `threshold`."""

    lexicon: Lexicon
    statistics: Statistics
    classifiers: Mapping[str, Classifier]
    groups: Collection[str] = GROUPS
    threshold: float = 0.5

    def save(self, folder: Path) -> None:
        weights = (
            (name, fact, weight)
            for name in CLASSIFIERS
            for fact, weight in sorted(self.classifiers[name].weights.items(), key=lambda each: (-abs(each[1]), each))
        )
        write_rows(folder / WEIGHTS, _WEIGHT_COLUMNS, weights)
        write_rows(folder / CLUES, Clue._fields, self.lexicon.own.rows)
        write_rows(folder / CUES, Cue._fields, self.lexicon.cues)
        switches = [(group, int(group in self.groups)) for group in GROUPS]
        write_rows(folder / SETTINGS, _SETTING_COLUMNS, [(_THRESHOLD, self.threshold), *switches])
        judged, belonging, aspecthood = self.statistics.judged, self.statistics.belonging, self.statistics.aspecthood
        nouns = np.array(list(aspecthood), str), np.array(list(aspecthood.values()))
        np.savez_compressed(folder / STATISTICS, *judged.arrays, *belonging.arrays, *nouns)

    @classmethod
    def load(cls, folder: Path, language: str) -> Model:
        for path in (folder / name for name in (WEIGHTS, CLUES, CUES, SETTINGS, STATISTICS)):
            if not path.is_file():
                raise OpineryError(f"{path} is missing. {_AGAIN}")
        settings = _numbers(folder / SETTINGS, _SETTING_COLUMNS, (_THRESHOLD, *GROUPS))
        weights = _numbers(folder / WEIGHTS, _WEIGHT_COLUMNS, CLASSIFIERS)
        if not weights["opinion"]:
            raise OpineryError(f"{folder / WEIGHTS} has no row for the classifier 'opinion'. {_AGAIN}")
        if not 0 <= (threshold := settings[_THRESHOLD].get("", cls.threshold)) <= 1:
            raise OpineryError(f"{folder / SETTINGS} has the threshold {threshold:g}. Give one from 0 to 1.")
        rows = read_rows(folder / CUES, Cue._fields, megabytes=_MEGABYTES)
        cues = [Cue(a.lower(), b.lower(), number(n, folder / CUES, line), *rest) for line, (a, b, n, *rest) in rows]
        return cls(
            Lexicon(list(read_clues(folder / CLUES)), cues, language),
            _statistics(folder / STATISTICS),
            {name: Classifier(found) for name, found in weights.items()},
            [group for group in GROUPS if settings[group].get("", 1)],
            threshold,
        )


def _numbers(path: Path, columns: tuple[str, ...], names: Collection[str]) -> dict[str, dict[str, float]]:
    """A table's last column by its first, and by the one between if there is one."""
    found: dict[str, dict[str, float]] = {name: {} for name in names}
    for line, (name, *between, cell) in read_rows(path, columns, megabytes=_MEGABYTES):
        if name.lower() not in found:
            raise OpineryError(f"{path}, line {line}: there is no {columns[0]} {name!r}. Use: {', '.join(names)}.")
        found[name.lower()]["".join(between)] = number(cell, path, line)
    return found


def _statistics(path: Path) -> Statistics:
    try:
        with np.load(path, allow_pickle=False) as stored:
            *arrays, nouns, values = stored.values()
        aspecthood = dict(zip(nouns.tolist(), values.tolist(), strict=True))
        return Statistics(Latent(*arrays[:4]), Latent(*arrays[4:]), aspecthood)
    except (OSError, ValueError, TypeError, EOFError, BadZipFile):
        raise OpineryError(f"{path} is damaged. {_AGAIN}") from None
