"""Time in which nobody is at a table, or nobody could be."""

import pytest

from tabletop_rules.hosting import Limits
from tests.hosting.clockwork import Room, llama, refusal

HOUR = 3600
DAY = 24 * HOUR


def switch_off(room, seconds):
    room.time.time += seconds
    room.restart()


def is_kept(room):
    return bool(room.store.keys())


def away(room):
    return [player.is_away for player in room.update().players]


def test_the_days_that_a_server_was_off_do_not_age_a_table():
    room = Room(llama())
    room.play(0, "draw")
    switch_off(room, 8 * DAY)
    room.time.advance(7 * DAY - HOUR)
    assert room.update(1).view.to_move == 1
    room.time.advance(HOUR)
    assert not is_kept(room)
    assert refusal(room.update).code == "unknown-token"


def test_nor_do_the_days_that_its_machine_slept():
    room = Room(llama())
    room.time.advance()
    room.time.time += 8 * DAY
    room.time.advance(DAY)
    assert is_kept(room)


@pytest.mark.parametrize("is_over", [False, True])
def test_the_hours_that_a_server_was_on_add_up_over_restarts(is_over):
    room = Room(llama(), limits=Limits(idle_seconds=10 * HOUR))
    if is_over:
        room.finish()
    for _ in range(3):
        switch_off(room, DAY)
        room.time.advance(3 * HOUR)
    assert is_kept(room)
    room.time.advance(HOUR)
    assert not is_kept(room)


def test_a_move_makes_a_table_young_again():
    room = Room(llama())
    room.time.advance(6 * DAY)
    room.play(0, "draw")
    room.time.advance(6 * DAY)
    room.play(1, "draw")
    assert room.update().cursor == 3


def test_after_a_restart_the_clock_waits_for_a_player_and_not_for_a_spectator():
    room = Room(llama(2), clock=30)
    room.restart()
    room.host.watch(room.invitation, lambda: None)
    assert room.update().time_left is None
    room.time.advance(DAY)
    assert (room.update().cursor, away(room)) == (1, [False, False])
    assert room.update(1).time_left == 30
    room.time.advance(31)
    assert (room.update().cursor, away(room)) == (2, [True, False])


def test_after_a_restart_no_bot_plays_for_a_person_until_a_player_is_back():
    room = Room(llama(2))
    room.host.leave(room.tokens[0])
    room.restart()
    room.time.advance(DAY)
    assert room.update().cursor == 1
    room.host.watch(room.tokens[1], lambda: None)
    room.time.advance(1)
    assert room.update().cursor == 2


def test_the_clock_stands_still_from_the_last_disconnection_to_the_first_return():
    room, told = Room(llama(2), clock=30), []
    stops = [room.host.watch(token, lambda: None) for token in room.tokens]
    room.host.watch(room.invitation, lambda: told.append(room.update().time_left))
    for stop in stops:
        room.time.advance(10)
        stop()
    room.time.advance(DAY)
    room.host.watch(room.tokens[1], lambda: None)
    assert (told, away(room)) == ([None, 10], [False, False])
    room.time.advance(10)
    assert away(room) == [True, False]


def test_a_call_that_comes_just_after_the_last_disconnection_keeps_the_clock_running():
    room = Room(llama(2), clock=30)
    room.host.watch(room.tokens[1], lambda: None)()
    room.play(0, "draw")
    room.time.advance(30)
    assert away(room) == [False, True]


def test_bots_do_not_finish_a_game_that_everyone_has_walked_away_from():
    room = Room(llama(2, 40), clock=30)
    room.time.advance(DAY)
    assert (room.update().cursor, away(room)) == (2, [True, True])


def test_bots_play_for_people_who_stay_to_watch():
    room = Room(llama(2))
    room.host.watch(room.tokens[0], lambda: None)
    for token in room.tokens:
        room.host.leave(token)
    room.time.advance(HOUR)
    assert room.update().view.winners


def test_bots_with_seats_of_their_own_stop_when_everyone_has_gone():
    room = Room(llama(), ["random", "random", None])
    room.host.watch(room.tokens[0], lambda: None)()
    room.time.advance(HOUR)
    assert room.update().cursor == 1
    room.host.watch(room.tokens[0], lambda: None)
    room.time.advance(2)
    assert room.update().cursor == 3


def test_a_table_of_bots_alone_waits_for_nobody():
    room = Room(llama(2), ["random"] * 2)
    room.restart()
    room.time.advance(HOUR)
    assert room.update().view.winners
