"""What a search returns."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from halma.rules.move import Move

DECIDED_SCORE = 100.0


@dataclass(frozen=True)
class Candidate:
    """A move, the line that the engine expects from it on, and its score.

    `lead` is how many moves the mover's side is ahead, and `chance` its chance of winning. The score is the lead, or
    ±100 for a win or a loss that is proved against every defence.
    """

    move: Move
    score: float
    line: tuple[Move, ...]
    lead: float = field(default=0.0, kw_only=True)
    chance: float = field(default=0.5, kw_only=True)

    def to_json(self) -> dict[str, Any]:
        line = [str(move) for move in self.line]
        return {"move": str(self.move), "score": self.score, "line": line, "lead": self.lead, "chance": self.chance}


@dataclass(frozen=True)
class Analysis(Candidate):
    """The best move, and what it took to find. `candidates` has it first, then any others that were asked for."""

    depth: int
    nodes: int
    seconds: float
    candidates: tuple[Candidate, ...]
    weights: Path | None = None  # the file that it judged with; None for distance alone

    def to_json(self) -> dict[str, Any]:
        effort: dict[str, Any] = {"depth": self.depth, "nodes": self.nodes, "seconds": round(self.seconds, 4)}
        effort |= {"weights": self.weights.name if self.weights else None}
        return super().to_json() | effort | {"candidates": [candidate.to_json() for candidate in self.candidates]}
