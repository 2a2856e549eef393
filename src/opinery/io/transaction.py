"""Changes several files of a folder together: after a kill or a power cut, all are changed or none."""

import os
import shutil
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from opinery.errors import OpineryError
from opinery.io.folder import publish

# Not the lock of `mine` and `report`: those treat a save like one from a text editor, and never wait for it.
_LOCK, _DRAFT, _DECIDED = ".opinery-edit-lock", ".opinery-edit-draft", ".opinery-edit"
_PATIENCE = 10


@contextmanager
def locked(folder: Path) -> Iterator[None]:
    """Keeps out other threads and processes, and first finishes a `save` that was cut short."""
    try:
        with FileLock(folder / _LOCK, timeout=_PATIENCE):
            _finish(folder)
            yield
    except Timeout:
        raise OpineryError(f"Another Opinery keeps {folder} locked. Stop it, and try again.") from None


def recover(folder: Path) -> None:
    """Finish a `save` that was cut short. A folder that needs none of this may be read-only."""
    if (folder / _DECIDED).exists():
        with locked(folder):
            pass


def save(folder: Path, files: Mapping[str, bytes]) -> None:
    """Replace the files of these names. Hold `locked` from before reading what they were made of."""
    draft = folder / _DRAFT
    shutil.rmtree(draft, ignore_errors=True)
    draft.mkdir()
    for name, content in files.items():
        (draft / ".partial").write_bytes(content)
        if (folder / name).exists():
            shutil.copymode(folder / name, draft / ".partial")
        publish(draft / ".partial", draft / name)
    _flush(draft)
    draft.rename(folder / _DECIDED)  # From here on the change counts as made.
    _flush(folder)
    _finish(folder)


def _finish(folder: Path) -> None:
    if (folder / _DECIDED).exists():
        for file in sorted((folder / _DECIDED).iterdir()):
            file.replace(folder / file.name)
        _flush(folder)
        (folder / _DECIDED).rmdir()


def _flush(folder: Path) -> None:
    """A new name is safe only once its folder is on disk. Windows has no such call, and needs none."""
    if os.name == "posix":
        handle = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(handle)
        finally:
            os.close(handle)
