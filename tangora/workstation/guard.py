"""Who may ask, and how much they may send.

Any page in the user's browser can send requests to loopback. Origin gives those away, and Host
gives away a site that has pointed its own name at this machine.
"""

import secrets

from starlette.datastructures import Headers
from starlette.exceptions import HTTPException
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from tangora.profile.archives import LARGEST_ARCHIVE_GIGABYTES
from tangora.workstation.addresses import host_in, is_loopback

LARGEST_UPLOAD_MEGABYTES = 100

_LARGEST_OTHER_MEGABYTES = 1
# The page's own files hold nothing of the user's, and must load before it can present a token.
_PRIVATE = ("/api/", "/v1/")
_POLICY = (
    "default-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; "
    "object-src 'none'; require-trusted-types-for 'script'"
)
_HEADERS = [
    (b"content-security-policy", _POLICY.encode()),
    (b"x-content-type-options", b"nosniff"),
    (b"cross-origin-resource-policy", b"same-origin"),
    (b"referrer-policy", b"same-origin"),
    (b"cache-control", b"no-store"),
]


def refusal(status: int, message: str) -> JSONResponse:
    """Every error has the shape that OpenAI's clients expect."""
    error = {"message": message, "type": "invalid_request_error", "param": None, "code": None}
    return JSONResponse({"error": error}, status)


class Guard:
    """Stands before the application. Beyond loopback any Host will do: the token decides."""

    def __init__(self, app: ASGIApp, *, token: str, is_local: bool) -> None:
        self._app, self._token, self._is_local = app, token, is_local

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                message["headers"] = [*message.get("headers", ()), *_HEADERS]
            await send(message)

        if scope["type"] == "lifespan":
            return await self._app(scope, receive, send)
        headers = Headers(scope=scope)
        try:
            self._admit(scope, headers)
            receive = _limited(receive, headers, scope["path"])
        except HTTPException as error:
            if scope["type"] == "websocket":
                return await send({"type": "websocket.close", "code": 1008})
            return await refusal(error.status_code, error.detail)(scope, receive, send_with_headers)
        return await self._app(scope, receive, send_with_headers)

    def _admit(self, scope: Scope, headers: Headers) -> None:
        host = headers.get("host", "")
        name = host_in(host)
        if name is None or (self._is_local and not is_loopback(name)):
            raise HTTPException(403, "this server answers only as localhost or 127.0.0.1")
        is_private = scope["path"].startswith(_PRIVATE)
        own_origin = f"{scope['scheme'].replace('ws', 'http')}://{host}".lower()
        # An image or a link carries no Origin, but the browser still says where it is from.
        is_linked = is_private and headers.get("sec-fetch-site") in ("cross-site", "same-site")
        if is_linked or headers.get("origin", own_origin).lower() != own_origin:
            raise HTTPException(403, "requests from other sites are refused")
        if is_private and not self._has_token(scope, headers):
            raise HTTPException(401, "the token is missing or wrong; `tangora token` shows it")

    def _has_token(self, scope: Scope, headers: Headers) -> bool:
        # A browser cannot set a WebSocket's headers, so there the token poses as a protocol.
        offered = [each.removeprefix("token.") for each in scope.get("subprotocols", ())]
        offered.append(headers.get("authorization", "").rpartition(" ")[2])
        return any(secrets.compare_digest(each.encode(), self._token.encode()) for each in offered)


def _limited(receive: Receive, headers: Headers, path: str) -> Receive:
    """Refuse a body that is declared too large at once, and any other when it proves so."""
    is_upload = headers.get("content-type", "").lower().startswith("multipart/")
    megabytes = LARGEST_UPLOAD_MEGABYTES if is_upload else _LARGEST_OTHER_MEGABYTES
    if is_upload and path == "/api/backups":
        megabytes = LARGEST_ARCHIVE_GIGABYTES << 10
    n_received = 0

    def check(n_bytes: int) -> None:
        if n_bytes > megabytes << 20:
            kind = "an upload" if is_upload else "a request"
            raise HTTPException(413, f"{kind} is at most {megabytes} MB")

    async def counting() -> Message:
        nonlocal n_received
        message = await receive()
        n_received += len(message.get("body", b""))
        check(n_received)
        return message

    check(int(headers.get("content-length", 0)))
    return counting
