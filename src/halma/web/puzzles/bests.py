"""The owner's personal bests, by a puzzle's code."""

from halma.web.database import Database

_KEEP_LOWER = "INSERT INTO bests VALUES (?, ?) ON CONFLICT (puzzle) DO UPDATE SET moves = min(moves, excluded.moves)"


class Bests:
    def __init__(self, database: Database) -> None:
        self._database = database

    def of(self, code: str) -> int | None:
        rows = self._database.read("SELECT moves FROM bests WHERE puzzle = ?", code)
        return rows[0][0] if rows else None

    async def note(self, code: str, moves: int) -> None:
        await self._database.write(lambda connection: connection.execute(_KEEP_LOWER, (code, moves)))
