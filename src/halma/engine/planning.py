"""Ranking the root's moves by ever wider beams: over the next few turns, or all the way to the finish."""

from collections.abc import Iterator
from dataclasses import replace

from halma.engine.beam import Outlook, Plan, plan
from halma.engine.budget import Budget
from halma.engine.options import Focus, Option, ranked
from halma.engine.race import Race
from halma.kernel.game import NEVER
from halma.kernel.jit import Struct
from halma.kernel.play.network import CELL_DISTANCE
from halma.kernel.play.scoring import DECIDED, MOVE

_FIRST_WIDTH, _MAX_GROWTH = 2, 8
_TURNS_AHEAD = 8
# Each turn further off counts for less, since the rivals may well not reply as foretold.
_DISCOUNT = 0.9
# A plan loses a move for each dozen cells that it lets a rival gain, or it would build them ladders.
_GRUDGE = MOVE / (12 * CELL_DISTANCE)


def plan_ahead(race: Race, budget: Budget, options: list[Option], focus: Focus, trust: float) -> Iterator[list[Option]]:
    """Blend each option's score from the lookahead with that of its best plan, which gets the weight `trust`."""
    seats = len(race.ours)
    outlook = Outlook(_TURNS_AHEAD * seats, True, _DISCOUNT ** (1 / seats), _GRUDGE / len(race.rivals))
    foreseen = {option.move: option.score for option in options}
    top = options[0].score
    budget.aim_at(race.aim(selfish=True))
    for width in _widths(budget):
        groups = _groups(options, focus.pick(options), len(budget.thinkers))
        plans, _, complete = _plan_groups(race, budget, groups, outlook, width, {})
        if not (complete and plans):
            return
        blended = [
            Option(move, round(trust * _worth(found) + (1 - trust) * foreseen[move]), found.moves)
            for move, found in plans.items()
        ]
        # Plans are hopeful, so the lookahead's score sets the level and they only set the gaps.
        shift = top - max(option.score for option in blended)
        options = _merged([replace(option, score=option.score + shift) for option in blended], options)
        yield options


def plan_finish(race: Race, budget: Budget, options: list[Option], focus: Focus) -> Iterator[list[Option]]:
    """Look for the shortest finish while the rivals stand still. A beam with room for every line proves it."""
    outlook = Outlook(len(race.ours) * (int(2 * max(*race.needed[list(race.ours)], 0)) + 12))
    known: dict[int, Plan] = {}
    budget.aim_at(race.aim(selfish=True))
    for width in _widths(budget):
        apart = focus.pick(options) if focus != Focus() else []
        groups = _groups(options, apart, len(budget.thinkers))
        earliest = min((found.arrival for found in known.values()), default=NEVER)
        to_beat = {group[0]: earliest for group in groups}
        to_beat |= {option.move: known[option.move].arrival if option.move in known else NEVER for option in apart}
        plans, exhaustive, _ = _plan_groups(race, budget, groups, outlook, width, to_beat)
        if plans:
            known |= plans
            # Any plan that finishes ranks before those that only come near.
            floor = min((found.score for found in known.values() if found.arrival < NEVER), default=DECIDED)
            scores = {m: p.score if p.arrival < NEVER else min(_worth(p), floor - MOVE) for m, p in known.items()}
            options = _merged([Option(move, scores[move], known[move].moves) for move in known], options)
            yield options
        if exhaustive:
            return


def _worth(found: Plan) -> int:
    return max(found.score, -1000 * MOVE)


def _widths(budget: Budget) -> Iterator[int]:
    """Growing widths, the last of them as wide as what is left of the budget allows."""
    width = _FIRST_WIDTH
    while (before := budget.spent) < 1:
        yield width
        growth = 0.85 * max(1 - budget.spent, 0) / max(budget.spent - before, 1e-12)
        wider = min(int(width * min(growth, _MAX_GROWTH)), budget.widest)
        if wider <= width:
            return
        width = wider


def _groups(options: list[Option], apart: list[Option], threads: int) -> list[list[int]]:
    """A beam each for the options `apart`. The others share one, or as many as keep every thread busy."""
    hopeless = -DECIDED if options[0].score > -DECIDED else -NEVER
    own = [option.move for option in apart if option.score > hopeless]
    rest = [option.move for option in options if option.score > hopeless and option.move not in own]
    shared = min(threads - len(own) % threads, len(rest))
    return [[move] for move in own] + [rest[first::shared] for first in range(shared)]


def _plan_groups(
    race: Race, budget: Budget, groups: list[list[int]], outlook: Outlook, width: int, to_beat: dict[int, int]
) -> tuple[dict[int, Plan], bool, bool]:
    """Each group's best plan by its first move; whether no line was dropped; whether the budget lasted."""
    results: list[tuple[Plan | None, bool]] = [(None, False)] * len(groups)

    def work(thinker: Struct, index: int) -> None:
        results[index] = plan(race, thinker, groups[index], outlook, width, to_beat.get(groups[index][0], NEVER))

    complete = budget.run(work, range(len(groups)))
    return {found.moves[0]: found for found, _ in results if found}, all(room for _, room in results), complete


def _merged(planned: list[Option], options: list[Option]) -> list[Option]:
    """The options with a plan, and behind them the others in their old order."""
    moves, floor = {option.move for option in planned}, min(option.score for option in planned)
    others = [replace(old, score=min(old.score, floor - 1)) for old in options if old.move not in moves]
    return ranked(planned) + others
