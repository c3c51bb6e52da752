"""Puts the commands together, and turns errors into exit statuses."""

import io
import os
import sys
from typing import Annotated

import typer

import halma
from halma.cli import arena, engine, play, puzzles, render, rules, serve
from halma.cli.common import BAD_INPUT, INTERRUPTED, note
from halma.errors import HalmaError

app = typer.Typer(
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)
for module in (serve, play, rules, engine, puzzles, render, arena):
    app.add_typer(module.commands)


@app.callback(invoke_without_command=True, epilog="Example: halma solve matsuda")
def _halma(
    context: typer.Context,
    version: Annotated[bool, typer.Option("--version", help="Show the version and exit.")] = False,
) -> None:
    """Play Halma, and solve its puzzles. With no command, open the game in the browser."""
    if version:
        print(f"halma {halma.__version__}")
        raise typer.Exit
    if context.invoked_subcommand is None:
        serve.serve()


def main() -> None:
    for stream in (sys.stdin, sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")
    # No command gains from BLAS threads, and starting them delays each one that loads NumPy.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    try:
        app(prog_name="halma")
    except HalmaError as error:
        note(f"halma: {error}")
        sys.exit(BAD_INPUT)
    except KeyboardInterrupt:
        sys.exit(INTERRUPTED)
