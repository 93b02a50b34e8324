"""A table whose rules are edited between two runs of its server."""

import json

import pytest

import tabletop_rules as tr
from tabletop_llama import LlamaRules
from tests.hosting.clockwork import Room, refusal


def house(penalty):
    @tr.variant("house")
    class House(LlamaRules):
        def card_penalty(self, card):
            return penalty

    return [House]


def room_with(penalty, end_score=100):
    plugins = house(penalty)
    game = tr.load("llama", players=2, variants=plugins, options={"end_score": end_score})
    return Room(game, plugins=plugins)


def stored(room):
    return [room.store.get(key) for key in room.store.keys()]  # noqa: SIM118


def test_a_table_that_no_longer_fits_is_kept_says_why_and_comes_back(caplog):
    room = room_with(5)
    room.play(0, "quit")
    room.play(1, "quit")
    before, text = room.update(0), stored(room)
    assert len(json.loads(text[0])["moves"]) == 2  # so they are not yet in its record
    room.restart(plugins=house(30))
    room.time.advance(30 * 24 * 3600)
    for call in (room.host.update, room.host.rematch, room.host.leave):
        why = refusal(call, room.tokens[0])
        assert why.code == "unreadable-table"
        assert "rules have been edited" in why.message
        assert "undo that" in why.message
    assert "move 2 of the record's actions, 'quit': it now gives other" in caplog.text
    assert refusal(room.host.record, room.tokens[0]).code == "not-over"
    assert stored(room) == text
    room.restart()
    assert room.update(0) == before


def test_an_edit_that_changes_nothing_so_far_is_played_with():
    room = room_with(5)
    room.play(0, "quit")
    room.restart(plugins=house(1))
    room.play(1, "quit")
    assert max(room.update().view.scores) <= 6


@pytest.mark.parametrize("has_rematch", [False, True])
def test_it_still_gives_the_record_of_a_finished_game_to_its_own_people(has_rematch):
    room = room_with(5, end_score=5)
    record = room.finish().dumps()
    if has_rematch:
        room.host.rematch(room.tokens[0])
    text = stored(room)
    room.restart(plugins=[])
    room.time.advance(30 * 24 * 3600)
    assert refusal(room.update, 0).code == "unreadable-table"
    assert room.host.record(room.tokens[0]) == room.host.record(room.invitation) == record
    assert refusal(room.host.record, f"{room.invitation}.guess").code == "unknown-token"
    assert stored(room) == text
