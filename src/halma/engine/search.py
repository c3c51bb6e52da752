"""One search, from the root moves to the principal variations. `Search.run` has the steps in order."""

import random
from collections.abc import Callable, Iterator
from functools import cache
from pathlib import Path

import numpy as np

from halma.engine.analysis import DECIDED_SCORE, Analysis, Candidate
from halma.engine.evaluation import network_for
from halma.engine.levels import Level
from halma.engine.limits import SearchLimits, SearchThreads, was_stopped
from halma.engine.planning import Planner, longest_move, trust_in_plans
from halma.engine.race import Race
from halma.engine.root_moves import MultiPV, RootMove, ranked
from halma.errors import IllegalMoveError
from halma.kernel.board import new_struct
from halma.kernel.evaluation.scoring import DECIDED, MOVE, static_scores
from halma.kernel.game import OPEN, STATE, decode_move, encode_move, play_move, to_state
from halma.kernel.jit import Struct
from halma.kernel.search.alphabeta import INFINITY, NO_MOVE, search, table_move
from halma.kernel.search.worker import MAX_DEPTH, WORKER
from halma.kernel.threads import interruptibly
from halma.rules.game import Game
from halma.rules.move import Move
from halma.rules.ruleset import Rules

_TABLE_ROWS = 1 << 18
_ROOT_MOVES_SEARCHED = 20  # beyond depth 2, unless the best move loses
_ROOT_MOVES_PLANNED = 4  # each with a beam of its own
_PLANNING_SHARE = 0.85  # of the limits, at full trust in plans
_LONGEST_LINE = 16


class Search:
    """A search of a game's present position. It wants `lines` candidates, with the move `also` among them."""

    def __init__(
        self,
        game: Game,
        level: Level,
        weights: Path | None,
        threads: int,
        limits: SearchLimits,
        lines: int = 1,
        also: Move | None = None,
    ) -> None:
        self._game, self._level, self._weights = game, level, weights
        self._network = network_for(game.rules, weights)
        self._multi_pv = MultiPV(lines, encode_move(game.rules, also) if also else None)
        workers = [new_struct(WORKER) for _ in range(threads)]
        self._threads = SearchThreads(workers, limits.for_search(game.position, level, lines))
        self._max_depth = min(limits.depth or MAX_DEPTH, MAX_DEPTH)
        self._race = Race(game.position, self._network, workers[0]["accumulator"])
        self._table = np.zeros((_TABLE_ROWS, 2), np.int64)  # the transposition table
        # The best that is known so far.
        self._root_moves: list[RootMove] = []
        self._depth = 1

    def run(self, chance: random.Random, report: Callable[[Analysis], None] | None = None) -> Analysis:
        """Search until a limit is met or no work is left. `report` is given each better result."""
        # 1. Rank the root moves by their static scores. For the lowest levels, that is all.
        self._root_moves = self._score_root_moves(chance)
        if len(self._root_moves) == 1 or self._threads.spent >= 1:
            return self._analysis()

        # 2. Share the limits between alpha-beta and planning, by how far plans can be trusted.
        race = self._race
        is_finishing = race.is_parted or race.is_nearly_in
        trust = 1.0 if is_finishing else trust_in_plans(self._game, race.lead)
        multi_pv = self._multi_pv if is_finishing or not trust else self._multi_pv.at_least(_ROOT_MOVES_PLANNED)

        # 3. Deepen alpha-beta iteratively, unless the armies have parted and there is nothing to defend against.
        if not race.is_parted or self._root_moves[0].score > DECIDED:
            for _ in self._deepen(multi_pv, until=1 - _PLANNING_SHARE * trust):
                if report:
                    report(self._analysis())

        # 4. Plan our own moves further ahead, by ever wider beams.
        searched_depth = self._depth
        for ranking in self._plan(multi_pv, trust, is_finishing):
            planned_depth = (len(ranking[0].plan) - 1) * len(self._game.rules.sides) + 1
            self._root_moves, self._depth = ranking, max(searched_depth, planned_depth)
            if report:
                report(self._analysis())
        return self._analysis()

    def _score_root_moves(self, chance: random.Random) -> list[RootMove]:
        """The legal moves, ranked by static score, less repetitions and the chains that a weak level overlooks."""
        game, level, worker = self._game, self._level, self._threads.workers[0]
        moves, seat = game.legal_moves, game.position.seat
        codes, scores = (
            np.array([encode_move(game.rules, move) for move in moves], np.int32),
            np.zeros(len(moves), np.int32),
        )
        # Distance alone does not foresee that the rival's arrivals will shut a straggler in.
        objective = self._race.objective(ignore_rivals=self._race.is_parted, leave_early=not self._weights)
        static_scores(self._network, worker["accumulator"], objective, self._race.state, codes, scores)
        worker["nodes"] += len(moves)
        repetitions = {earlier.armies[seat] ^ game.position.armies[seat] for earlier in game.positions}
        everything, noticed = [], []
        for move, code, score in zip(moves, codes.tolist(), scores.tolist(), strict=True):
            noise = 0 if level.most_nodes is None or abs(score) > DECIDED else chance.randrange(MOVE // 32)
            everything.append(root_move := RootMove(code, score + noise))
            repeats = not move.is_pass and frozenset((move.start, move.end)) in repetitions
            is_seen = not repeats and chance.random() < level.sight ** (len(move.route) - 2)
            if is_seen or score > DECIDED or code == self._multi_pv.also:
                noticed.append(root_move)
        noticed, everything = ranked(noticed), ranked(everything)
        return noticed if noticed and noticed[0].score > -DECIDED else everything

    def _deepen(self, multi_pv: MultiPV, until: float) -> Iterator[None]:
        """Iterative deepening, until that share of the limits is spent. It yields after each new ranking."""
        self._threads.set_objective(self._race.objective(ignore_rivals=False))
        for depth in range(2, self._max_depth + 1):
            before, best = self._root_moves, self._root_moves[0]
            if best.score > DECIDED and (depth > 2 or multi_pv == MultiPV()):
                return
            is_losing = best.score < -DECIDED
            searched = before if depth <= 2 or is_losing else multi_pv.at_least(_ROOT_MOVES_SEARCHED).pick(before)
            scores, is_complete = self._search_root(searched, multi_pv, depth, until)
            if best.move not in scores:
                return
            # Scores swing from one depth to the next, so a move that was not searched keeps its place behind.
            ceiling = scores[best.move] if len(scores) < len(searched) else min(scores.values())
            swing = 0 if abs(ceiling) > DECIDED else scores[best.move] - best.score
            self._root_moves = ranked(
                RootMove(old.move, scores.get(old.move, min(old.score + swing, ceiling - 1))) for old in before
            )
            self._depth = depth - (not is_complete)
            yield
            if not is_complete or (is_losing and self._root_moves[0].score < -DECIDED):
                return

    def _search_root(
        self, root_moves: list[RootMove], multi_pv: MultiPV, depth: int, until: float
    ) -> tuple[dict[int, int], bool]:
        """One iteration, with the root moves shared among the threads (root splitting).

        Gives the score of each move that was finished, and whether all were. Outside `multi_pv` a score is an upper
        bound.
        """
        race, scores = self._race, dict[int, int]()

        def search_one(worker: Struct, root_move: RootMove) -> None:
            move, stack = root_move.move, np.zeros(depth + 1, STATE)
            stack[0] = race.state
            if play_move(self._network["game"], stack[0], move) != OPEN or race.drops_out(stack[0]):
                scores[move] = root_move.score
                return
            known = sorted(scores.values(), reverse=True)
            alpha = known[multi_pv.lines - 1] if len(known) >= multi_pv.lines and move != multi_pv.also else -INFINITY
            score = INFINITY
            if alpha > -INFINITY:
                score = search(self._network, worker, self._table, stack, 0, depth - 1, alpha, alpha + 1)
            if score > alpha:
                score = search(self._network, worker, self._table, stack, 0, depth - 1, alpha, INFINITY)
            if not was_stopped(worker):
                scores[move] = score if score > alpha else min(score, alpha - 1)

        return scores, self._threads.run(search_one, root_moves, until)

    def _plan(self, multi_pv: MultiPV, trust: float, is_finishing: bool) -> Iterator[list[RootMove]]:
        """The rankings of whichever kind of planning can still improve on alpha-beta's."""
        planner, score = Planner(self._race, self._threads, self._max_depth), self._root_moves[0].score
        # Alpha-beta prunes, so a long win of its finding may not be the shortest.
        if is_finishing and (score < DECIDED or self._depth > 3):
            yield from planner.finish(self._root_moves, multi_pv)
        elif trust and abs(score) < DECIDED:
            yield from planner.ahead(self._root_moves, multi_pv, trust)

    def _analysis(self) -> Analysis:
        found = []
        for root_move in self._multi_pv.pick(self._root_moves):
            line = self._principal_variation(root_move)
            found.append(Candidate(line[0], _in_moves(root_move.score), line))
        best, threads = found[0], self._threads
        return Analysis(
            best.move, best.score, best.line, self._depth, threads.nodes, threads.seconds, tuple(found), self._weights
        )

    def _principal_variation(self, root_move: RootMove) -> tuple[Move, ...]:
        """The plies that the search expects, from the plan and the transposition table, each checked by the rules."""
        position, planned = self._game.position, list(root_move.plan or (root_move.move,))
        moves: list[Move] = []
        while len(moves) < _LONGEST_LINE and not position.outcome:
            if position.seat in self._race.ours and planned:
                code = planned.pop(0)
            else:
                code = table_move(self._network, self._threads.workers[0], self._table, to_state(position))
            if code == NO_MOVE and not planned:
                break
            if code == NO_MOVE:
                code = encode_move(position.rules, longest_move(position))
            try:
                moves.append(position.check(decode_move(position.rules, code)))
            except IllegalMoveError:
                if not moves:
                    raise
                break  # a rival's reply has crossed the plan
            position = position.play_unchecked(moves[-1])
        return tuple(moves)


def _in_moves(score: int) -> float:
    most = DECIDED_SCORE if abs(score) > DECIDED else DECIDED_SCORE - 1
    return round(float(np.clip(score / MOVE, -most, most)), 2)


def warm_up(rules: Rules, weights: Path | None) -> None:
    """Load all that a search under these rules needs."""
    load_kernels()
    for each in (None, weights):
        network_for(rules, each)


@cache
def load_kernels() -> None:
    """Call every kernel once, by a search of a tiny game. It runs in a thread, so that Ctrl-C ends a compilation."""

    def tiny_search() -> None:
        Search(Game("halma,size=5,yard=1"), Level(False, None), None, 1, SearchLimits(depth=2)).run(random.Random(0))

    interruptibly(tiny_search, lambda: None)
