"""A position in the terminal."""

from rich.console import Console
from rich.text import Text

from halma.rules.cells import FILES, Cell, cell_at
from halma.rules.game import Game
from halma.rules.move import Route
from halma.rules.position import Position

_SEAT_STYLES = ("bold bright_red", "bold bright_blue", "bold yellow", "bold green")
_YARD_STYLES = ("red", "blue", "yellow", "green")


def print_board(game: Game) -> None:
    """A pipe or `NO_COLOR` gets plain text, so the marks alone must tell everything."""
    position, size = game.position, game.rules.size
    route = game.moves[-1].route if game.moves else ()
    files = Text("   " + "".join(f" {file} " for file in FILES[:size]), "dim")
    rows = [
        Text.assemble(
            (f"{rank + 1:>2} ", "dim"),
            *(_cell(position, cell_at(file, rank), route) for file in range(size)),
            (f" {rank + 1}", "dim"),
        )
        for rank in range(size)
    ]
    board, console = Text("\n").join([files, *rows, files]), Console(soft_wrap=True, highlight=False)
    console.print(Text(board.plain) if console.no_color else board)


def _cell(position: Position, cell: Cell, route: Route) -> tuple[str, str]:
    if (owner := position.owner(cell)) is not None:
        letter = position.rules.letters[owner]
        return f"[{letter}]" if cell in route[-1:] else f" {letter} ", _SEAT_STYLES[owner]
    if cell in route:
        return " * ", "bold"
    for home, style in zip(position.rules.homes, _YARD_STYLES, strict=False):
        if cell in home:
            return " + ", style
    return " . ", "dim"
