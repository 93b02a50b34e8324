import pytest

import tabletop_rules as tr
from tests.engine.crowds import crowd
from tests.hosting.clockwork import Room, llama, refusal
from tests.hosting.games import Fixed, fixed
from tests.records.stacks import STACKS, short_game


@pytest.mark.parametrize("stack", ["crowd", *[each for each in STACKS if "+" not in each]])
def test_each_reader_gets_each_event_once_through_a_restart(stack):
    game = crowd() if stack == "crowd" else short_game(stack)
    room = Room(game, [None, None, *["random"] * (game.players - 2)])
    cursors, heard = {0: 0, 1: 0, None: 0}, {0: [], 1: [], None: []}

    def listen():
        for reader in [*cursors, *cursors]:
            update = room.update(reader, cursors[reader])
            heard[reader] += update.events
            cursors[reader] = update.cursor
        return update.view.movers

    for _ in range(3):
        listen()
        room.step()
    room.restart()
    while listen():
        room.step()
    match = room.finish()
    assert heard == {reader: list(match.events(reader)) for reader in heard}


def test_each_move_is_a_frame_with_the_table_as_it_was_then():
    room = Room(llama(), [None, "random", "random"])
    match = room.finish()
    frames = room.update(0).frames
    states = [match.at(number).state for number in range(match.move_count + 1)]
    assert [frame.view for frame in frames] == [match.game.view(state, 0) for state in states]
    assert room.update(0, frames[1].cursor).frames == frames[2:]


@pytest.mark.parametrize("rotate", [False, True])
def test_a_reader_that_is_behind_at_a_rematch_sees_the_end_of_the_last_game_first(rotate):
    room = Room(llama(), rotate=rotate)
    cursor = room.update(1).cursor
    room.finish()
    ending = room.update(1, cursor)
    room.rematch()
    deal = room.update(1).frames
    assert room.update(1, cursor).frames == ending.frames + deal
    assert room.update(1, ending.cursor).frames == deal
    assert deal[0].cursor > ending.cursor


@pytest.mark.parametrize("cursor", [-1, 2, 10**30, "1", None, 1.0])
def test_a_cursor_that_was_never_given_is_refused(cursor):
    assert refusal(Room(llama()).update, 0, cursor).code == "bad-cursor"


@pytest.mark.parametrize(
    ("person", "action", "at", "code"),
    [
        (0, "draw", 1, "stale"),
        (1, "draw", 1, "stale"),
        (1, "draw", 3, "stale"),
        (1, "draw", "2", "stale"),
        (0, "draw", 2, "not-your-turn"),
        (1, "dance", 2, "unknown-action"),
        (1, ["draw"], 2, "unknown-action"),
    ],
)
def test_a_repeated_old_or_illegal_move_is_refused(person, action, at, code):
    room = Room(llama())
    room.play(0, "draw", at=1)
    assert refusal(room.play, person, action, at).code == code
    assert refusal(room.host.play, room.invitation, "draw", at=2).code == "spectator"
    assert room.update().cursor == 2


def test_all_answer_a_together_from_one_position_and_no_answer_slips_into_the_next():
    room = Room(fixed(), plugins=[Fixed])
    room.play(0, "twice")
    asked = [room.update(person) for person in range(3)]
    for person in (2, 0, 1):
        room.play(person, at=asked[person].position)
        room.restart()
        assert refusal(room.play, person, "pick 1", asked[person].position).code == "stale"
    for person, old in enumerate(asked):
        other = old.view.legal_actions[1]
        assert other in room.update(person).view.legal_actions
        assert refusal(room.play, person, other, old.position).code == "stale"
    assert len(room.update().view.table.table) == 3


@pytest.mark.parametrize(("second", "points"), [("pass", 0), ("claim", 1)])
def test_a_pass_in_a_window_does_not_make_anothers_answer_stale(second, points):
    room = Room(fixed(), plugins=[Fixed])
    room.play(0, "offer")
    at = room.update(1).position
    room.play(2, "pass")
    room.play(1, second, at)
    assert (room.update().view.decision, room.update().view.scores[1]) == (None, points)


def test_an_answer_to_a_window_that_has_closed_is_stale():
    room = Room(fixed(), plugins=[Fixed])
    room.play(0, "offer")
    at = room.update(2).position
    room.play(1, "claim")
    assert refusal(room.play, 2, "pass", at).code == "stale"


def test_a_secret_move_out_of_turn_leaves_no_trace_for_the_others():
    quiet, busy = [Room(fixed(), plugins=[Fixed], clock=30) for _ in range(2)]
    told = []
    for name, token in zip("0123", [*busy.tokens, busy.invitation], strict=True):
        busy.host.watch(token, lambda name=name: told.append(name))
    for room in (quiet, busy):
        room.time.advance(10)
    at = busy.update(1).position
    busy.play(1, "whisper")
    assert told == ["1"]
    assert refusal(busy.play, 1, "whisper", at).code == "stale"
    for then in (lambda room: None, lambda room: room.play(0, "offer", at=1), Room.restart):
        then(quiet)
        then(busy)
        for reader in (0, 2, None):
            one, other = quiet.update(reader), busy.update(reader)
            for name in ("frames", "view", "cursor", "position", "time_left"):
                assert getattr(one, name) == getattr(other, name)


def test_a_watcher_hears_of_each_change_until_it_stops_and_a_broken_one_harms_nothing(caplog):
    room, told = Room(llama(), [None, "random", None], people=1), []
    room.host.watch(room.invitation, lambda: 1 / 0)
    stop = room.host.watch(room.tokens[0], lambda: told.append(room.update(0).cursor))
    room.host.join(room.invitation, "Bob")
    room.play(0, "draw")
    room.time.advance(1)
    refusal(room.play, 0, "draw")
    stop()
    stop()
    room.host.leave(room.tokens[0])
    assert told == [1, 2, 3]
    assert "ZeroDivisionError" in caplog.text


def test_a_watcher_may_move():
    room = Room(llama(2))
    room.host.watch(room.tokens[1], lambda: room.update().view.to_move == 1 and room.play(1))
    room.play(0, "draw")
    assert room.update().cursor == 3


def test_a_move_that_breaks_the_rules_code_is_refused_without_its_secrets(caplog):
    room = Room(fixed(), plugins=[Fixed])
    with pytest.raises(tr.IllegalAction) as caught:
        room.play(0, "crash")
    assert caught.value.refusal.code == "rules-failed"
    assert "secret" in caplog.text
    assert "secret" not in str(caught.value)
    assert room.invitation not in caplog.text
    room.play(0, "round", at=1)
