"""The `opinery` command. It parses options, calls `Miner`, and prints."""

import errno
import gc
import io
import sys

from opinery.errors import OpineryError


def main() -> None:
    """Run a command, and turn any problem that the user can fix into one line."""
    from opinery.cli.commands import app

    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # A feature's name may not fit the console's encoding.
    gc.set_threshold(50_000)  # Parses and tables are many small objects that live on: collecting finds nothing.
    try:
        app(prog_name="opinery")
    except OpineryError as error:
        sys.exit(f"Error: {error}")
    except MemoryError:
        sys.exit("Error: out of memory. Close other programs or lower --threads, then give the same command again.")
    except OSError as error:
        where = f" ({error.filename})" if error.filename else ""
        full = error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
        fix = (
            "Free some disk space" if full else "Check the path and its permissions, close any program that has it open"
        )
        sys.exit(f"Error: {error.strerror or error}{where}. {fix}, and give the same command again.")
