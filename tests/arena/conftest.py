import shlex
import subprocess
import sys
import time
from pathlib import Path

import psutil
import pytest


def _wait_until(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.02)


def _is_running(pid):
    try:
        return psutil.Process(pid).status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


@pytest.fixture
def wait_until():
    return _wait_until


@pytest.fixture
def all_gone():
    return lambda pids: _wait_until(lambda: not any(map(_is_running, pids)), 10)


@pytest.fixture
def fake(tmp_path):
    """Names a player with a fault."""
    script = Path(__file__).with_name("fake_engine.py")
    return lambda protocol, fault: (
        f"{protocol}:" + shlex.join([sys.executable, str(script), protocol, fault, str(tmp_path)])
    )


@pytest.fixture
def start():
    """Starts processes that end with the test."""
    started = []

    def start_one(command, **options):
        pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
        started.append(subprocess.Popen(list(map(str, command)), text=True, **pipes | options))
        return started[-1]

    yield start_one
    for process in started:
        with process:
            process.kill()
