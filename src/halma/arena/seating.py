"""Who sits where, game by game."""

from halma.errors import HalmaError
from halma.rules.ruleset import Rules


def seatings(rules: Rules, players: int) -> list[list[int]]:
    """For each game of a round, the player in each seat. Everyone gets every seat, and partners stay together."""
    if players == rules.seats:
        first = list(range(players))
    elif players == len(rules.sides):
        first = [rules.sides.index(rules.side_of(seat)) for seat in range(rules.seats)]
    else:
        sides = f" or {len(rules.sides)}, one for each side" if len(rules.sides) < rules.seats else ""
        raise HalmaError(f"the rules {rules} take {rules.seats} players{sides}, not {players}")
    if rules.seats not in (2, 4):
        # Partners on the star sit opposite each other, and stay so when everyone moves round.
        return [first[shift:] + first[:shift] for shift in range(players)]
    # Each mask is a symmetry of the seats, and in either form of partners each pair of masks swaps the sides.
    masks = (0, 1) if rules.seats == 2 else (0, 3, 1, 2)
    return [[first[seat ^ mask] for seat in range(rules.seats)] for mask in masks[:players]]
