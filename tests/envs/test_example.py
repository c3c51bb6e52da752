import re
import subprocess
import sys

from support import ROOT


def test_the_example_learns_to_beat_random():
    command = [sys.executable, ROOT / "examples" / "train_agent.py", "--goal", "0.6"]
    lines = subprocess.run(command, capture_output=True, text=True, check=True).stdout.splitlines()
    (untrained,), (won, lost) = (map(int, re.findall(r"(\d+)%", line)) for line in (lines[0], lines[-1]))
    assert untrained < 20
    assert won > 50 > 2 * lost
