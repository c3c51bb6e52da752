"""`halma selfplay` writes arrays from which its games can be played again."""

import numpy as np
import pytest
from support import run, run_json

from halma import Move, Position, Rules
from halma.rules.cells import cell_at


def position_of(data, row, rules):
    armies = (np.argwhere(data["positions"][row] == seat + 1).tolist() for seat in range(rules.seats))
    cells = tuple(frozenset(cell_at(file, rank) for rank, file in army) for army in armies)
    return Position(rules, cells, int(data["seats"][row]), int(data["turns"][row]))


@pytest.mark.parametrize("name", ["halma8", "star4-partners"])
def test_the_arrays_replay_to_their_results(name, tmp_path):
    out, rules = tmp_path / "games.npz", Rules.parse(name)
    summary = run_json("selfplay", "--rules", name, "--games", 2, "--nodes", 500, "--workers", 1, "--out", out)
    data = dict(np.load(out))
    assert (str(data["rules"]), summary["positions"], set(data["games"])) == (name, len(data["scores"]), {0, 1})
    assert (data["positions"][0] == -1).sum() == rules.size**2 - len(rules.board)
    for game in (0, 1):
        rows = np.flatnonzero(data["games"] == game)
        position = position_of(data, rows[0], rules)
        for row in rows:
            assert str(position) == str(position_of(data, row, rules))
            ends = [cell_at(*divmod(index, rules.size)[::-1]) for index in data["moves"][row].tolist() if index >= 0]
            position = position.play(Move(tuple(ends)))
        won = [rules.letters[seat] in position.outcome.winners for seat in data["seats"][rows]]
        assert data["results"][rows].tolist() == [1 if each else -1 for each in won]
        assert data["scores"][rows[-1]] == 100 * data["results"][rows[-1]]


def test_a_file_that_cannot_be_written_is_refused_before_any_game(tmp_path):
    assert "no such folder" in run("selfplay", "--out", tmp_path / "no" / "games.npz", status=2).stderr
