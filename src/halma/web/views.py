"""Positions and tables as JSON. The page knows no rule, so these tell it all that it shows."""

import json
from collections.abc import Iterable
from functools import lru_cache
from typing import Any

from halma.rules.cells import Cell, Cells, cell_name, square
from halma.rules.position import Position
from halma.rules.ruleset import Rules
from halma.web import wording
from halma.web.games.table import Ending, Table

_WARNING_TURNS = 10
_NAMES = {cell: cell_name(cell) for cell in square(16)}


def names(cells: Iterable[Cell]) -> list[str]:
    return [_NAMES[cell] for cell in sorted(cells)]


@lru_cache(maxsize=256)
def rules_view(rules: Rules) -> dict[str, Any]:
    title, summary = wording.PRESET_TITLES[rules.preset]
    return {
        "name": str(rules),
        "title": ", ".join([title, *str(rules).split(",")[1:]]),
        "summary": summary,
        "size": rules.size,
        "homes": dict(zip(rules.letters, map(names, rules.homes), strict=True)),
        "targets": dict(zip(rules.letters, map(names, rules.targets), strict=True)),
        "sides": ["".join(rules.letters[seat] for seat in side) for side in rules.sides],
        "start": str(Position.start(rules)),
    }


def position_view(position: Position) -> dict[str, Any]:
    ending = Ending.of(position)
    return _standing_view(position, str(position), ending) | _choice_view(position, ending)


def _standing_view(position: Position, text: str, ending: Ending | None) -> dict[str, Any]:
    return {
        "rules": str(position.rules),
        "board": rules_view(position.rules),
        "position": text,
        "mover": position.mover,
        "turn": position.turn,
        "outcome": ending and {"winners": list(ending.winners), "reason": ending.reason},
        "explanation": ending and ending.explanation,
    }


def _choice_view(position: Position, ending: Ending | None) -> dict[str, Any]:
    rules = position.rules
    legal = () if ending else position.legal_moves
    return {
        "legal": ["-".join(map(_NAMES.__getitem__, move.route)) or "pass" for move in legal],
        "standing": {
            letter: {"in": position.counters_in(seat), "counters": len(position.armies[seat])}
            for seat, letter in enumerate(rules.letters)
        },
        "warning": None if ending else _warning(position),
    }


def _warning(position: Position) -> dict[str, Any] | None:
    """What threatens to end the game soon, and the counters that are to blame."""
    rules, turn = position.rules, position.turn
    if rules.equalise and position.arrived(0):
        return {"text": "Red has arrived. Blue has this one ply to arrive too, and draw.", "cells": []}
    if rules.deadline is not None and (late := _late_counters(position, rules.deadline)):
        when = f"by turn {rules.deadline} ({_turns_left(rules.deadline, turn)})" if turn < rules.deadline else "now"
        seats, fate = wording.colour("".join(late)), "be out" if len(rules.sides) == 4 else "lose"
        text = f"Deadline: {seats} must get the ringed counters out of the yard {when}, or {fate}."
        return {"text": text, "cells": names(frozenset().union(*late.values()))}
    if rules.limit is not None and turn > rules.limit - _WARNING_TURNS:
        return {"text": f"The game is drawn after turn {rules.limit} ({_turns_left(rules.limit, turn)}).", "cells": []}
    return None


def _late_counters(position: Position, deadline: int) -> dict[str, Cells]:
    """Each counter in a wrong yard needs a move of its own, so the more there are, the sooner they show."""
    rules, late = position.rules, {}
    for letter, army, target in zip(rules.letters, position.armies, rules.targets, strict=True):
        if (cells := army & (rules.yards - target)) and position.turn + len(cells) + _WARNING_TURNS > deadline:
            late[letter] = cells
    return late


def _turns_left(last: int, turn: int) -> str:
    return f"{last - turn + 1} turns left" if turn < last else "the last turn"


def summary_view(table: Table) -> dict[str, Any]:
    """A table as a line of the list of games. No view holds a token or its hash."""
    return {
        "id": table.id,
        "created": table.created,
        "seats": {
            seat: {"kind": player.kind, "level": player.level, "name": player.name, "resigned": player.resigned}
            for seat, player in table.players.items()
        },
        "plies": len(table.moves),
        **_standing_view(table.position, table.position_text, table.ending),
    }


def table_view(table: Table) -> dict[str, Any]:
    return {
        **summary_view(table),
        **_choice_view(table.position, table.ending),
        "version": table.version,
        "first_turn": table.start.turn,
        "moves": table.moves,
        "movers": table.movers,
        "may_undo": [seat for seat in table.players if table.undo_ply(seat) is not None],
        "undo": table.undo and vars(table.undo),
        "rematch": table.rematch,
    }


@lru_cache(maxsize=512)
def table_json(table: Table) -> str:
    """The mover and every follower get the same text, which is made once."""
    return json.dumps(table_view(table), separators=(",", ":"))
