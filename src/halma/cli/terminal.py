"""A game in the terminal, from the first prompt to the saved record."""

import contextlib
import os
import shlex
import sys
import textwrap
from collections.abc import Iterator
from datetime import datetime
from pathlib import Path

import platformdirs

from halma.arena.builtin import gains
from halma.arena.player import ForfeitError, Player
from halma.arena.roster import Entrant
from halma.cli.board import print_board
from halma.cli.clocks import FlagFallError, TerminalClocks
from halma.cli.common import announce_compiles, note
from halma.cli.process import uninterrupted
from halma.cli.saving import SavedGame
from halma.engine import Engine
from halma.errors import HalmaError, IllegalMoveError, NotationError, quoted
from halma.formats.files import tidy
from halma.formats.record import Ply, Record
from halma.rules.cells import cell_name, parse_cell
from halma.rules.move import PASS, Move
from halma.rules.position import FULL_TARGET_RULE, Outcome, Position

_COMMANDS = """\
  moves [CELL]  list your moves, or those of one counter
  hint          ask the computer for a move
  undo          go back to your last move
  save [FILE]   write the game to a file
  resign        give up
  quit          stop; the game is kept
On the board + is an empty cell of a yard, * the last route and [A] its end."""
_LONG_HOPS = (
    "A hop may go over a distant counter, to the cell as far beyond it, if every other cell on the way is empty."
)
_STAR_NAMES = "The star on the right names the cells, with your counters in capitals."
_HINT_SECONDS = 0.5


class _Leave(Exception):  # noqa: N818 - no error
    """The player has stopped playing."""


class TerminalGame:
    """Plays on in a game, which is saved to `file` after each move. `entrants` has each seat's, or None for a human.

    `seats` is the value of `--seats` with which to go on later, where the record is not enough.
    """

    def __init__(
        self,
        saved: SavedGame,
        entrants: list[Entrant | None],
        clocks: TerminalClocks | None,
        file: Path | None,
        seed: int | None,
        seats: str | None,
    ) -> None:
        self._saved, self._record, self._game = saved, saved.record, saved.record.game()
        self._entrants, self._clocks, self._file, self._seed, self._seats = entrants, clocks, file, seed, seats
        self._players: dict[int, Player] = {}
        self._has_engine = any(each and each.engine for each in entrants)
        self._unsaved = self._greeted = False

    def run(self) -> None:
        if self._file:
            self._save(self._file)
        try:
            with contextlib.suppress(_Leave), contextlib.ExitStack() as stack:
                if self._record.result == "*" and not self._game.outcome():
                    self._seat_players(stack)
                    self._play_to_the_end()
                print_board(self._game)
                print(_ending(self._game.outcome(), self._record))
        finally:
            with uninterrupted():
                self._keep()

    def _seat_players(self, stack: contextlib.ExitStack) -> None:
        if self._has_engine:
            announce_compiles()
        stride = max(4, len(self._entrants))  # each seat has a seed of its own, which no other --seed gives
        for seat, each in enumerate(self._entrants):
            if each:
                self._players[seat] = player = each.make(None if self._seed is None else stride * self._seed + seat)
                stack.callback(player.close)
                player.faces_a_human = None in self._entrants
                with self._blaming(seat):
                    player.prepare()

    @contextlib.contextmanager
    def _blaming(self, seat: int) -> Iterator[None]:
        """A player that fails stops the game and leaves it open, so that its author can mend it and go on."""
        try:
            yield
        except (ForfeitError, IllegalMoveError) as error:
            if self._clocks and not self._clocks.left(seat):
                raise FlagFallError from None
            fault = f"made an illegal move: {error}" if isinstance(error, IllegalMoveError) else error
            raise HalmaError(f"the player of {self._game.rules.letters[seat]} {fault}") from None

    def _play_to_the_end(self) -> None:
        if sys.stdin.isatty():
            with contextlib.suppress(ImportError):
                import readline  # noqa: F401 - gives `input` line editing
        if all(self._entrants):
            print("The computers play.")
        if self._clocks:
            print("The clocks run once each seat has moved, and a side that runs out of time loses.")
        try:
            while not self._game.outcome():
                self._ply()
        except FlagFallError:
            print()
            self._concede("time", "has run out of time")

    def _ply(self) -> None:
        position, clocks = self._game.position, self._clocks
        if position.must_pass:
            self._play(PASS)
            return
        if clocks:
            clocks.run(position.seat if self._is_timed else None)
        if player := self._players.get(position.seat):
            left = [clocks.left(seat) for seat in range(position.rules.seats)] if clocks else None
            with self._blaming(position.seat):
                self._play(player.choose(self._game, left))
            if all(self._entrants) and sys.stdout.isatty():
                print_board(self._game)
        else:
            self._greet()
            print_board(self._game)
            self._warn_of_deadline()
            while self._game.position is position:
                self._prompt()

    def _greet(self) -> None:
        if not self._greeted:
            print(f"Type a move such as {_example(self._game.position)}, or help.")
            if self._game.rules.star:
                print(_STAR_NAMES)
        self._greeted = True

    def _prompt(self) -> None:
        position = self._game.position
        state = f"{position.counters_in(position.seat)}/{len(position.armies[position.seat])} in"
        state += f"; {self._clocks.shown(position.rules.letters)}" if self._clocks else ""
        try:
            with self._clocks.watched() if self._clocks else contextlib.nullcontext():
                line = tidy(input(f"Turn {position.turn}, {position.mover} to move ({state})> ")).strip()
        except (EOFError, OSError):  # the second is a terminal that has closed
            print()
            raise _Leave from None
        try:
            self._obey(line)
        except HalmaError as error:
            note(f"{error}." + " Type help for the commands." * isinstance(error, NotationError))

    def _obey(self, line: str) -> None:
        word, _, rest = line.partition(" ")
        match word.lower():
            case "":
                pass
            case "help" | "?":
                print(_help(self._game.position))
            case "moves":
                self._list_moves(rest.strip())
            case "hint":
                if not self._has_engine:
                    announce_compiles()
                print(f"Try {Engine().best(self._game, _HINT_SECONDS).move}.")
            case "undo":
                self._undo()
            case "save":
                name = rest.strip().strip("\"'")
                self._save(Path(os.path.expanduser(name)) if name else self._file or _new_file())  # noqa: PTH111
                print(f"Saved to {self._file}.")
            case "resign":
                self._concede("resignation", "resigns")
            case "quit" | "exit" | "q":
                raise _Leave
            case _:
                self._play(Move.parse(line))

    def _list_moves(self, cell: str) -> None:
        start = parse_cell(cell) if cell else None
        listed = " ".join(str(move) for move in self._game.legal_moves if start in (None, move.start))
        print(textwrap.fill(listed, 79, break_on_hyphens=False) or f"You have no move from {cell}.")

    def _play(self, move: Move) -> None:
        before = self._game.position
        with uninterrupted():
            move = before.check(move)
            if self._clocks:
                self._clocks.press()
            self._game.push(move)
            self._saved.add(Ply(move), before)
            self._changed()
        print(f"{before.turn}. {before.mover} " + ("passes" if move.is_pass else f"plays {move}"), flush=True)
        if not self._game.position.armies[before.seat]:
            side = [before.rules.letters[seat] for seat in before.rules.side_of(before.seat)]
            who = "is out" if len(side) == 1 else f"{' and '.join(side)} are out"
            print(f"{before.mover} has missed the deadline, and {who}.")

    def _undo(self) -> None:
        """Go back to the last move that a human chose."""
        played = zip(self._game.positions, self._game.moves, strict=False)
        chosen = [ply for ply, (at, move) in enumerate(played) if not (self._entrants[at.seat] or move.is_pass)]
        if not chosen:
            raise HalmaError("There is no move of yours to take back")
        with uninterrupted():
            taken_back = [self._take_back() for _ in self._game.moves[chosen[-1] :]]
            self._saved.truncate(chosen[-1])
            self._changed()
        for move in taken_back:
            print(f"Took back {move}.")

    def _take_back(self) -> Move:
        move = self._game.pop()
        if self._clocks and self._is_timed and not move.is_pass:
            self._clocks.take_back(self._game.position.seat)
        return move

    @property
    def _is_timed(self) -> bool:
        """Clocks start once each seat has moved."""
        return len(self._game.moves) >= self._game.rules.seats

    def _concede(self, termination: str, words: str) -> None:
        """The game goes to the other side, or of several to the one with the most counters in."""
        position, rules = self._game.position, self._game.rules
        others = [side for side in rules.sides if position.seat not in side and position.armies[side[0]]]
        leaders = max(others, key=lambda side: sum(map(position.counters_in, side)))
        winners = "".join(rules.letters[seat] for seat in leaders)
        self._changed(winners, termination)
        print(f"{position.mover} {words}. {_wins(winners)}.")
        raise _Leave

    def _warn_of_deadline(self) -> None:
        position, rules = self._game.position, self._game.rules
        late = position.armies[position.seat] & (rules.yards - rules.targets[position.seat])
        if late and rules.deadline and rules.deadline - position.turn <= 2 * len(late) + 3:
            print(f"Leave every yard but your target by turn {rules.deadline}, or you lose: {len(late)} to go.")

    def _changed(self, conceded_to: str = "", termination: str = "") -> None:
        outcome, tags = self._game.outcome(), self._record.tags
        tags["Result"] = conceded_to or (outcome.result if outcome else "*")
        tags.pop("Termination", None)
        if termination:
            tags["Termination"] = termination
        self._unsaved = True
        if self._file:
            try:
                self._save(self._file)
            except HalmaError as error:
                note(str(error))
                self._file = None

    def _save(self, file: Path) -> None:
        if self._clocks:
            self._record.tags |= self._clocks.tags()
        self._saved.save(file)
        self._file, self._unsaved = self._saved.path, False

    def _keep(self) -> None:
        """However play ends, moves that are in no file yet go into a new one."""
        if self._unsaved or (self._clocks and self._file):
            try:
                self._save(self._file or _new_file())
            except HalmaError as error:
                print(self._record)
                raise HalmaError(f"{error}. The game is printed above") from None
        if self._file:
            seats = f" --seats {shlex.quote(self._seats)}" if self._seats else ""
            resume = "" if self._record.result != "*" else f' Go on with: halma play --load "{self._file}"{seats}'
            print(f"The game is in {self._file}.{resume}")


def _example(position: Position) -> Move:
    """The legal move that gains the most, by its two ends. The mover must have more than a pass."""
    gain = gains(position)
    move = max(gain, key=gain.__getitem__)
    return Move((move.start, move.end))


def _help(position: Position) -> str:
    rules, move = position.rules, _example(position)
    aim = "Bring all your counters to the opposite yard. A move is one step, or a chain of hops over any counters."
    ends = f"move from {cell_name(move.start)} to {cell_name(move.end)}; a chain needs only its two ends"
    lines = [textwrap.fill(f"{aim} {_LONG_HOPS * rules.long_hops}", 79), f"  {move!s:14}{ends}", _COMMANDS]
    return "\n".join(lines + [_STAR_NAMES] * rules.star)


def _new_file() -> Path:
    folder = platformdirs.user_data_path("halma") / "games"
    with contextlib.suppress(OSError):  # writing the file then fails, and says why
        folder.mkdir(parents=True, exist_ok=True)
    return folder / f"{datetime.now():%Y-%m-%d-%H%M%S}-{os.getpid()}.halma"


def _wins(letters: str) -> str:
    return f"{' and '.join(letters)} win{'s' * (len(letters) == 1)}"


def _ending(outcome: Outcome | None, record: Record) -> str:
    if outcome is None:
        how = f" ({quoted(record.tags['Termination'], 200)})" if "Termination" in record.tags else ""
        return f"The record ends this game{how}. {'A draw' if record.result == 'draw' else _wins(record.result)}."
    why = {
        "yard": "the target is reached",
        "deadline": "the others were still in a yard not their target",
        "limit": "the last turn has been played",
        "equalised": "both arrived on the same turn",
    }[outcome.reason]
    why += f", under {FULL_TARGET_RULE}" * outcome.by_full_target
    return f"{_wins(outcome.result) if outcome.winners else 'A draw'} by {outcome.reason}: {why}."
