"""The `serve` command."""

from pathlib import Path
from typing import Annotated

import typer


def serve(
    run: Annotated[Path, typer.Argument(metavar="RUN", help="A folder written by mine.")],
    port: Annotated[
        int | None, typer.Option(metavar="N", min=0, max=65535, help="Default: 8765, or a free one if that is taken.")
    ] = None,
    browse: Annotated[bool, typer.Option("--open", help="Open the app in your browser.")] = False,
) -> None:
    """Explore a run, shape its taxonomy and correct labels, in a local app."""
    from opinery.web import server

    def ready(address: str) -> None:
        print(f"Opinery is at {address} (Ctrl-C stops it)", flush=True)
        if browse:
            typer.launch(address)

    server.serve(run, port, ready)
