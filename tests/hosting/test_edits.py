"""A table whose rules are edited between two runs of its server."""

import json

import pytest

import tabletop_rules as tr
from tabletop_llama import LlamaRules
from tests.hosting.clockwork import Room, refusal
from tests.records.stacks import in_format_2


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
    assert len(json.loads(text[0])["log"]) == 2  # so they are not yet in its record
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


def room_in_format_1():
    room = room_with(5)
    room.play(0, "quit")
    room.play(1, "quit")
    ((key,), (text,)), before = (room.store.keys(), stored(room)), room.update(0)
    names = ["stand_in", "clock", "changed", "number", "over", "record", "previous"]
    old = {name: json.loads(text)[name] for name in names}
    old["seats"] = [{k: s[k] for k in ("name", "bot", "token")} for s in json.loads(text)["seats"]]
    old.update(format=1, record=in_format_2(old["record"]), moves=[[0, "quit"], [1, "quit"]])
    room.store.swap(key, text, json.dumps(old))
    return room, before


def test_a_table_in_format_1_that_an_edit_would_end_is_left_untouched():
    room, _ = room_in_format_1()
    text = stored(room)
    room.restart(plugins=house(100))
    assert refusal(room.update, 0).code == "unreadable-table"
    assert stored(room) == text


def test_a_table_in_format_1_is_protected_from_the_first_time_that_it_opens():
    room, before = room_in_format_1()
    room.restart()
    assert room.update(0) == before
    room.restart(plugins=house(30))
    assert refusal(room.update, 0).code == "unreadable-table"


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
        room.rematch()
    text = stored(room)
    room.restart(plugins=[])
    room.time.advance(30 * 24 * 3600)
    assert refusal(room.update, 0).code == "unreadable-table"
    assert room.host.record(room.tokens[0]) == room.host.record(room.invitation) == record
    assert refusal(room.host.record, f"{room.invitation}.guess").code == "unknown-token"
    assert stored(room) == text


def test_a_rematch_after_an_edit_has_the_new_defaults_and_the_options_that_were_chosen():
    def plugins(default):
        @tr.variant("house")
        class House(LlamaRules):
            bonus = tr.setting(default, "A bonus.")

        return [House]

    before = plugins(1)
    room = Room(
        tr.load("llama", players=2, variants=before, options={"end_score": 5}), plugins=before
    )
    room.settings["plugins"] = plugins(2)
    room.restart()
    assert room.finish().game.options["house.bonus"] == 1
    room.rematch()
    room.restart()
    options = room.update().game.options
    assert (options["house.bonus"], options["end_score"]) == (2, 5)
