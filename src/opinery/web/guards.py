"""Turns away what must not reach the app: other hosts, other sites' pages, and bodies that are too large or no JSON."""

import json
import re
from typing import NoReturn

from starlette.datastructures import Headers, MutableHeaders
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect, Request
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

LARGEST_BODY = 1 << 20
# Any port, so that a tunnel works. A name that an attacker points at 127.0.0.1 is what this keeps out.
_LOOPBACK = re.compile(r"(127\.0\.0\.1|localhost|\[::1\])(:\d{1,5})?", re.IGNORECASE)
_HEADERS = {
    # The report's bars get their widths from style attributes.
    "Content-Security-Policy": "default-src 'none'; script-src 'self'; style-src 'self' 'unsafe-inline'; "
    "connect-src 'self'; img-src data:; form-action 'self'; base-uri 'none'; frame-ancestors 'none'",
    "Cross-Origin-Resource-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cache-Control": "no-store",
}


def _check_origin(headers: Headers, reads: bool) -> None:
    hosts = headers.getlist("host")
    if len(hosts) != 1 or not _LOOPBACK.fullmatch(hosts[0]):
        raise HTTPException(400, "The Host header names another host. Use the address 127.0.0.1 or localhost.")
    own = f"http://{hosts[0]}".lower()
    foreign = headers.get("sec-fetch-site") in ("cross-site", "same-site") or headers.get("origin", own).lower() != own
    # Programs send neither header. Another site may link to a page, but not load one unseen.
    if foreign and not (reads and headers.get("sec-fetch-dest", "document") == "document"):
        raise HTTPException(403, "The request comes from another origin. Send it from the app's own pages.")


def _no_constant(name: str) -> NoReturn:
    raise ValueError(f"{name} is not a number in JSON")


async def _json_body(request: Request) -> bytes:
    too_large = HTTPException(413, f"The body is over {LARGEST_BODY >> 20} MB. For a file, use 'opinery extract'.")
    if int(request.headers.get("content-length", 0)) > LARGEST_BODY:
        raise too_large
    if request.headers.get("content-type", "").partition(";")[0].strip().lower() != "application/json":
        raise HTTPException(415, "The body must be JSON. Send it with the header 'Content-Type: application/json'.")
    body = bytearray()
    async for part in request.stream():  # A chunked body does not say its length.
        body += part
        if len(body) > LARGEST_BODY:
            raise too_large
    try:
        json.dumps(json.loads(body.decode("utf-8-sig"), parse_constant=_no_constant), ensure_ascii=False).encode()
    except UnicodeDecodeError:
        raise HTTPException(400, "The body is not UTF-8. Encode it so.") from None
    except UnicodeEncodeError:
        raise HTTPException(400, "The body holds half of a surrogate pair. Send whole characters.") from None
    except RecursionError:
        raise HTTPException(400, "The body's JSON is nested too deeply. See /docs for its form.") from None
    except ValueError as error:
        raise HTTPException(400, f"The body is not valid JSON ({error}). See /docs for its form.") from None
    return bytes(body)


class Guards:
    """ASGI middleware."""

    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)
        request = Request(scope, receive)
        unread: list[bytes] = []

        async def send_guarded(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_HEADERS)
            await send(message)

        async def receive_again() -> Message:
            return {"type": "http.request", "body": unread.pop()} if unread else await receive()

        try:
            _check_origin(request.headers, reads=request.method in ("GET", "HEAD"))
            unread.append(await _json_body(request) if request.method in ("POST", "PUT") else b"")
        except HTTPException as refusal:
            return await JSONResponse({"detail": refusal.detail}, refusal.status_code)(scope, receive, send_guarded)
        except ClientDisconnect:
            return None
        return await self._app(scope, receive_again, send_guarded)
