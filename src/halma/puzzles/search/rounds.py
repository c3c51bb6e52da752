"""A round is one breadth-first search, for solutions within a limit. Its levels are what a checkpoint keeps."""

from collections.abc import Sequence
from itertools import chain
from time import monotonic

import numpy as np

from halma.kernel.jit import Array
from halma.puzzles.checkpoint import Checkpoint
from halma.puzzles.search.crew import Crew, Expander
from halma.puzzles.search.level import BLOCK_ROWS, Level
from halma.puzzles.search.seen import Seen

_SAVE_SECONDS = 0.2  # less work than this is quicker done again than saved


class Round:
    """`levels` has a list for each end that the search grows from. A `limit` of None is no limit."""

    def __init__(self, crew: Crew, saved: Checkpoint, limit: int | None, origins: Sequence[Array]) -> None:
        self.crew, self.limit, self._saved = crew, limit, saved
        self._saved_at = monotonic()
        self._digests: list[list[str]] = [[] for _ in origins]
        self.levels = [[Level(crew.budget, [origin])] for origin in origins]
        if saved.levels and saved.limit == limit:
            self._digests = [list(digests) for digests in saved.levels]
            self.levels = [[self._load(digest) for digest in digests] for digests in self._digests]

    def deepen(self, side: int, expander: Expander, remembered: int | None) -> Level:
        """Add the level of the children that are in none of the last `remembered` levels."""
        levels, found = self.levels[side], Level(self.crew.budget)
        known = [*levels[-remembered if remembered else 0 :], found]
        expected = sum(map(len, known)) + 3 * len(levels[-1])
        seen = Seen(self.crew, lambda: chain.from_iterable(level.blocks() for level in known), expected)
        for rows in self.crew.children(expander, levels[-1].blocks(), len(levels[-1])):
            found.add(seen.fresh(rows))
        levels.append(found)
        return found

    def save(self) -> None:
        """Call once the levels so far are known to hold no solution."""
        if self._saved.folder is None or monotonic() - self._saved_at < _SAVE_SECONDS:
            return
        for levels, digests in zip(self.levels, self._digests, strict=True):
            for level in levels[len(digests) :]:
                digests.append(
                    self._saved.write_level([block.astype("<i8", copy=False).data for block in level.blocks()])
                )
        self._saved.limit, self._saved.levels = self.limit, [list(digests) for digests in self._digests]
        self._saved.save()
        self._saved_at = monotonic()

    def _load(self, digest: str) -> Level:
        words = self.crew.width + 1
        blocks = self._saved.read_level(digest, 8 * words * BLOCK_ROWS)
        return Level(
            self.crew.budget,
            (
                np.frombuffer(data, "<i8", len(data) // (8 * words) * words).reshape(-1, words).astype(np.int64)
                for data in blocks
            ),
        )
