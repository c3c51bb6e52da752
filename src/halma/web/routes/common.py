"""What the routes share. Dependencies are `async`, since FastAPI would send plain ones to a thread."""

import json
from collections.abc import AsyncIterator
from http import HTTPStatus
from typing import Annotated, Any, TypeAlias

from fastapi import Depends
from fastapi.requests import HTTPConnection
from fastapi.responses import StreamingResponse
from starlette.types import Receive, Scope, Send

from halma.web.guard import Visitor
from halma.web.refusal import RefusedError
from halma.web.searches.pool import Search
from halma.web.site import Site

Json: TypeAlias = dict[str, Any]


async def site_of(connection: HTTPConnection) -> Site:
    site: Site = connection.app.state.site
    return site


async def _visitor(connection: HTTPConnection) -> Visitor:
    visitor: Visitor = connection.state.visitor
    return visitor


async def bearer_token(connection: HTTPConnection) -> str:
    scheme, _, token = connection.headers.get("authorization", "").partition(" ")
    if scheme.lower() != "bearer" or not token.strip():
        raise RefusedError(HTTPStatus.UNAUTHORIZED, "send a seat's token, as Authorization: Bearer TOKEN")
    return token.strip()


TheSite = Annotated[Site, Depends(site_of)]
TheVisitor = Annotated[Visitor, Depends(_visitor)]
Token = Annotated[str, Depends(bearer_token)]


async def _owner_only(visitor: TheVisitor) -> None:
    if not visitor.is_owner:
        raise RefusedError(HTTPStatus.FORBIDDEN, "only the owner may do this, at the computer that runs halma")


async def _costly(site: TheSite, visitor: TheVisitor) -> None:
    (site.rates.costly_owner if visitor.is_here else site.rates.costly_guest).charge(visitor.address)


OWNER_ONLY, COSTLY = Depends(_owner_only), Depends(_costly)


class SearchStream(StreamingResponse):
    """A search as lines of JSON: its id, then its events. Closing the connection stops it."""

    def __init__(self, search: Search) -> None:
        self._search = search
        super().__init__(self._lines(), media_type="application/x-ndjson")

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        try:
            await super().__call__(scope, receive, send)
        finally:
            self._search.stop()

    async def _lines(self) -> AsyncIterator[str]:
        yield json.dumps({"id": self._search.id}) + "\n"
        async for event in self._search.events():
            yield json.dumps(event) + "\n"
