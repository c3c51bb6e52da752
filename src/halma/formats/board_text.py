"""A position as text, for the terminal and the learning environments. The marks tell everything without colour."""

from collections.abc import Iterator
from itertools import groupby
from typing import TypeAlias

from halma.rules.cells import Cell, cell_name
from halma.rules.move import Route
from halma.rules.position import Position
from halma.rules.ruleset import Rules

# Some text, and the cell that it shows, if any. A line of text is a list of these.
Span: TypeAlias = tuple[str, Cell | None]


def mark(position: Position, cell: Cell, route: Route = ()) -> str:
    """A counter's letter; or `*` on the last move's route, `+` in a yard and `.` elsewhere."""
    if (owner := position.owner(cell)) is not None:
        return position.rules.letters[owner]
    return "*" if cell in route else "+" if cell in position.rules.yards else "."


def yard_seat(rules: Rules, cell: Cell) -> int | None:
    """The seat whose colour an empty cell has: the one whose home it is in, or failing that, whose target."""
    return next((seat for seat, yard in (*enumerate(rules.homes), *enumerate(rules.targets)) if cell in yard), None)


def star_lines(position: Position, route: Route = ()) -> list[list[Span]]:
    """The star with e5 at the top, and beside it the same star with the name of each cell, in under 80 columns.

    Files and ranks both slant here, so names along the edges would be hard to follow. The mover's are in capitals.
    """
    points = position.rules.geometry.points
    in_reading_order = sorted(points, key=lambda cell: points[cell][::-1])
    rows = [list(row) for _, row in groupby(in_reading_order, lambda cell: points[cell][1])]
    widest, end = max(map(len, rows)), position.taken.intersection(route[-1:])

    def between(left: Cell | None, right: Cell | None) -> Span:
        return ("]", left) if left in end else ("[", right) if right in end else (" ", None)

    def name(cell: Cell) -> str:
        return cell_name(cell).upper() if cell in position.armies[position.seat] else cell_name(cell)

    def line(row: list[Cell]) -> Iterator[Span]:
        indent = widest - len(row)  # in half cells, of one column on the left and two on the right
        yield " " * indent, None
        for before, cell in zip([None, *row], row, strict=False):
            yield between(before, cell)
            yield mark(position, cell, route), cell
        yield between(row[-1], None)
        yield " " * (3 * indent + 2), None
        yield from ((f"{name(cell):4}", cell) for cell in row[:-1])
        yield name(row[-1]), row[-1]

    return [list(line(row)) for row in rows]
