"""Finding the costly moves of a game."""

import threading
from collections.abc import Iterator
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from halma.engine.facade import Engine
from halma.rules.game import Game
from halma.rules.move import Move

DEFAULT_SECONDS = 0.2
MISTAKE, BLUNDER = 0.75, 1.5


@dataclass(frozen=True)
class PlyReview:
    """`score` is the mover's lead with the best move, and `loss` how many moves of it the one played gave away."""

    ply: int
    seat: str
    move: Move
    best: Move
    loss: float
    score: float

    @property
    def mark(self) -> str:
        return "??" if self.loss >= BLUNDER else "?" if self.loss >= MISTAKE else ""

    def to_json(self) -> dict[str, Any]:
        return asdict(self) | {"move": str(self.move), "best": str(self.best), "mark": self.mark}


def review(
    game: Game,
    *,
    time: float | None = None,
    nodes: int | None = None,
    stop: threading.Event | None = None,
    weights: Path | str | None = None,
) -> Iterator[PlyReview]:
    """Judge each ply in turn. The limits are for one ply."""
    engine = Engine(seed=0, weights=weights)
    for ply, (position, move) in enumerate(zip(game.positions, game.moves, strict=False), 1):
        found = engine.best(position, time or (None if nodes else DEFAULT_SECONDS), nodes, also=move, stop=stop)
        if stop and stop.is_set():
            return
        played = next(candidate for candidate in found.candidates if candidate.move == move)
        yield PlyReview(ply, position.mover, move, found.move, round(found.score - played.score, 2), found.score)
