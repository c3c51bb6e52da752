"""Commands for learning from self-play: `train` and `selfplay`."""

from pathlib import Path
from typing import Annotated

import typer

from halma.cli.common import JsonOption, RulesOption, note, print_json
from halma.cli.saving import keep_old
from halma.errors import HalmaError
from halma.formats.files import replacing
from halma.rules.ruleset import Rules

commands = typer.Typer()


@commands.command(epilog="Example: halma train --rules halma8 --games 100000 --out src/halma/engine/learned")
def train(
    out: Annotated[Path, typer.Option("--out", "-o", help="The folder for the weights' file.")],
    rules: RulesOption = "halma",
    games: Annotated[int, typer.Option(min=1, max=10**9, help="Games of self-play.")] = 100_000,
    seed: Annotated[int, typer.Option(min=0, help="The same seed and shards give the same weights.")] = 0,
    shards: Annotated[int, typer.Option(min=1, max=256, help="Learners that run side by side.")] = 1,
    scheduler: Annotated[str | None, typer.Option(help="The address of a Dask scheduler to run on.")] = None,
    checkpoint: Annotated[Path | None, typer.Option(help="A file from which a stopped run resumes.")] = None,
    json: JsonOption = False,
) -> None:
    """Learn the engine's evaluation by self-play."""
    parsed = Rules.parse(rules)
    if not out.is_dir():
        raise HalmaError(f"{out}: there is no such folder")
    from halma.engine import training, weights

    path = out / weights.weights_name(parsed)
    for latest in training.train(parsed, games, seed, shards, scheduler, checkpoint):
        note(f"{latest.games:>9,} games: {latest.moves:.1f} moves to arrive, looking one move ahead")
    keep_old(path, unless=lambda old: old == latest.stored)
    with replacing(path) as file:
        file.write(latest.stored)
    if json:
        print_json({"file": str(path), "games": latest.games, "moves": latest.moves})
    else:
        print(path)
