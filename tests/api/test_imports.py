"""What a plain import costs."""

import subprocess
import sys


def test_loading_a_game_imports_nothing_heavy_and_no_other_game():
    code = "import sys, tabletop_rules as tr; tr.load('llama', players=2); print(*sys.modules)"
    loaded = set(subprocess.check_output([sys.executable, "-c", code], text=True).split())
    assert "tabletop_llama" in loaded
    assert not loaded & {"numpy", "rich", "typer", "hypothesis", "tabletop_ouch"}
