"""Running `halma survey`, and its table."""

import csv
import re
import sys
from contextlib import suppress
from pathlib import Path
from typing import Any

import typer

from halma.cli.common import INTERRUPTED, note, print_json
from halma.errors import HalmaError
from halma.formats.files import write_text
from halma.formats.solution import Result, fingerprint, write_result
from halma.puzzles.checkpoint import make_folder
from halma.puzzles.ranges import puzzles_in
from halma.puzzles.survey import survey
from halma.rules.puzzle_names import named_puzzle

_COLUMNS = ("puzzle", "status", "moves", "lower_bound", "proof", "seconds")


def run_survey(
    patterns: list[str], style: str, seed: int, checkpoint: Path | None, out: Path | None, **options: Any
) -> None:
    puzzles, left_out = puzzles_in(patterns)
    for reason in left_out:
        note(f"Left out {reason}.")
    folder = out and make_folder(out)
    # Saved results are progress too, so `--out` alone lets a survey resume.
    journal = (kept := checkpoint or out) and make_folder(kept) / "survey.jsonl"
    results: dict[int, Result] = {}
    try:
        for index, result in survey(puzzles, seeds=[seed] * len(puzzles), journal=journal, **options):
            results[index] = result
            if folder:
                write_text(folder / _file_name(result), write_result(result))
            note(f"[{len(results)}/{len(puzzles)}] {_name(result)}: {result}")
    except KeyboardInterrupt:
        note("Interrupted. " + ("The same command resumes." if journal else "With --checkpoint DIR a survey resumes."))
    _print_table([results[index] for index in sorted(results)], style)
    if len(results) < len(puzzles):
        raise typer.Exit(INTERRUPTED)


def _name(result: Result) -> str:
    return "".join(filter(str.isprintable, result.puzzle.name))


def _file_name(result: Result) -> str:
    puzzle = result.puzzle
    stem = re.sub(r"[^a-z0-9]+", "-", puzzle.name.lower().replace("=", "")).strip("-")[:100]
    with suppress(HalmaError):
        if named_puzzle(puzzle.name) == puzzle:
            return f"{stem}.json"
    # Two files may give their puzzles one name.
    return f"{stem or 'puzzle'}-{fingerprint(puzzle)[:8]}.json"


def _print_table(results: list[Result], style: str) -> None:
    rows = [_COLUMNS, *map(_row, results)]
    if style == "json":
        print_json({"rows": [result.to_json() for result in results]})
    elif style == "csv":
        # A spreadsheet would run a name that starts like a formula.
        guarded = ((re.sub(r"^(?=\s*[=+\-@])", "'", name), *rest) for name, *rest in rows)
        csv.writer(sys.stdout, lineterminator="\n").writerows(guarded)
    else:
        widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
        for row in rows:
            print("  ".join(f"{text:{side}{width}}" for text, side, width in zip(row, "<<>><>", widths, strict=True)))


def _row(result: Result) -> tuple[str, ...]:
    moves = "" if result.moves is None else str(len(result.moves))
    bound, proof = ("", result.certificate.kind) if result.certificate else (str(result.lower_bound), "")
    return _name(result), result.status, moves, bound, proof, f"{result.seconds:.2f}"
