"""Tables in the database. A write names the version that it replaces, so of two at once one fails."""

import json
import logging
import sqlite3
from collections.abc import Sequence
from functools import lru_cache
from typing import Any

from halma.rules.position import Position
from halma.web.database import Database
from halma.web.games.player import Player
from halma.web.games.table import Ending, Table, UndoRequest

_RECENT_TABLES = 1024
_LAST_NUMBER = 2**63 - 1
_text = lru_cache(maxsize=64)(Position.__str__)
_log = logging.getLogger(__name__)
_position = lru_cache(maxsize=1024)(Position.parse)


class Store:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._recent: dict[str, Table] = {}

    def table(self, table_id: str) -> Table | None:
        if (recent := self._recent.get(table_id)) and recent.version == self.version(table_id):
            return recent
        rows = self._database.read("SELECT id, version, state FROM games WHERE id = ?", table_id)
        return _decoded(*rows[0]) if rows else None

    def version(self, table_id: str) -> int | None:
        rows = self._database.read("SELECT version FROM games WHERE id = ?", table_id)
        return rows[0][0] if rows else None

    def newest(self, count: int, before: int | None = None) -> list[tuple[int, Table | None]]:
        """Tables with their numbers, by which the next page is found without counting rows."""
        query = "SELECT number, id, version, state FROM games WHERE number < ? ORDER BY number DESC LIMIT ?"
        return [(number, _decoded(*row)) for number, *row in self._database.read(query, before or _LAST_NUMBER, count)]

    def moving_themselves(self) -> list[str]:
        return [row[0] for row in self._database.read("SELECT id FROM games WHERE moves_itself ORDER BY number DESC")]

    def imported_record(self, table_id: str) -> str | None:
        rows = self._database.read("SELECT text FROM records WHERE id = ?", table_id)
        return rows[0][0] if rows else None

    async def add(self, tables: Sequence[Table], records: Sequence[str] = ()) -> None:
        """Add all or none. `records` has the texts of imported games, whose comments a table does not hold."""
        rows = [_encoded(table) for table in tables]
        texts = [(table.id, record) for table, record in zip(tables, records, strict=False)]

        def insert(connection: sqlite3.Connection) -> None:
            _insert(connection, rows)
            connection.executemany("INSERT INTO records VALUES (?, ?)", texts)

        await self._database.write(insert)

    async def replace(self, table: Table, successors: Sequence[Table] = ()) -> bool:
        """Store the next version of a table, with any that it gives rise to, unless another write came first."""
        row, new_rows = _encoded(table), [_encoded(successor) for successor in successors]
        query = """UPDATE games SET version = :version, moves_itself = :moves_itself, state = :state
                   WHERE id = :id AND version = :version - 1"""

        def update(connection: sqlite3.Connection) -> bool:
            if (is_first := connection.execute(query, row).rowcount == 1) and new_rows:
                _insert(connection, new_rows)
            return is_first

        if is_saved := await self._database.write(update):
            self._remember(table)
        return is_saved

    async def delete(self, table_id: str) -> None:
        await self._database.write(lambda connection: connection.execute("DELETE FROM games WHERE id = ?", [table_id]))

    def _remember(self, table: Table) -> None:
        """Spare the next move the decoding. The version is still checked, so this is never out of date."""
        self._recent.pop(table.id, None)
        self._recent[table.id] = table
        if len(self._recent) > _RECENT_TABLES:
            del self._recent[next(iter(self._recent))]


def _insert(connection: sqlite3.Connection, rows: list[dict[str, Any]]) -> None:
    query = "INSERT INTO games (id, version, moves_itself, state) VALUES (:id, :version, :moves_itself, :state)"
    connection.executemany(query, rows)


def _encoded(table: Table) -> dict[str, Any]:
    state = {
        "created": table.created,
        "rules": str(table.rules),
        "players": {seat: vars(player) for seat, player in table.players.items()},
        "start": _text(table.start),
        "position": table.position_text,
        "moves": " ".join(table.moves),
        "movers": table.movers,
        "ending": table.ending and vars(table.ending),
        "undo": table.undo and vars(table.undo),
        "rematch": table.rematch,
    }
    return {"id": table.id, "version": table.version, "moves_itself": table.moves_itself, "state": json.dumps(state)}


def _decoded(table_id: str, version: int, text: str) -> Table | None:
    """SQLite's own check cannot see damage inside a row, and one such game must not hide the others."""
    try:
        return _table(table_id, version, json.loads(text))
    except (ValueError, KeyError, TypeError, AttributeError) as error:
        _log.error("The game %s is damaged, and is left as it is: %s", table_id, error)
        return None


def _table(table_id: str, version: int, state: dict[str, Any]) -> Table:
    return Table(
        players={seat: Player(**player) for seat, player in state["players"].items()},
        start=_position(state["start"], state["rules"]),
        position=_position(state["position"], state["rules"]),
        moves=tuple(state["moves"].split()),
        movers=state["movers"],
        ending=state["ending"] and Ending(**state["ending"]),
        undo=state["undo"] and UndoRequest(**state["undo"]),
        rematch=state["rematch"],
        id=table_id,
        created=state["created"],
        version=version,
    )
