"""Records in and out. A long one takes a while to check, so that happens off the event loop."""

from __future__ import annotations

import json
from asyncio import to_thread

from fastapi import APIRouter, Request, Response
from pydantic import BaseModel, Field

from halma.formats.files import decode
from halma.formats.record import Line, Ply, Record
from halma.formats.record_reader import iter_records
from halma.rules.move import Move
from halma.rules.position import Position
from halma.web.games import records
from halma.web.routes.common import COSTLY, OWNER_ONLY, Json, TheSite
from halma.web.site import Site

router = APIRouter(prefix="/api", dependencies=[COSTLY])


class PlyBody(BaseModel):
    move: str
    mark: str = Field("", pattern=r"^[!?]{0,2}$")
    comments: list[str] = []
    variations: list[LineBody] = []


class LineBody(BaseModel):
    comments: list[str] = []
    plies: list[PlyBody] = []

    def line(self) -> Line:
        plies = [
            Ply(Move.parse(ply.move), ply.mark, ply.comments, [variation.line() for variation in ply.variations])
            for ply in self.plies
        ]
        return Line(plies, self.comments)


class TreeBody(BaseModel):
    rules: str
    start: str
    tags: dict[str, str] = {}
    title: str = ""
    line: LineBody


async def _record(site: Site, game: str) -> Record:
    return await to_thread(records.record_of, site.lobby.table(game), site.lobby.store.imported_record(game))


async def _tree(record: Record) -> Response:
    """Written by the standard library, since FastAPI's own writer stops short of the deepest variations."""
    return Response(await to_thread(lambda: json.dumps(records.tree_view(record))), media_type="application/json")


async def _download(record: Record, name: str) -> Response:
    text = await to_thread(str, record)
    headers = {"Content-Disposition": f'attachment; filename="{name}.halma"'}
    return Response(text.encode(errors="replace"), media_type="text/plain", headers=headers)


@router.get("/games/{game}/record")
async def export(game: str, site: TheSite) -> Response:
    return await _download(await _record(site, game), f"game-{game[:6]}")


@router.get("/games/{game}/tree")
async def game_tree(game: str, site: TheSite) -> Response:
    return await _tree(await _record(site, game))


@router.post("/records", dependencies=[OWNER_ONLY])
async def import_games(request: Request, site: TheSite) -> Json:
    """The body is a file, byte for byte. Either all of its games are stored or none."""
    tables, texts = await to_thread(records.imported_tables, decode(await request.body()))
    await site.lobby.store.add(tables, texts)
    return {"ids": [table.id for table in tables]}


@router.post("/records/read")
async def read_tree(request: Request) -> Response:
    """The first game of a file, which is not stored."""
    text = decode(await request.body())
    return await _tree(await to_thread(next, iter_records(text)))


@router.post("/records/write")
async def write_tree(body: TreeBody) -> Response:
    record = Record(Position.parse(body.start, body.rules), body.line.line(), body.tags, body.title)
    records.check_length(record)
    return await _download(record, "analysis")
