import importlib.metadata
import os
import subprocess
import sys

import pytest

import tabletop_rules as tr
from tabletop_rules._speed.accelerator import STATUS
from tabletop_rules.cli import main
from tests.cli.sitting import tabletop

MODULE = [sys.executable, "-m", "tabletop_rules"]


def test_version():
    assert tabletop("--version") == (0, f"tabletop_rules {tr.__version__} ({STATUS})\n", "")


def test_the_installed_command_is_this_one():
    (script,) = importlib.metadata.entry_points(group="console_scripts", name="tabletop")
    assert script.load() is main


@pytest.mark.parametrize("arguments", ["", "--help"])
def test_the_help_names_the_commands(arguments):
    run = tabletop(arguments)
    assert {"list", "rules", "play", "--version"} <= set((run.out + run.err).split())


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ("lst", "lst"),
        ("--colour", "--colour"),
        ("rules", "GAME"),
        ("rules llama --players x", "--players"),
    ],
)
def test_a_usage_error_names_the_argument(arguments, words):
    run = tabletop(arguments)
    assert run.status == 2
    assert words in run.err


def test_as_a_module_it_fails_with_one_line_and_no_traceback():
    done = subprocess.run([*MODULE, "rules", "lama"], capture_output=True, text=True)
    (line,) = done.stderr.splitlines()
    assert (done.returncode, done.stdout) == (1, "")
    assert line.startswith("error: unknown game 'lama'")


def test_it_prints_to_a_terminal_that_knows_only_ascii():
    environment = os.environ | {"PYTHONIOENCODING": "ascii"}
    done = subprocess.run([*MODULE, "list"], capture_output=True, text=True, env=environment)
    assert (done.returncode, done.stderr) == (0, "")
    assert "llama" in done.stdout


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs a device that is always full")
@pytest.mark.parametrize("command", ["--version", "list"])
def test_a_full_disk_under_the_output_is_one_line(command):
    with open("/dev/full", "w") as full:
        arguments = [sys.executable, "-m", "tabletop_rules", command]
        run = subprocess.run(arguments, stdout=full, stderr=subprocess.PIPE, text=True)
    assert (run.returncode, run.stderr) == (1, "error: cannot write: No space left on device\n")
