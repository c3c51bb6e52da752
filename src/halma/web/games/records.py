"""Tables to and from game records, and a record's tree of moves as the page takes it."""

import time
from dataclasses import replace
from itertools import takewhile
from typing import Any

from halma.errors import HalmaError, located
from halma.formats.record import Line, Ply, Record
from halma.formats.record_reader import iter_records, read_records
from halma.rules.move import Move
from halma.rules.position import Position
from halma.web import limits
from halma.web.games.player import Player
from halma.web.games.table import Ending, Table


def record_of(table: Table, imported: str | None) -> Record:
    """An imported game keeps its tags, comments and variations, as far as its moves still stand."""
    record = read_records(imported)[0] if imported else Record(table.start, tags=_tags(table))
    moves = [Move.parse(move) for move in table.moves]
    kept = takewhile(lambda pair: pair[0].move == pair[1], zip(record.line.plies, moves, strict=False))
    record.line.plies = [ply for ply, _ in kept]
    record.line.plies += map(Ply, moves[len(record.line.plies) :])
    record.tags["Result"] = (table.ending.winners or "draw") if table.ending else "*"
    if table.ending and table.ending.reason == "resignation":
        record.tags["Termination"] = "resignation"
    return record


def _tags(table: Table) -> dict[str, str]:
    names = {
        seat: player.name or ("Human" if player.is_human else f"Computer, level {player.level}")
        for seat, player in table.players.items()
    }
    return {"Date": time.strftime("%Y.%m.%d", time.localtime(table.created)), **names}


def imported_tables(text: str) -> tuple[list[Table], list[str]]:
    """A table for each game in a file, and the game's own text."""
    tables, texts = [], []
    for number, record in enumerate(iter_records(text), 1):
        if number > limits.IMPORTED_GAMES:
            raise HalmaError(f"a file may hold at most {limits.IMPORTED_GAMES:,} games")
        with located(f"game {number}"):
            check_length(record)
            tables.append(_table_of(record))
        texts.append(str(record))
    return tables, texts


def _table_of(record: Record) -> Table:
    names = (record.tags.get(seat, "")[: limits.NAME_LENGTH] for seat in record.start.rules.letters)
    game = record.game()
    ending = Ending.of(game.position)
    if not ending and record.result != "*":
        winners = "" if record.result == "draw" else record.result
        ending = Ending(winners, "recorded", "The record gives this result, though the moves do not end the game.")
    return replace(
        Table.new(record.start, [Player.parse("human", name) for name in names]),
        position=game.position,
        moves=tuple(map(str, game.moves)),
        movers="".join(position.mover for position in game.positions[:-1]),
        ending=ending,
    )


def check_length(record: Record) -> None:
    if _length(record.line) > limits.PLIES:
        raise HalmaError(f"a game has at most {limits.PLIES:,} plies, variations included")


def _length(line: Line) -> int:
    return sum(1 + sum(map(_length, ply.variations)) for ply in line.plies)


def tree_view(record: Record) -> dict[str, Any]:
    check_length(record)
    start = record.start
    head = {"rules": str(start.rules), "start": str(start), "tags": record.tags, "title": record.title}
    return head | {"line": _line_view(record.line, start)}


def _line_view(line: Line, position: Position) -> dict[str, Any]:
    plies = []
    for ply in line.plies:
        after = position.play(ply.move)
        plies.append(
            {
                "move": str(ply.move),
                "seat": position.mover,
                "turn": position.turn,
                "position": str(after),
                "mark": ply.mark,
                "comments": ply.comments,
                "variations": [_line_view(variation, position) for variation in ply.variations],
            }
        )
        position = after
    return {"comments": line.comments, "plies": plies}
