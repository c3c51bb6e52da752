"""One game of a match, from its opening to its record."""

import random
from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import asdict, dataclass, replace
from typing import Any, TypedDict

from halma.arena.bots import PackedBot
from halma.arena.builtin import StandIn, gains
from halma.arena.player import ForfeitError, Limits, Player
from halma.arena.racing import moves_to_go
from halma.arena.roster import entrant
from halma.errors import IllegalMoveError
from halma.formats.record import Record
from halma.rules.game import Game
from halma.rules.move import PASS, Move
from halma.rules.position import Position
from halma.rules.ruleset import Rules

# Rules without a limit of their own are drawn here, so that every match ends.
LAST_TURN = 1000


@dataclass(frozen=True)
class Pairing:
    """All that decides a game. `names`, `free_moves` and `versions` go by seat.

    A version is a hash of a player's own weights or code. A journal reuses a game only if its pairing is the same.
    """

    number: int
    rules: str
    names: list[str]
    free_moves: list[int]
    limits: Limits
    opening_turns: int
    opening_seed: int
    seed: int
    versions: list[str]

    def to_task(self) -> dict[str, Any]:
        """Without versions it is as earlier releases wrote it, so that their journals resume."""
        return {key: value for key, value in asdict(self).items() if key != "versions" or any(value)}

    @staticmethod
    def from_task(task: dict[str, Any]) -> "Pairing":
        return Pairing(**{"versions": [""] * len(task["names"]), **task, "limits": Limits(**task["limits"])})


class GameResult(TypedDict):
    """`winners`, `moves` and `forfeits` go by seat. `margin` is None unless the winners arrived."""

    winners: list[int]
    reason: str
    moves: list[int]
    margin: int | None
    forfeits: list[str | None]
    record: str


def play_game(task: dict[str, Any], bots: Sequence[PackedBot] = ()) -> GameResult:
    """Play a `Pairing` that has travelled to a worker as JSON. `bots` are the players that were given as functions."""
    pairing, packed = Pairing.from_task(task), {(bot.name, bot.version): bot for bot in bots}
    rules, seeds = Rules.parse(pairing.rules), random.Random(pairing.seed)
    with ExitStack() as stack:
        players = []
        for name, version in zip(pairing.names, pairing.versions, strict=True):
            players.append(
                entrant(packed.get((name, version), name), rules, pairing.limits).make(seeds.getrandbits(31))
            )
            stack.callback(players[-1].close)
        return _Referee(pairing, players).play()


def opening(rules: Rules, turns: int, seed: int) -> Game:
    """A game after some turns of random moves that go forward, and that leave it open."""
    game, chance = Game(rules), random.Random(seed)
    for _ in range(turns * rules.seats):
        gain = gains(game.position)
        move = chance.choice([move for move in gain if gain[move] > 0] or list(gain))
        if game.position.play(move).outcome:
            break
        game.push(move)
    return game


class _Referee:
    def __init__(self, pairing: Pairing, players: list[Player]) -> None:
        self._pairing, self._players = pairing, players
        self._rules = Rules.parse(pairing.rules)
        self._game = opening(self._rules, pairing.opening_turns, pairing.opening_seed)
        self._clocks = [pairing.limits.clock] * self._rules.seats if pairing.limits.clock else None
        self._forfeits: list[str | None] = [None] * self._rules.seats
        self._moves = [0] * self._rules.seats
        for position, move in zip(self._game.positions, self._game.moves, strict=False):
            self._moves[position.seat] += not move.is_pass

    def play(self) -> GameResult:
        for seat in range(self._rules.seats):
            self._prepare(seat)
        for seat, count in enumerate(self._pairing.free_moves):
            self._give_head_start(seat, count)
        game, last_turn = self._game, self._rules.limit or LAST_TURN
        while len(self._sides_left()) > 1 and not game.outcome() and game.position.turn <= last_turn:
            seat = game.position.seat
            if move := self._ask(game, on_clock=True):
                game.push(move)
                self._moves[seat] += not move.is_pass
        return self._result()

    def _prepare(self, seat: int) -> None:
        try:
            if len(self._sides_left()) > 1:
                self._players[seat].prepare()
        except ForfeitError as error:
            self._forfeit(seat, str(error))

    def _give_head_start(self, seat: int, count: int) -> None:
        """A record has no way to write free moves, so the game starts anew from where they lead."""
        for _ in range(count if len(self._sides_left()) > 1 else 0):
            now = self._game.position
            own_turn = replace(now, seat=seat)
            move = self._ask(Game(position=own_turn), on_clock=False) if now.armies[seat] else None
            if move is None or (after := own_turn.play(move)).outcome or after.arrived(seat):
                return
            self._game = Game(position=replace(now, armies=after.armies))
            self._moves[seat] += not move.is_pass

    def _ask(self, game: Game, *, on_clock: bool) -> Move | None:
        """The mover's move, or None if it has just forfeited."""
        seat = game.position.seat
        if game.position.must_pass:
            return PASS
        try:
            move, seconds = self._players[seat].timed_choice(game, self._clocks)
            if self._clocks and on_clock and not self._forfeits[seat]:
                if seconds > self._clocks[seat]:
                    raise ForfeitError("ran out of time on its clock")
                self._clocks[seat] += self._pairing.limits.increment - seconds
            return game.position.check(move)
        except IllegalMoveError as error:
            self._forfeit(seat, f"made an illegal move: {error}")
        except ForfeitError as error:
            self._forfeit(seat, str(error))
        return None

    def _forfeit(self, seat: int, reason: str) -> None:
        self._forfeits[seat] = reason
        self._players[seat] = StandIn(self._pairing.seed)

    def _sides_left(self) -> list[tuple[int, ...]]:
        armies = self._game.position.armies
        return [side for side in self._rules.sides if all(armies[seat] and not self._forfeits[seat] for seat in side)]

    def _result(self) -> GameResult:
        position, letters = self._game.position, self._rules.letters
        if outcome := position.outcome:
            side = list(map(letters.index, outcome.winners))
            winners = [] if any(self._forfeits[seat] for seat in side) else side
            reason: str = outcome.reason
        elif len(left := self._sides_left()) == 1:
            winners, reason = list(left[0]), "forfeit"
        else:
            winners, reason = [], "limit"
        margin = _margin(position, winners) if winners and reason == "yard" else None
        tags = {"Game": str(self._pairing.number), **dict(zip(letters, self._pairing.names, strict=True))}
        tags["Result"] = "".join(letters[seat] for seat in winners) or "draw"
        faults = [f"{letter} {fault}" for letter, fault in zip(letters, self._forfeits, strict=True) if fault]
        tags["Termination"] = "; ".join([reason, *faults])
        if margin is not None:
            tags["Margin"] = str(margin)
        record = str(Record.from_game(self._game, tags))
        return GameResult(
            winners=winners, reason=reason, moves=self._moves, margin=margin, forfeits=self._forfeits, record=record
        )


def _margin(position: Position, winners: list[int]) -> int | None:
    """The moves that the next best side still needed: for partners, the slower one's."""
    rivals = [side for side in position.rules.sides if side[0] not in winners and position.armies[side[0]]]
    return min((max(moves_to_go(position, seat) for seat in side) for side in rivals), default=None)
