import re
import subprocess
import sys
from pathlib import Path

import pytest

pytest.importorskip("pettingzoo")

SCRIPT = Path(__file__).parents[2] / "examples" / "learn_to_play.py"


@pytest.mark.parametrize(
    "arguments", ["--games 300 --trials 150", pytest.param("", marks=pytest.mark.slow)]
)
def test_it_starts_no_better_than_random_play_and_learns_to_beat_it(arguments):
    command = [sys.executable, SCRIPT, *arguments.split()]
    output = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    before, after = [float(low) for low in re.findall(r"interval ([\d.]+)%", output)]
    assert before < 50
    assert after > 75
