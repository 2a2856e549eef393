"""A folder that Opinery owns: one writer at a time, and files that appear whole or not at all."""

from __future__ import annotations

import hashlib
import json
import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from opinery.errors import OpineryError

FORMAT = 1
_LOCK = ".opinery-lock"
_STAGING = ".opinery-staging"
_HARMLESS = {_LOCK, _STAGING, ".DS_Store", "Thumbs.db", "desktop.ini"}


def digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:16]


def publish(source: Path, target: Path) -> None:
    """Move a finished file into place, once it is safely on disk."""
    with source.open("rb+") as file:
        os.fsync(file.fileno())
    source.replace(target)


def read_info(path: Path) -> dict[str, Any] | None:
    """The content of `run.json` or `domain.json`; None if there is no such file of ours."""
    try:
        info = json.loads(path.read_bytes())
    except (FileNotFoundError, NotADirectoryError, ValueError):
        return None
    if not isinstance(info, dict) or not isinstance(info.get("format"), int) or "opinery" not in info:
        return None
    if info["format"] > FORMAT:
        raise OpineryError(
            f"{path.parent} has format {info['format']}, and this Opinery reads up to {FORMAT}. Upgrade Opinery."
        )
    return info


@dataclass(frozen=True)
class Folder:
    """A locked folder. New files are written to `staging`, and replace the old ones only in `commit`."""

    path: Path
    info_name: str
    info: dict[str, Any]

    @property
    def staging(self) -> Path:
        return self.path / _STAGING

    def edited(self, name: str) -> bool:
        """Whether the user made or changed this file."""
        file = self.path / name
        return file.exists() and digest(file.read_bytes()) != self.info.get("written", {}).get(name)

    def stage_info(self, info: dict[str, Any]) -> None:
        from opinery import __version__

        content = json.dumps({**info, "format": FORMAT, "opinery": __version__}, indent=2, sort_keys=True)
        (self.staging / self.info_name).write_text(content + "\n", encoding="utf-8")

    def commit(self) -> None:
        for file in sorted(self.staging.iterdir(), key=lambda file: (file.name == self.info_name, file.name)):
            target = self.path / file.name
            if file.is_file():
                publish(file, target)
            elif not file.name.startswith("."):
                if target.exists():
                    target.rename(self.staging / f".replaced-{file.name}")
                file.rename(target)


@contextmanager
def own(path: Path, info_name: str, *, user_files: frozenset[str] = frozenset()) -> Iterator[Folder]:
    """Lock `path`, which must be new, ours already, or hold nothing but `user_files`."""
    from filelock import FileLock, Timeout

    if path.is_file():
        raise OpineryError(f"{path} is a file. Give -o the name of a folder.")
    others = {file.name for file in path.glob("*")} - _HARMLESS - user_files
    if others and read_info(path / info_name) is None:
        raise OpineryError(f"{path} holds files that are not Opinery's ({min(others)}). Give -o a new or empty folder.")
    path.mkdir(parents=True, exist_ok=True)
    lock = FileLock(path / _LOCK, timeout=0)
    try:
        lock.acquire()
    except Timeout:
        raise OpineryError(f"Another Opinery is working in {path}. Wait for it, or give -o another folder.") from None
    try:
        folder = Folder(path, info_name, read_info(path / info_name) or {})
        shutil.rmtree(folder.staging, ignore_errors=True)
        folder.staging.mkdir()
        if not folder.info:  # Marks the folder as ours, so that a run that is killed can resume in it.
            folder.stage_info({})
            folder.commit()
        yield folder
    finally:
        shutil.rmtree(path / _STAGING, ignore_errors=True)
        lock.release()
