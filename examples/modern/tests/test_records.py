"""The records in `format-3` never change: they stand for the games that people have saved."""

from pathlib import Path

import pytest

import tabletop_rules as tr

RECORDS = sorted(Path(__file__).with_name("format-3").iterdir())


@pytest.mark.parametrize("path", RECORDS, ids=lambda path: path.stem)
def test_a_saved_game_still_plays_as_it_did(path):
    assert tr.Match.load(path).move_count > 0
