"""The seat of a move, and the host's `meta`. The records in `format-2` never change."""

import json
import pickle
from importlib.resources import files
from pathlib import Path

import jsonschema
import pytest

import tabletop_rules as tr
from tabletop_rules.testing import scripted
from tests.engine.crowds import Crowded, crowd
from tests.records.stacks import in_format_2

RECORDS = Path(__file__).with_name("format-2")
SCHEMA = json.loads((files("tabletop_rules.records") / "record.schema.json").read_text())
FITS = jsonschema.Draft202012Validator(SCHEMA).is_valid
DEAL = ["1 2 3 | 5 7 9 | 4 6 8"]
MATCH = scripted(crowd(), "round", (2, "pick 6"), (0, "pick 1"), shuffles=DEAL)


def loads(text):
    return tr.Match.loads(text, plugins=[Crowded])


@pytest.mark.parametrize("path", sorted(RECORDS.iterdir()), ids=lambda path: path.stem)
def test_a_format_2_record_keeps_opening_whole(path):
    text = path.read_text(encoding="utf-8")
    saved, match = json.loads(text), loads(text)
    assert FITS(saved)
    assert (match.state.over, match.meta) == (True, saved["meta"])
    assert json.loads(in_format_2(match.dumps())) == saved


def test_only_a_move_that_needs_its_seat_has_it():
    saved = json.loads(MATCH.dumps())
    assert (saved["format"], saved["meta"]) == (3, {})
    assert saved["actions"] == ["round", {"seat": 2, "action": "pick 6"}, "pick 1"]
    assert MATCH.seats == (0, 2, 0)
    assert loads(MATCH.dumps()) == pickle.loads(pickle.dumps(MATCH)) == MATCH


def test_matches_differ_by_who_moved_and_undo_takes_back_one_answer():
    window = scripted(crowd(), "offer", shuffles=DEAL)
    assert window.play("pass", seat=1) == window.play("pass") != window.play("pass", seat=2)
    assert MATCH.game.movers(MATCH.undo().state) == (0, 1)
    assert MATCH.game.view(MATCH.undo().state, 2).answer == MATCH.actions[1]


def test_meta_goes_with_the_match_wherever_it_goes():
    meta = {"names": ["Олена", "\ud800"], "n": {"x": 1.5, "y": None}}
    match = MATCH.with_meta(meta)
    others = (match.undo(), match.at(0), match.play("pick 5"), loads(match.dumps()))
    assert all(each.meta == meta for each in (*others, pickle.loads(pickle.dumps(match))))
    assert match != MATCH
    match.meta["names"].clear()
    assert match.meta == tr.Match.start(match.game, meta=meta).meta == meta


@pytest.mark.parametrize(
    ("meta", "words"),
    [
        (["a"], "maps names to plain data"),
        ({1: 2}, "plain data"),
        ({"a": {1, 2}}, "plain data"),
        ({"a": float("nan")}, "plain data"),
        ({"a": 2**60}, "too large"),
        ({"a": "x" * 10_000}, "limit of 10,000"),
    ],
)
def test_meta_that_a_record_could_not_hold_is_refused_at_once(meta, words):
    with pytest.raises(tr.SetupError, match=words):
        MATCH.with_meta(meta)


@pytest.mark.parametrize(
    ("changes", "words", "fits"),
    [
        ({"meta": None}, "'meta' of the record: expected an object", False),
        ({"meta": {"a": "x" * 10_000}}, "'meta' of the record: meta is longer", True),
        ({"format": 1}, "'meta' of the record: unknown field", False),
        (
            {"actions": [["round"]]},
            r"actions\[0\]' of the record: expected text or an object",
            False,
        ),
        ({"actions": [{"seat": 0}]}, r"actions\[0\].action' of the record: it is missing", False),
        ({"actions": [{"seat": None, "action": "round"}]}, "expected a whole number", False),
        ({"actions": [{"seat": 0, "action": "round", "x": 1}]}, "unknown field 'x'", False),
        ({"actions": [{"seat": 9, "action": "round"}]}, "move 1 .* there is no seat 9", True),
        ({"actions": [{"seat": 1, "action": "round"}]}, "move 1 .* seat 0 is to move", True),
    ],
)
def test_a_wrong_record_is_refused_by_its_field_or_move(changes, words, fits):
    saved = json.loads(in_format_2(MATCH.dumps())) | changes
    assert FITS(saved) is fits
    with pytest.raises(tr.RecordError, match=words):
        loads(json.dumps(saved))
