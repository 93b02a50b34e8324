"""``mypy --strict`` accepts a right house rule, and points at each slip in a wrong one."""

import re
import subprocess
import sys
from pathlib import Path

import pytest

from tests.registry import gentle

SLIPS = {
    "a misspelt rule": ("LlamaRules.card_penalty", "LlamaRules.card_penalti"),
    "a misspelt setting": ("LlamaRules.hand_size", "LlamaRules.handsize"),
    "a value of the wrong type": ("hand_size, 7", "hand_size, '7'"),
    "a further parameter": ("card: LlamaCard)", "card: LlamaCard, seat: int)"),
    "a missing parameter": ("rules: LlamaRules, ", ""),
    "a wrong result": ("-> int:", "-> float:"),
    "another rule's signature": ("LlamaRules.card_penalty", "LlamaRules.hand_penalty"),
    "a wrong call of a rule": ("previous(card)", "rules.card_penalty(card.value)"),
}


@pytest.fixture(scope="module")
def faulted(tmp_path_factory):
    """The names of the slips in which mypy finds an error, with "none" for the right rule."""
    pytest.importorskip("mypy")
    folder, right = tmp_path_factory.mktemp("typing"), Path(gentle.__file__).read_text()
    sources = {"none": right} | {name: right.replace(*edit) for name, edit in SLIPS.items()}
    for number, source in enumerate(sources.values()):
        (folder / f"rule{number}.py").write_text(source)
    command = [sys.executable, "-m", "mypy", "--strict", "."]
    report = subprocess.run(command, cwd=folder, capture_output=True, text=True).stdout
    return {list(sources)[int(n)] for n in re.findall(r"^rule(\d+)\.py:\d+: error", report, re.M)}


@pytest.mark.slow
def test_a_right_house_rule_passes(faulted):
    assert "none" not in faulted


@pytest.mark.slow
@pytest.mark.parametrize("slip", SLIPS)
def test_a_slip_is_rejected(faulted, slip):
    assert slip in faulted
