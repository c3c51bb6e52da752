"""A round of search for a capture puzzle. Captures cannot be taken back, so it goes forward only."""

from halma.kernel.solver.keys import SCORE_SHIFT, TOP_SCORE
from halma.puzzles.checkpoint import Checkpoint
from halma.puzzles.search.capture import Capture, CaptureExpander
from halma.puzzles.search.crew import Crew
from halma.puzzles.search.level import ancestry
from halma.puzzles.search.rounds import Round


class CaptureRound:
    def __init__(self, family: Capture, crew: Crew, saved: Checkpoint, limit: int | None) -> None:
        self._family, self._expander = family, CaptureExpander(family, family.plan())
        self._round = Round(crew, saved, limit, [self._expander.origin])

    def run(self) -> bool:
        """Whether there is a solution within the limit, of which a shortest is then offered."""
        limit, levels = self._round.limit, self._round.levels[0]
        while len(levels[-1]) and (limit is None or len(levels) <= limit):
            self._expander.aim(None if limit is None else limit - len(levels))
            for block in self._round.deepen(0, self._expander, remembered=None).blocks():
                if len(goals := block[block[:, -1] >> SCORE_SHIFT == TOP_SCORE]):
                    self._expander.offer(ancestry(levels[:-1], goals[0]))
                    return True
            self._family.standing.needs(len(levels))
            self._round.save()
        return False
