import os
import re
import subprocess
import sys

from support import ROOT


def test_the_example_learns_to_beat_random():
    command = [sys.executable, ROOT / "examples" / "train_agent.py", "--goal", "0.7"]
    environment = os.environ | {"OPENBLAS_NUM_THREADS": "1"}
    lines = subprocess.run(command, capture_output=True, text=True, check=True, env=environment).stdout.splitlines()
    (untrained,), (as_a, as_b) = (map(int, re.findall(r"(\d+)%", line)) for line in (lines[0], lines[-1]))
    assert untrained < 5
    assert min(as_a, as_b) > 55
