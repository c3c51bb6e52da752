"""An outside engine with a chosen fault: fake_engine.py ugi|csci561 FAULT FOLDER

It starts a child, and notes both process ids and all that it is told in FOLDER.
"""

import os
import subprocess
import sys
import time
from pathlib import Path

protocol, fault, folder = sys.argv[1:]
child = subprocess.Popen([sys.executable, "-S", "-c", "import time; time.sleep(120)"])
with Path(folder, "pids").open("a") as file:
    file.write(f"{os.getpid()} {child.pid}\n")


def note(text):
    with Path(folder, "told").open("a") as file:
        file.write(text)


def misbehave():
    if fault == "crash":
        sys.exit("out of cheese")
    if fault == "hang":
        time.sleep(120)
    while fault == "flood":
        print("info " + "x" * 100_000, end="")
        time.sleep(0.01)


if protocol == "csci561":
    note(Path("input.txt").read_text())
    misbehave()
    if fault != "silent":
        Path("output.txt").write_text({"illegal": "E 7,7 8,8\r\n", "garbage": "J 0,0 9,9"}[fault])
    sys.exit()

for line in sys.stdin:
    note(line)
    if line == "ugi\n":
        print("option name Threads type spin default 1 min 1 max 8\nugiok", flush=True)
    elif line == "isready\n":
        print("readyok", flush=True)
    elif line.startswith("go"):
        misbehave()
        print("bestmove", {"illegal": "a1-h8", "garbage": '\x1b[2J]"'}[fault], flush=True)
