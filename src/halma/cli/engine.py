"""Commands that ask the engine: `best`, `review` and `bench`."""

import re
from pathlib import Path
from typing import Annotated

import typer

from halma.cli.common import (
    JsonOption,
    PositionArgument,
    RulesOption,
    announce_compiles,
    checked_seconds,
    note,
    note_on_games,
    position_from,
    print_json,
)
from halma.cli.saving import keep_old
from halma.engine import Engine
from halma.engine.facade import MAX_THREADS
from halma.engine.levels import STRONGEST
from halma.engine.review import PlyReview
from halma.engine.review import review as review_game
from halma.errors import HalmaError
from halma.formats.files import is_file, write_text
from halma.formats.record import Line, Ply, Record, write_records
from halma.formats.record_reader import load_records

MAX_NODES = 10**15

NodesOption = Annotated[
    int | None, typer.Option(min=1, max=MAX_NODES, help="Positions to weigh; gives the same answer on every run.")
]

commands = typer.Typer()


@commands.command(epilog="Example: halma best --rules halma4 --time 2 --lines 3")
def best(
    position: PositionArgument = None,
    rules: RulesOption = "halma",
    time: Annotated[float | None, typer.Option(callback=checked_seconds, help="Seconds; 1 by default.")] = None,
    nodes: NodesOption = None,
    level: Annotated[int, typer.Option(min=1, max=STRONGEST, help="How well to play.")] = STRONGEST,
    threads: Annotated[int, typer.Option(min=1, max=MAX_THREADS, help="Threads to search with.")] = 1,
    lines: Annotated[int, typer.Option(min=1, max=1000, help="How many of the best moves to show.")] = 1,
    seed: Annotated[int, typer.Option(help="Seeds the errors of the lower levels.")] = 0,
    json: JsonOption = False,
) -> None:
    """Find the best move. The score is how many moves the mover's side is ahead."""
    parsed = position_from(position, rules)
    if parsed.outcome:
        raise HalmaError(f"the game is over: {parsed.outcome.explanation}")
    announce_compiles()
    found = Engine(level, threads, seed).best(parsed, time, nodes, lines=lines)
    if json:
        print_json(found.to_json())
        return
    width = max(len(str(candidate.move)) for candidate in found.candidates)
    for candidate in found.candidates:
        print(f"{candidate.move!s:<{width}} {candidate.score:+7.2f}  {' '.join(map(str, candidate.line[1:8]))}".strip())
    note(f"depth {found.depth}, {found.nodes:,} nodes, {found.seconds:.2f} s")


@commands.command(epilog="Example: halma review game.halma --out marked.halma")
def review(
    file: Annotated[Path, typer.Argument(help="A game record; its first game is reviewed.")],
    time: Annotated[float | None, typer.Option(callback=checked_seconds, help="Seconds a ply; 0.2 by default.")] = None,
    nodes: NodesOption = None,
    out: Annotated[Path | None, typer.Option("--out", "-o", help="Write the record here, with marks.")] = None,
    json: JsonOption = False,
) -> None:
    """Mark the costly moves of a game."""
    records = load_records(file)
    note_on_games(file, records)
    game, plies = records[0].game(), []
    announce_compiles()
    for ply in review_game(game, time=time, nodes=nodes):
        plies.append(ply)
        if not json:
            advice = f"loses {ply.loss:.1f}; best was {ply.best}" if ply.mark else ""
            played = f"{game.positions[ply.ply - 1].turn:>3}. {ply.seat} {ply.score:+7.2f}  {ply.move}{ply.mark}"
            print(f"{played}  {advice}".rstrip(), flush=True)
    if out:
        # Marks only add to the file that they came from.
        if not (is_file(str(out)) and out.samefile(file) and load_records(file) == records):
            keep_old(out)
        _annotate(records[0], plies)
        write_text(out, write_records(records))
    if json:
        print_json({"plies": [ply.to_json() for ply in plies]})
    else:
        for seat in game.rules.letters:
            print(f"{seat}: {sum(ply.seat == seat and bool(ply.mark) for ply in plies)} costly moves")


def _annotate(record: Record, reviews: list[PlyReview]) -> None:
    """Mark the costly moves. A second review replaces the words of the first, and repeats no variation."""
    for ply, verdict in zip(record.line.plies, reviews, strict=True):
        if verdict.mark:
            ply.mark = ply.mark or verdict.mark
            ply.comments = [comment for comment in ply.comments if not re.fullmatch(r"loses [0-9.]+ moves", comment)]
            ply.comments.append(f"loses {verdict.loss:.1f} moves")
            if not any(line.plies and line.plies[0].move == verdict.best for line in ply.variations):
                ply.variations.append(Line([Ply(verdict.best)]))


@commands.command(epilog="Example: halma bench")
def bench(json: JsonOption = False) -> None:
    """Search fixed positions. The node count changes only when the engine does."""
    announce_compiles()
    from halma.engine.bench import bench as run_bench

    nodes, seconds = run_bench()
    if json:
        print_json({"nodes": nodes, "seconds": seconds})
    else:
        print(f"{nodes} nodes in {seconds:.2f} s, {nodes / seconds:,.0f} a second")
