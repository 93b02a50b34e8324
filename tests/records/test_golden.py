import json
import sqlite3
from contextlib import closing

import pytest

import tabletop_rules as tr
from tests.records.golden import GAMES, RECORDS, TRANSCRIPTS, transcript
from tests.records.stacks import STACKS
from tests.records.test_record import FITS

FIRST = RECORDS.with_name("format-1")
FIX = "run python -m tests.records.golden"


def test_every_game_and_stack_has_a_record():
    assert {path.stem for path in RECORDS.iterdir()} >= set(STACKS) > set(GAMES), FIX


@pytest.mark.parametrize("path", sorted(FIRST.iterdir()), ids=lambda path: path.stem)
def test_a_format_1_record_keeps_opening_to_the_same_scores(path):
    """If it does not, the rules have changed: raise their revision, and offer the old ones too."""
    saved, match = json.loads(path.read_text(encoding="utf-8")), tr.Match.load(path)
    assert saved["format"] == 1
    assert FITS(saved)
    assert match.game.is_over(match.state)
    assert list(match.game.scores(match.state)) == saved["scores"]


@pytest.mark.parametrize("path", sorted(RECORDS.iterdir()), ids=lambda path: path.stem)
def test_a_format_3_record_keeps_opening_with_the_same_digests(path):
    """If it does not, the rules or the digests have changed, and users' games would not open."""
    saved, match = json.loads(path.read_text(encoding="utf-8")), tr.Match.load(path)
    assert saved["format"] == 3
    assert FITS(saved)
    assert match.game.is_over(match.state)
    assert json.loads(match.dumps())["digests"] == saved["digests"]


def test_the_records_in_a_database_of_the_former_example_server_keep_opening():
    with closing(sqlite3.connect(":memory:")) as db:
        db.executescript(RECORDS.with_name("released_tables.sql").read_text(encoding="utf-8"))
        first, second = [
            tr.Match.loads(text) for (text,) in db.execute("SELECT record FROM tables")
        ]
    assert [len(hand) for hand in first.state.hands] == [7, 7, 6]
    assert (second.game.variants, second.move_count) == (("party",), 0)


@pytest.mark.parametrize("game", GAMES)
def test_each_game_is_told_as_its_transcript_has_it(game):
    assert transcript(game) == (TRANSCRIPTS / f"{game}.txt").read_text(encoding="utf-8"), FIX
