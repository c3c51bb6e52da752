"""How the race stands at the root of a search, and what each seat should therefore want."""

from functools import cached_property

import numpy as np

from halma.kernel.board import new_struct, slot_of
from halma.kernel.game import to_state
from halma.kernel.jit import Array, Struct
from halma.kernel.play.network import ONE_MOVE
from halma.kernel.play.scoring import AIM, FULL_CARE, MOVE, estimate_seats
from halma.rules.cells import Cell, coordinates, neighbours
from halma.rules.position import Position

_ANY_RETREAT, _USUAL_RETREAT = 32, 1
_FEW_OUTSIDE = 6
# What a move lost by the rival is worth beside one gained. Nearer 1 it wins a little more, in far longer games.
_RIVALRY = 0.8


class Race:
    def __init__(self, position: Position, network: Struct, tracker: Struct) -> None:
        self.position, self.network, self.state = position, network, to_state(position)
        rules = position.rules
        self.needed = np.zeros(4)
        estimate_seats(network, tracker, self.state, self.needed)
        self.ours = rules.side_of(position.seat)
        self.rivals = [seat for seat in range(rules.seats) if seat not in self.ours and position.armies[seat]]
        seats = np.arange(4)
        # The turn in which each seat should arrive, as `halma.kernel.play.scoring` counts it.
        self._arrival = self.needed + position.turn + (seats < position.seat)
        finish = self._arrival + seats / rules.seats
        self._leader = min(map(rules.side_of, self.rivals), key=lambda side: finish[list(side)].max())
        self.lead = float(finish[list(self._leader)].max() - finish[list(self.ours)].max())

    @cached_property
    def outside(self) -> int:
        """How many of our side's counters are not yet in."""
        return sum(len(self.position.armies[seat]) - self.position.counters_in(seat) for seat in self.ours)

    @cached_property
    def parted(self) -> bool:
        """Whether every rival counter is well behind all of ours, and so out of our way for good."""
        theirs = [cell for seat in self.rivals for cell in self.position.armies[seat]]
        return all(self._behind(seat, theirs) for seat in self.ours)

    @property
    def nearly_in(self) -> bool:
        return 3 * self.outside <= sum(len(self.position.armies[seat]) for seat in self.ours) or self.outside == 1

    def aim(self, *, selfish: bool, wary: bool = False) -> Struct:
        """The mover's aim. A selfish one cares nothing for how long the rivals take; a wary one leaves home early."""
        rules, aim = self.position.rules, new_struct(AIM)
        aim["seat"], aim["care"] = self.position.seat, -self._shares(self.ours)
        aim["retreat"] = _ANY_RETREAT if selfish and self.outside <= _FEW_OUTSIDE * len(self.ours) else _USUAL_RETREAT
        if not selfish:
            aim["care"] += np.rint(_RIVALRY / (len(rules.sides) - 1) * self._shares(self._leader)).astype(int)
        aim["offset"] = MOVE * (self.lead - aim["care"] @ self._arrival / FULL_CARE)
        for seat in self.ours:
            self._set_tolls(aim, seat, wary)
        return aim

    def drops_out(self, state: Struct) -> bool:
        """Whether the mover has missed the deadline in `state`, and is out."""
        return not state["armies"][self.position.seat].any()

    def score_of_arrival(self, turn: int, seat: int) -> int:
        """The score of a line in which `seat` brings our side home on `turn`."""
        last = max(self.ours, key=lambda member: self._arrival[member])
        gained = float(self._arrival[last]) - (turn + 1) + (last - seat) / self.position.rules.seats
        return round(MOVE * (self.lead + gained))

    def _shares(self, side: tuple[int, ...]) -> Array:
        """A side arrives with its last seat, so the partner who lags gets most of the care."""
        shares = np.zeros(4, int)
        lag = self._arrival[side[0]] - self._arrival[side[-1]]
        shares[side[0]] = np.clip(round(FULL_CARE / 2 + lag), 3, FULL_CARE - 3)
        shares[side[-1]] += FULL_CARE - shares[side[0]]
        return shares

    def _set_tolls(self, aim: Struct, seat: int, wary: bool) -> None:
        """As the deadline nears, each step still to go out of a foreign yard costs whole moves."""
        rules = self.position.rules
        if rules.deadline is None:
            return
        inside = rules.yards - rules.targets[seat]
        steps_out: dict[Cell, int] = {}
        while inside:
            rim = {cell for cell in inside if not inside.issuperset(neighbours(cell, rules.board, rules.dirs))}
            steps_out |= dict.fromkeys(rim or inside, max(steps_out.values(), default=0) + 1)
            inside -= rim or inside
        to_go = sum(steps_out.get(cell, 0) for cell in self.position.armies[seat])
        # With fewer directions a counter is more easily shut in, so it must leave sooner.
        notice = max((to_go + 6) * 8 // rules.dirs, wary * rules.deadline * 3 // 5)
        if rules.deadline - self.position.turn <= notice:
            for cell, steps in steps_out.items():
                aim["toll"][seat, slot_of(cell)] = 2 * ONE_MOVE * (steps + 1)

    def _behind(self, seat: int, cells: list[Cell]) -> bool:
        right, bottom = self.position.rules.corners[seat]

        def advances(cell: Cell) -> tuple[int, int, int]:
            file, rank = coordinates(cell)
            file, rank = -file if right else file, -rank if bottom else rank
            return file, rank, file + rank

        rear = np.min([advances(cell) for cell in self.position.armies[seat]], axis=0)
        return bool((np.array([advances(cell) for cell in cells]) < rear - (1, 1, 2)).any(axis=1).all())
