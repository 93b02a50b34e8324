"""Each shipped stack keeps its action ids, its tensors, and the JSON of its views and events."""

import json

import pytest

from tests.api.pinning import PINS, layout, load, play
from tests.records.stacks import STACKS


def pins(stacks):
    for stack in stacks:
        pin = json.loads((PINS / f"{stack}.json").read_text())
        for setup in pin["setups"]:
            yield pytest.param(stack, pin["keys"], setup, id=f"{stack}-{setup['players']}")


PINNED = sorted(path.stem for path in PINS.iterdir())


def test_every_stack_is_pinned():
    assert sorted(STACKS) == PINNED, "run python -m tests.api.pinning"


@pytest.mark.parametrize(("stack", "keys", "setup"), list(pins(PINNED)))
def test_a_stack_is_as_it_was_released(stack, keys, setup):
    game = load(stack, setup["players"], setup["options"])
    assert layout(game) == setup["layout"]
    assert play(game, keys) == setup["play"]
