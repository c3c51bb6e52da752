"""What every request passes first: its `Host` and `Origin`, its rate and its size."""

from dataclasses import dataclass
from http import HTTPStatus

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from halma.errors import quoted
from halma.web import limits
from halma.web.addresses import Addresses, host_name, is_loopback
from halma.web.refusal import RefusedError

_SAFETY_HEADERS = [
    (b"content-security-policy", b"default-src 'self'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'"),
    (b"x-content-type-options", b"nosniff"),
    (b"referrer-policy", b"same-origin"),
    (b"cross-origin-resource-policy", b"same-origin"),
    (b"cache-control", b"no-cache"),
]
_PROXY_HEADERS = ("forwarded", "x-forwarded-for", "x-real-ip")


@dataclass(frozen=True)
class Visitor:
    """The owner is whoever is here, at this computer, unless the request shows a token and so acts for a seat."""

    address: str
    is_here: bool
    is_owner: bool


class Guard:
    def __init__(self, app: ASGIApp, addresses: Addresses, rates: limits.Rates) -> None:
        self._app, self._addresses, self._rates = app, addresses, rates

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            return await self._app(scope, receive, send)

        async def send_safely(message: Message) -> None:
            if message["type"] == "http.response.start":
                message["headers"] = [*message.get("headers", ()), *_SAFETY_HEADERS]
            await send(message)

        try:
            visitor = self._admit(scope)
            scope["state"] = {**scope.get("state", {}), "visitor": visitor}
            if scope.get("method") in ("POST", "PUT"):
                receive = await _with_whole_body(scope, receive, _body_limit(scope["path"], visitor))
        except RefusedError as refusal:
            if scope["type"] == "websocket":
                return await send({"type": "websocket.close"})
            answer = JSONResponse({"detail": str(refusal)}, refusal.status, refusal.headers)
            return await answer(scope, receive, send_safely)
        return await self._app(scope, receive, send_safely)

    def _admit(self, scope: Scope) -> Visitor:
        headers = Headers(scope=scope)
        host = headers.get("host", "").lower()
        name = host_name(host) or ""
        # A foreign site can point a name of its own at this address, and then its pages would count as ours.
        if not (is_loopback(name) or name in self._addresses.public):
            raise RefusedError(HTTPStatus.FORBIDDEN, f"the Host {quoted(host)} is not a name of this server")
        origin = headers.get("origin")
        if origin is not None and origin.lower() not in (f"http://{host}", f"https://{host}"):
            raise RefusedError(HTTPStatus.FORBIDDEN, f"requests from the Origin {quoted(origin)} are refused")
        address = scope["client"][0] if scope.get("client") else ""
        is_here = is_loopback(address) and is_loopback(name) and not any(key in headers for key in _PROXY_HEADERS)
        if scope["path"].startswith("/api/"):
            (self._rates.owner if is_here else self._rates.guest).charge(address)
        return Visitor(address, is_here, is_owner=is_here and "authorization" not in headers)


def _body_limit(path: str, visitor: Visitor) -> int:
    if not path.startswith("/api/records"):
        return limits.BODY_BYTES
    return limits.RECORD_BYTES if visitor.is_here else limits.GUEST_RECORD_BYTES


async def _with_whole_body(scope: Scope, receive: Receive, most: int) -> Receive:
    """Read the body up to its limit, and give a `receive` that hands it on."""
    headers = MutableHeaders(scope=scope)
    declared = int(headers.get("content-length", 0))
    body, more = bytearray(), True
    while more and max(declared, len(body)) <= most:
        message = await receive()
        if message["type"] == "http.disconnect":
            raise RefusedError(HTTPStatus.BAD_REQUEST, "the body was cut short")
        body += message.get("body", b"")
        more = message.get("more_body", False)
    if max(declared, len(body)) > most:
        raise RefusedError(HTTPStatus(413), f"the body is larger than the limit of {most:,} bytes")
    # `curl -d` and `urllib` label JSON as a form. The check of `Origin` is what keeps foreign forms out.
    headers["content-type"] = "application/json"
    pending: list[Message] = [{"type": "http.request", "body": bytes(body)}]

    async def replay() -> Message:
        return pending.pop() if pending else await receive()

    return replay
