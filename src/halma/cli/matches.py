"""A match in the terminal: its progress, its files and its result."""

from collections.abc import Iterator
from contextlib import closing
from pathlib import Path
from typing import Any

from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn, TimeRemainingColumn

from halma.arena import Match, Standings
from halma.arena.roster import entrant
from halma.cli.common import announce_compiles, note, note_on_weights, print_json
from halma.cli.process import uninterrupted
from halma.cli.saving import check_writable, write_games
from halma.cluster.journal import Journal
from halma.engine import Engine
from halma.errors import HalmaError
from halma.rules.result import counted

_MOST_FORFEITS_SHOWN = 10


def run_match(
    match: Match, *, out: Path | None, journal: Path | None, workers: int | None, scheduler: str | None, json: bool
) -> None:
    """Whatever ends the match, the games that were finished are saved and reported."""
    own_journal = _journal_beside(out) if out else None
    journal = journal or own_journal
    if out and journal and out.resolve() == journal.resolve():
        raise HalmaError("--out and --journal need a file each")
    with closing(Journal(journal)) as kept:
        with closing(match.progress(workers=workers, scheduler=scheduler, journal=kept)) as progress:
            standings = next(progress)
            engines = [entrant(name, standings.rules, match.limits).engine for name in standings.players]
            note_on_weights(engines, standings.rules)
            if scheduler is None and any(engines):
                # Once here, and not in every worker at the same time.
                announce_compiles()
                Engine().warm_up(standings.rules)
            try:
                _show_progress(progress, match.games, kept, journal)
            finally:
                if standings.results:
                    _report(standings, out, json)
        others = len(kept.results) - len(kept.reused)
        if others and journal == own_journal:
            note(f"{journal} is kept: it has {counted(others, 'game')} of another match, which its command resumes.")
        kept.close(delete=journal == own_journal and not others)


def _show_progress(progress: Iterator[Standings], games: int, kept: Journal, journal: Path | None) -> None:
    with _progress_bar() as bar:
        task = bar.add_task("", total=games)
        for standings in progress:
            if kept.reused and len(standings.results) == 1:
                note(f"Resuming from {journal}.")
            bar.update(task, completed=len(standings.results), description=_tally(standings))
            if bar.disable and len(standings.results) % max(1, games // 100) == 0:
                note(f"{len(standings.results)}/{games} games: {_tally(standings)}")


def _journal_beside(out: Path) -> Path | None:
    """Also the check, before any game is played, that the games can be saved."""
    check_writable(out)
    return None if out.exists() and not out.is_file() else out.with_name(f"{out.name}.journal")


def _progress_bar() -> Progress:
    console = Console(stderr=True)
    columns = (BarColumn(), MofNCompleteColumn(), TimeRemainingColumn(), TextColumn("{task.description}"))
    return Progress(*columns, console=console, transient=True, refresh_per_second=2, disable=not console.is_terminal)


def _tally(standings: Standings) -> str:
    return f"wins {'-'.join(map(str, standings.wins))}, draws {standings.draws}"


def _report(standings: Standings, out: Path | None, json: bool) -> None:
    """Save the games and print the result. If either fails, the other is still done."""
    try:
        if out:
            with uninterrupted():
                write_games(out, standings.records())
    finally:
        if json:
            print_json(standings.to_json())
        else:
            print("\n".join(_describe(standings.to_json())), flush=True)


def _describe(summary: dict[str, Any]) -> list[str]:
    names = [f"{number}. {name}" for number, name in enumerate(summary["players"], 1)]
    width = max(map(len, names))
    lines = [f"{'Player':{width}}  Wins  Moves to win  Margin"]
    for name, wins, *means in zip(names, summary["wins"], summary["mean_moves"], summary["mean_margin"], strict=True):
        moves, margin = ("-" if mean is None else f"{mean:.1f}" for mean in means)
        lines.append(f"{name:{width}}  {wins:4}  {moves:>12}  {margin:>6}")
    endings = ", ".join(f"{count} by {reason}" for reason, count in summary["reasons"].items())
    low, high = summary["elo_interval"]
    lines += [
        "",
        f"Games of {summary['rules']}: {summary['games']} ({endings}). Draws: {summary['draws']}.",
        f"Player 1 scores {summary['score']:.1%}: {summary['elo']:+.0f} Elo (95% interval {low:+.0f} to {high:+.0f}).",
    ]
    if test := summary.get("sprt"):
        verdicts = {"H1": "a gain", "H0": "no gain", None: "undecided"}
        question = f"SPRT of {test['elo0']:g} against {test['elo1']:g} Elo"
        lines.append(f"{question}: {verdicts[test['accepted']]} (LLR {test['llr']:+.2f}, bound {test['bound']}).")
    for forfeit in summary["forfeits"][:_MOST_FORFEITS_SHOWN]:
        lines.append(f"Game {forfeit['game']}: player {forfeit['player'] + 1} {forfeit['reason']}.")
    if (more := len(summary["forfeits"]) - _MOST_FORFEITS_SHOWN) > 0:
        lines.append(f"And {more} more forfeits.")
    return lines
