"""Every public name keeps working, and none becomes public by accident."""

import json
import subprocess
import sys

import pytest

from tests.api.surface import PROMISED, breaks, broken_promises, parameters, surface


@pytest.fixture(scope="module")
def promised_and_found():
    found, missing = surface()
    promised = json.loads(PROMISED.read_text())
    return {k: v for k, v in promised.items() if not k.startswith(tuple(missing))}, found


def test_nothing_promised_has_gone_or_changed(promised_and_found):
    assert list(broken_promises(*promised_and_found)) == []


def test_all_that_is_public_has_been_promised(promised_and_found):
    promised, found = promised_and_found
    new = [name for name in found if name not in promised or promised[name] != found[name]]
    assert new == [], "make these private, or promise them: python -m tests.api.surface"


def was(a, /, b, c=1, *, d=2): ...


@pytest.mark.parametrize(
    ("now", "broken"),
    [
        (lambda renamed, /, b, c=1, *, d=2: 0, False),
        (lambda a, b=0, c=1, d=2, *, more=None: 0, False),
        (lambda a, /, renamed, c=1, *, d=2: 0, True),
        (lambda a, /, b, *, c=1, d=2: 0, True),
        (lambda a, /, b, c=5, *, d=2: 0, True),
        (lambda a, /, b, c, *, d=2: 0, True),
        (lambda a, /, b, c=1: 0, True),
        (lambda a, /, b, c=1, *, d=2, more: 0, True),
    ],
)
def test_a_change_counts_as_a_break_only_if_a_caller_would_notice(now, broken):
    assert bool(list(breaks(parameters(was), parameters(now)))) is broken


def test_a_name_that_goes_is_a_break():
    assert list(broken_promises({"tr.old": None}, {})) == ["tr.old: it has gone"]


def test_loading_a_game_imports_nothing_heavy_and_no_other_game():
    code = "import sys, tabletop_rules as tr; tr.load('llama', players=2); print(*sys.modules)"
    loaded = set(subprocess.check_output([sys.executable, "-c", code], text=True).split())
    assert "tabletop_llama" in loaded
    assert not loaded & {"numpy", "rich", "typer", "hypothesis", "tabletop_ouch"}
