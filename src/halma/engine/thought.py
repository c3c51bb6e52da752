"""One search from start to end: which moves to weigh, and how lookahead and planning share the work."""

import random
from collections.abc import Iterator

import numpy as np

from halma.engine.budget import Budget
from halma.engine.deepening import Option, deepen, ranked
from halma.engine.levels import Level
from halma.engine.planning import Outlook, Plan, plan
from halma.engine.race import Race
from halma.errors import IllegalMoveError
from halma.kernel.game import NEVER, decode_move, encode_move, to_state
from halma.kernel.jit import Struct
from halma.kernel.play.lookahead import NO_MOVE, remembered_move
from halma.kernel.play.scoring import DECIDED, MOVE, score_root
from halma.rules.game import Game
from halma.rules.move import Move

_TABLE_ROWS = 1 << 18
_MAX_WIDTH = 1 << 16
_LONGEST_LINE = 24
_LOOKAHEAD_SHARE_NEAR_THE_END = 0.2


class Thought:
    def __init__(self, game: Game, network: Struct, budget: Budget, lines: int) -> None:
        self._game, self._network, self._budget, self._lines = game, network, budget, lines
        self.race = Race(game.position, network, budget.thinkers[0]["tracker"])
        self._table = np.zeros((_TABLE_ROWS, 2), np.int64)

    def glance(self, level: Level, chance: random.Random) -> list[Option]:
        """The moves that a player of this level would weigh, ranked by the position that each leaves."""
        moves = self._game.legal_moves
        scores = self._scores(self.race.state, self.race.aim(alone=self.race.parted), moves)
        self._budget.thinkers[0]["meter"]["nodes"] += len(moves)
        position = self._game.position
        army, held_before = position.armies[position.seat], {p.armies[position.seat] for p in self._game.positions}
        everything, noticed = [], []
        for move, score in zip(moves, scores, strict=True):
            whim = 0 if level.most_nodes is None or abs(score) > DECIDED else chance.randrange(MOVE // 32)
            everything.append(option := Option(encode_move(move), score + whim))
            repeats = not move.is_pass and army - {move.start} | {move.end} in held_before
            if score > DECIDED or (not repeats and chance.random() < level.sight ** (len(move.route) - 2)):
                noticed.append(option)
        noticed, everything = ranked(noticed), ranked(everything)
        return noticed if noticed and noticed[0].score > -DECIDED else everything

    def improve(self, options: list[Option], deepest: int) -> Iterator[tuple[int, list[Option]]]:
        """Ever better rankings, each with its depth in plies, until the budget or the work runs out."""
        race, depth = self.race, 1
        if options[0].score > DECIDED and self._lines == 1:
            return
        finishing = race.parted or race.nearly_in
        if not race.parted:
            until = _LOOKAHEAD_SHARE_NEAR_THE_END if finishing else 1.0
            for depth, options in deepen(race, self._budget, self._table, options, self._lines, deepest, until):  # noqa: B020
                yield depth, options
        if finishing:
            yield from self._finish(options, depth)

    def _finish(self, options: list[Option], depth: int) -> Iterator[tuple[int, list[Option]]]:
        race, budget = self.race, self._budget
        safe = [option.move for option in options if option.score > -DECIDED] or [option.move for option in options]
        plies = len(race.ours) * (int(2 * race.needed[list(race.ours)].max()) + 12)
        outlook, best, width = Outlook(plies, 0), None, 4
        found: list[tuple[Plan | None, bool]] = []
        for thinker in budget.thinkers:
            thinker["aim"] = race.aim(alone=True)

        def work(thinker: Struct, _: int) -> None:
            last_turn = best.arrival - 1 if best and best.arrival < NEVER else NEVER
            found.append(plan(race, thinker, safe, outlook, width, last_turn))

        while width <= _MAX_WIDTH and budget.run(work, [0]):
            better, exhaustive = found.pop()
            if better:
                best = better
                others = [Option(o.move, min(o.score, best.score - 1)) for o in options if o.move != best.moves[0]]
                yield max(depth, len(best.moves)), [Option(best.moves[0], best.score, best.moves), *others]
            if exhaustive:
                return
            width *= 4

    def line(self, option: Option) -> tuple[Move, ...]:
        """The plies that the search expects, each replayed through the rules."""
        position, planned = self._game.position, list(option.plan or (option.move,))
        moves: list[Move] = []
        while len(moves) < _LONGEST_LINE and not position.outcome:
            state = to_state(position)
            if position.seat in self.race.ours and planned:
                code = planned.pop(0)
            else:
                code = remembered_move(self._network, self._budget.thinkers[0], self._table, state)
            if code == NO_MOVE and planned:
                legal = position.legal_moves
                code = encode_move(
                    legal[int(np.argmax(self._scores(state, self.race.rival_aims[position.seat], legal)))]
                )
            try:
                moves.append(position.check(decode_move(code)))
            except IllegalMoveError:
                if not moves:
                    raise
                break  # no move is remembered here, or a rival's reply has crossed the plan
            position = position._after(moves[-1])
        return tuple(moves)

    def _scores(self, state: Struct, aim: Struct, moves: tuple[Move, ...]) -> list[int]:
        codes, scores = np.array([encode_move(move) for move in moves], np.int32), np.zeros(len(moves), np.int32)
        score_root(self._network, self._budget.thinkers[0]["tracker"], aim, state, codes, scores)
        return [int(score) for score in scores]
