"""Fills a run folder: first the stored extraction, then everything that derives from it."""

import gc
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa

from opinery.domain.placing import Placer
from opinery.domain.resources import Domain, Override, ScaleRow
from opinery.errors import OpineryError
from opinery.io import chunks
from opinery.io.domain import TAXONOMY, read_domain, read_taxonomy, taxonomy_file
from opinery.io.folder import Folder, digest
from opinery.io.phrasings import write_opinions
from opinery.io.run import OPINIONS, REVIEW_COLUMNS, REVIEWS, Extraction, Run, review_keys, write_table
from opinery.miner.extraction import Runner, Task, extract_batches, task_of
from opinery.records import Review
from opinery.report import write_report
from opinery.text.vectors import embed

DISCOVERY_SAMPLE = 12_000


def store(
    folder: Folder,
    stored: chunks.Chunks,
    reviews: Iterable[tuple[Review, str | None]],
    run: Runner,
    advance: Callable[[int], None],
) -> None:
    """Stage the table of reviews, and extract those that are in no chunk yet."""
    known = set(stored.keys().tolist())

    def rows() -> Iterator[tuple[dict[str, Any], Task | None]]:
        for number, (review, language) in enumerate(reviews):
            key = chunks.key(review.text, language)
            row = {name: getattr(review, name, None) for name in REVIEW_COLUMNS.names}
            row |= {"row": number, "review_id": review.id, "key": key, "language": language}
            new = not review.skipped and key not in known
            if new:
                known.add(key)
            yield row, task_of(review, language) if new else None

    def extracted() -> Iterator[dict[str, Any]]:
        with closing(extract_batches(run, rows())) as batches:
            for batch in batches:
                if found := {row["key"]: opinions for row, opinions in batch if opinions is not None}:
                    stored.add(found)
                advance(batch[-1][0]["row"] + 1)
                yield from (row for row, _ in batch)

    write_table(folder.staging / REVIEWS, extracted(), REVIEW_COLUMNS)


def sample(reviews: Iterable[tuple[Review, str | None]]) -> list[tuple[Review, str | None]]:
    """The reviews that `Extraction.sample` would choose, without extracting the others."""
    chosen: dict[int, tuple[Review, str | None]] = {}
    for review, language in reviews:
        if not review.skipped:
            chosen.setdefault(chunks.key(review.text, language), (review, language))
        if len(chosen) > 2 * DISCOVERY_SAMPLE:
            chosen = {key: chosen[key] for key in sorted(chosen)[:DISCOVERY_SAMPLE]}
    return [chosen[key] for key in sorted(chosen)[:DISCOVERY_SAMPLE]]


def check_taxonomy(folder: Folder, given: bytes | None) -> None:
    """Stop before the long part if the run's own taxonomy is broken, or has edits that `given` would replace."""
    file = folder.path / TAXONOMY
    if given is None and file.exists():
        read_taxonomy(file)
    elif folder.edited(TAXONOMY) and file.read_bytes() != given:
        raise OpineryError(
            f"{file} has your edits, and another taxonomy would replace it. "
            f"Pass --taxonomy {file} to keep it, or move it away."
        )


def _same_input(folder: Folder) -> bool:
    """Whether most reviews of the earlier run are still there."""
    earlier = review_keys(folder.path / REVIEWS)
    return 2 * int(np.isin(earlier, review_keys(folder.staging / REVIEWS)).sum()) > len(earlier)


def choose_taxonomy(folder: Folder, given: bytes | None, extraction: Extraction) -> bytes:
    """The given one; else the run's own, if it was edited or the reviews are much the same; else a discovered one."""
    file = folder.path / TAXONOMY
    if given is not None:
        return given
    if file.exists() and (folder.edited(TAXONOMY) or _same_input(folder)):
        return file.read_bytes()

    from opinery.discover import find_taxonomy

    return taxonomy_file(find_taxonomy(extraction.sample(DISCOVERY_SAMPLE), embed))


def _release_memory() -> None:
    """Allocators keep what a step has freed, and the next step's peak would come on top of it."""
    gc.collect()
    for pool in pa.default_memory_pool(), pa.system_memory_pool():
        pool.release_unused()


def derive(folder: Folder, info: dict[str, Any], extraction: Extraction, taxonomy: bytes, domain: Domain) -> None:
    """Place, summarise and report in the staging folder, which holds the reviews; then put it all in place."""
    staged, kept = folder.staging / TAXONOMY, folder.path / TAXONOMY
    unchanged = kept.exists() and kept.read_bytes() == taxonomy
    staged.write_bytes(taxonomy)
    domain = replace(domain, taxonomy=read_taxonomy(staged))
    _release_memory()
    write_opinions(folder.staging / OPINIONS, extraction, Placer(domain, embed))
    info = info | {"written": folder.info.get("written", {}) if unchanged else {TAXONOMY: digest(taxonomy)}}
    folder.stage_info(info)
    folder.stage_info(info | {"counts": Run(folder.staging).count()})
    _release_memory()
    write_report(Run(folder.staging), info["settings"]["by"])
    if unchanged or folder.edited(TAXONOMY):  # The user may have saved an edit while this ran.
        staged.unlink()
    folder.commit()


def extraction_of(run: Path, info: dict[str, Any], reviews: Path) -> Extraction:
    """The stored extraction of a finished run, whose table of reviews is at `reviews`."""
    stored = chunks.Chunks(run, info["model"])
    if not np.isin(review_keys(reviews), stored.keys()).all():
        raise OpineryError(f"Part of the extraction in {run} is missing. Give the 'opinery mine' command again.")
    return Extraction(reviews, stored, info["settings"]["min_confidence"])


def domain_of(info: dict[str, Any]) -> Domain:
    """A run's domain as it is now, or as the run recorded it if that folder is gone."""
    recorded = info["domain"]
    if recorded["path"] and Path(recorded["path"]).is_dir():
        return read_domain(Path(recorded["path"]))
    overrides, scales = map(Override._make, recorded["overrides"]), map(ScaleRow._make, recorded["scales"])
    return Domain(overrides=tuple(overrides), scales=tuple(scales))
