"""Games. The owner makes, lists and deletes them; a token plays a seat; an id alone watches."""

import asyncio
from collections.abc import Callable
from contextlib import aclosing, suppress
from typing import Annotated

from fastapi import APIRouter, Query, Request, Response, WebSocket, WebSocketDisconnect
from pydantic import BaseModel, Field, StrictInt

from halma.errors import HalmaError, quoted
from halma.rules.position import Position
from halma.web import limits, views
from halma.web.games.computers import game_arguments
from halma.web.games.player import Player
from halma.web.games.table import Table
from halma.web.refusal import RefusedError
from halma.web.routes.common import (
    COSTLY,
    OWNER_ONLY,
    Json,
    SearchStream,
    TheSite,
    TheVisitor,
    Token,
    bearer_token,
    site_of,
)
from halma.web.site import Site

router = APIRouter(prefix="/api/games")

_HINT_SECONDS = 0.7
_GONE, _TRY_LATER = 4404, 1013  # why a socket is closed


class NewGame(BaseModel):
    rules: str = "halma"
    seats: list[str] | None = Field(None, max_length=4)
    names: list[Annotated[str, Field(max_length=limits.NAME_LENGTH)]] = Field([], max_length=4)
    position: str | None = None


class NewMove(BaseModel):
    move: str
    ply: StrictInt


class Answer(BaseModel):
    accept: bool


def _shown(table: Table) -> Response:
    return Response(views.table_json(table), media_type="application/json")


async def _act(site: Site, game: str, token: str, action: Callable[[Table, str], Table]) -> Response:
    return _shown(await site.lobby.change(game, lambda table: action(table, table.seat_of(token))))


@router.post("/{game}/moves")
async def move(game: str, request: Request) -> Response:
    """The busiest route reads its own arguments, since FastAPI's injection is slow beside the rest."""
    site, token = await site_of(request), await bearer_token(request)
    body = NewMove.model_validate_json(await request.body())
    return await _act(site, game, token, lambda table, seat: table.moved_by(seat, body.move, body.ply))


@router.get("/{game}")
async def show(game: str, site: TheSite) -> Response:
    return _shown(site.lobby.table(game))


@router.post("", dependencies=[OWNER_ONLY])
async def create(body: NewGame, site: TheSite) -> Json:
    start = Position.start(body.rules) if body.position is None else Position.parse(body.position, body.rules)
    seats = ["human", *["computer"] * (start.rules.seats - 1)] if body.seats is None else body.seats
    names = body.names + [""] * len(seats)
    table, tokens = Table.new(start, list(map(Player.parse, seats, names))), {}
    for seat, player in table.players.items():
        if player.is_human:
            player, tokens[seat] = player.with_new_token()
            table = table.with_player(seat, player)
    if table.moves_itself:
        site.computers.check_room()
    await site.lobby.add(table)
    return views.table_view(table) | {"tokens": tokens}


@router.get("", dependencies=[OWNER_ONLY])
async def listing(
    site: TheSite,
    count: Annotated[int, Query(ge=1, le=limits.PAGE_OF_GAMES)] = 24,
    before: Annotated[int | None, Query(ge=1, lt=2**63)] = None,
) -> Json:
    """The newest games. `next` is the `before` of the following page."""
    rows = site.lobby.store.newest(count + 1, before)
    games = [views.summary_view(table) for _, table in rows[:count] if table]
    return {"games": games, "next": rows[count - 1][0] if len(rows) > count else None}


@router.delete("/{game}", dependencies=[OWNER_ONLY])
async def delete(game: str, site: TheSite) -> Json:
    await site.lobby.delete(game)
    return {}


@router.get("/{game}/seat")
async def seat_of_token(game: str, token: Token, site: TheSite) -> Json:
    return {"seat": site.lobby.table(game).seat_of(token)}


@router.post("/{game}/seats/{seat}/token", dependencies=[OWNER_ONLY])
async def new_token(game: str, seat: str, site: TheSite) -> Json:
    """Only hashes are stored, so a lost token can only be replaced. The old one stops working."""
    tokens = []

    def reseat(table: Table) -> Table:
        if seat not in table.players or not table.players[seat].is_human:
            raise HalmaError(f"{quoted(seat)} is not a human's seat in this game")
        player, token = table.players[seat].with_new_token()
        tokens.append(token)
        return table.with_player(seat, player)

    await site.lobby.change(game, reseat)
    return {"token": tokens[-1]}


@router.post("/{game}/undo")
async def ask_to_undo(game: str, token: Token, site: TheSite) -> Response:
    return await _act(site, game, token, Table.undo_asked_by)


@router.post("/{game}/undo/answer")
async def answer_undo(game: str, body: Answer, token: Token, site: TheSite) -> Response:
    return await _act(site, game, token, lambda table, seat: table.undo_answered_by(seat, accept=body.accept))


@router.post("/{game}/resign")
async def resign(game: str, token: Token, site: TheSite) -> Response:
    return await _act(site, game, token, Table.resigned_by)


@router.post("/{game}/rematch", dependencies=[COSTLY])
async def rematch(game: str, site: TheSite, visitor: TheVisitor, request: Request) -> Json:
    if not visitor.is_owner:
        site.lobby.table(game).seat_of(await bearer_token(request))
    site.computers.check_room()
    return {"id": await site.lobby.rematch(game)}


@router.post("/{game}/hint", dependencies=[COSTLY])
async def hint(game: str, token: Token, site: TheSite) -> SearchStream:
    table = site.lobby.table(game)
    table.check_turn(table.seat_of(token))
    site.pool.moves.check_room()
    return SearchStream(site.pool.moves.start("move", **game_arguments(table), time=_HINT_SECONDS))


@router.websocket("/{game}/live")
async def live(game: str, socket: WebSocket, site: TheSite, visitor: TheVisitor) -> None:
    """The whole game at first and after each change, so a page that reconnects has missed nothing."""

    async def tell() -> None:
        with suppress(WebSocketDisconnect):
            async with aclosing(site.lobby.follow(game)) as news:
                async for table in news:
                    await socket.send_text(views.table_json(table) if table else "{}")
            await socket.close(_GONE)

    await socket.accept()
    try:
        with site.sockets.held(visitor.address, is_owner=visitor.is_owner):
            teller = asyncio.create_task(tell())
            try:
                await socket.receive()  # a page sends nothing, so this waits for it to leave
            finally:
                teller.cancel()
                await asyncio.gather(teller, return_exceptions=True)
    except RefusedError as refusal:
        await socket.close(_TRY_LATER, str(refusal))
