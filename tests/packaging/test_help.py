import os
import shlex
import shutil
import subprocess
import sysconfig
from importlib import metadata

import pytest
import typer
from support import run
from typer.testing import CliRunner

from halma.cli.app import app

COMMANDS = typer.main.get_command(app).commands


def test_version():
    assert run("--version").stdout == f"halma {metadata.version('halma')}\n"


@pytest.mark.parametrize("name", COMMANDS)
def test_help_has_an_example_whose_options_exist(name):
    shown = " ".join(CliRunner().invoke(app, [name, "--help"]).stdout.split())
    assert f"halma {name}" in shown.partition("Example:")[2]
    words = shlex.split(COMMANDS[name].epilog)
    command = COMMANDS[words[words.index("halma") + 1]]
    known = {option for parameter in command.params for option in parameter.opts}
    assert {word for word in words if word.startswith("--")} <= known


@pytest.mark.skipif(not shutil.which("bash"), reason="bash is absent")
def test_completion_in_bash():
    script = """
        eval "$(halma --show-completion)"
        COMP_WORDS=(halma mat) COMP_CWORD=1; _halma_completion halma; echo "${COMPREPLY[@]}"
        COMP_WORDS=(halma match --hea) COMP_CWORD=2; _halma_completion halma; echo "${COMPREPLY[@]}"
    """
    env = os.environ | {"PATH": sysconfig.get_path("scripts") + os.pathsep + os.environ["PATH"]}
    done = subprocess.run(["bash", "-c", script], capture_output=True, text=True, env=env)
    assert done.stdout.split() == ["match", "--head-start"], done.stderr
