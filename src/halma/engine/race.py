"""How the race stands at the root of a search, and the objective that the mover should therefore maximise."""

from functools import cached_property

import numpy as np

from halma.kernel.board import new_struct, slots_for
from halma.kernel.evaluation.nnue import ONE_MOVE
from halma.kernel.evaluation.scoring import FULL_WEIGHT, MOVE, OBJECTIVE, evaluate_seats
from halma.kernel.game import MAX_SEATS, to_state
from halma.kernel.jit import Array, Struct
from halma.rules.cells import Cell, neighbours
from halma.rules.position import Position

_ANY_RETREAT, _USUAL_RETREAT = 32, 1  # in diagonals
_FEW_OUTSIDE = 6  # counters of a seat
# What a move lost by the rival is worth beside one gained. Nearer 1 it wins a little more, in far longer games.
_RIVALRY = 0.8


class Race:
    """`needed` has the moves that each seat still needs, and `lead` how many fewer our side needs than the best other.

    `ours` are the seats of the mover's side, and `rivals` the others that are still in the game.
    """

    def __init__(self, position: Position, network: Struct, accumulator: Struct) -> None:
        self.position, self.network, self.state = position, network, to_state(position)
        rules = position.rules
        self.needed = np.zeros(MAX_SEATS)
        evaluate_seats(network, accumulator, self.state, self.needed)
        self.ours = rules.side_of(position.seat)
        self.rivals = [seat for seat in range(rules.seats) if seat not in self.ours and position.armies[seat]]
        seats = np.arange(MAX_SEATS)
        # The turn in which each seat should arrive, as `halma.kernel.evaluation.scoring` counts it.
        self._arrival = self.needed + position.turn + (seats < position.seat)
        finish = self._arrival + seats / rules.seats
        self._leader = min(map(rules.side_of, self.rivals), key=lambda side: finish[list(side)].max())
        self.lead = float(finish[list(self._leader)].max() - finish[list(self.ours)].max())

    @cached_property
    def _outside(self) -> int:
        """How many of our side's counters are not yet in their targets."""
        return sum(len(self.position.armies[seat]) - self.position.counters_in(seat) for seat in self.ours)

    @cached_property
    def is_parted(self) -> bool:
        """Whether every rival counter is well behind all of ours, and so out of our way for good."""
        theirs = [cell for seat in self.rivals for cell in self.position.armies[seat]]
        return all(self._are_behind(seat, theirs) for seat in self.ours)

    @property
    def is_nearly_in(self) -> bool:
        """Whether two thirds of our counters are in, or all but one."""
        return 3 * self._outside <= sum(len(self.position.armies[seat]) for seat in self.ours) or self._outside == 1

    def objective(self, *, ignore_rivals: bool, leave_early: bool = False) -> Struct:
        """The mover's `OBJECTIVE`: to arrive soon and, unless it ignores them, to delay the leading rivals.

        With `leave_early`, the penalty for counters in foreign yards starts long before the deadline.
        """
        rules, objective = self.position.rules, new_struct(OBJECTIVE)
        objective["seat"], objective["seat_weight"] = self.position.seat, -self._seat_weights(self.ours)
        is_last_few = ignore_rivals and self._outside <= _FEW_OUTSIDE * len(self.ours)
        objective["most_retreat"] = _ANY_RETREAT if is_last_few else _USUAL_RETREAT
        if not ignore_rivals:
            rivalry = _RIVALRY / (len(rules.sides) - 1)
            objective["seat_weight"] += np.rint(rivalry * self._seat_weights(self._leader)).astype(int)
        objective["offset"] = MOVE * (self.lead - objective["seat_weight"] @ self._arrival / FULL_WEIGHT)
        for seat in self.ours:
            for cell, moves in self._deadline_penalties(seat, leave_early).items():
                objective["deadline_penalty"][seat, slots_for(rules.board).of[cell]] = ONE_MOVE * moves
        return objective

    def drops_out(self, state: Struct) -> bool:
        """Whether the mover has missed the deadline in `state`, and is out."""
        return not state["armies"][self.position.seat].any()

    def score_of_arrival(self, turn: int, seat: int) -> int:
        """The score, in units of `MOVE`, of a line in which `seat` completes our side's arrival on `turn`."""
        last = max(self.ours, key=lambda member: self._arrival[member])
        gained = float(self._arrival[last]) - (turn + 1) + (last - seat) / self.position.rules.seats
        return round(MOVE * (self.lead + gained))

    def _seat_weights(self, side: tuple[int, ...]) -> Array:
        """`FULL_WEIGHT`, shared among a side's seats. It arrives with its last seat, so the one that lags gets most."""
        weights = np.zeros(MAX_SEATS, int)
        lag = self._arrival[side[0]] - self._arrival[side[-1]]
        weights[side[0]] = np.clip(round(FULL_WEIGHT / 2 + lag), 3, FULL_WEIGHT - 3)
        weights[side[-1]] += FULL_WEIGHT - weights[side[0]]
        return weights

    def _deadline_penalties(self, seat: int, leave_early: bool) -> dict[Cell, int]:
        """Once the deadline is near, the moves that a counter costs on each cell of a foreign yard, by its depth."""
        rules = self.position.rules
        if rules.deadline is None:
            return {}
        inside = rules.yards - rules.targets[seat]
        steps_out: dict[Cell, int] = {}
        while inside:
            rim = {cell for cell in inside if not inside.issuperset(neighbours(cell, rules.board, rules.dirs))}
            steps_out |= dict.fromkeys(rim or inside, max(steps_out.values(), default=0) + 1)
            inside -= rim or inside
        to_go = sum(steps_out.get(cell, 0) for cell in self.position.armies[seat])
        # With fewer directions a counter is more easily shut in, so it must leave sooner.
        turns_needed = max((to_go + 6) * 8 // rules.dirs, leave_early * rules.deadline * 3 // 5)
        if rules.deadline - self.position.turn > turns_needed:
            return {}
        return {cell: 2 * (steps + 1) for cell, steps in steps_out.items()}

    def _are_behind(self, seat: int, cells: list[Cell]) -> bool:
        """Whether each cell is more than a step behind all of a seat's counters, by file, by rank or by diagonal."""
        view = self.position.rules.geometry.views[seat]

        def measures(cell: Cell) -> tuple[int, int, int]:
            return *view.place[cell], view.advance[cell]

        rear = np.min([measures(cell) for cell in self.position.armies[seat]], axis=0)
        return bool((np.array([measures(cell) for cell in cells]) < rear - (1, 1, 2)).any(axis=1).all())
