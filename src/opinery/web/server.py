"""Serves the app on the loopback interface."""

import errno
import socket
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

import uvicorn
from threadpoolctl import threadpool_limits

from opinery.errors import OpineryError
from opinery.web.app import create_app

HOST, USUAL_PORT = "127.0.0.1", 8765


def _listen(port: int | None) -> socket.socket:
    try:
        listener = socket.create_server((HOST, USUAL_PORT if port is None else port))
    except OSError as error:
        if port is None:
            return _listen(0)
        cause = "is in use" if error.errno == errno.EADDRINUSE else "is not open to you"
        raise OpineryError(f"Port {port} {cause}. Give another --port, or leave it out to get a free one.") from None
    # Connections inherit this. Without it, the body of each answer waits 40 ms for its header to be acknowledged.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def serve(run: Path, port: int | None, ready: Callable[[str], None]) -> None:
    """Serve until interrupted. `ready` is given the address once the run is loaded."""
    app = create_app(run)
    # Requests run side by side, and their small matrix products gain nothing from more threads.
    with _listen(port) as listener, threadpool_limits(1), suppress(KeyboardInterrupt):
        app.state.workbench.load()
        ready(f"http://{HOST}:{listener.getsockname()[1]}/")
        config = uvicorn.Config(app, log_level="warning", ws="none", proxy_headers=False, timeout_graceful_shutdown=3)
        uvicorn.Server(config).run([listener])
