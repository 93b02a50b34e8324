import pytest

from tests.hosting.clockwork import Room, llama, refusal
from tests.hosting.games import Fixed, fixed
from tests.hosting.test_stores import Meddled, full_disk


def answer(room, person, agrees=True):
    room.host.answer(room.tokens[person], room.update().takeback.id, agrees=agrees)


def test_a_harmless_move_is_taken_back_at_once_and_cursors_go_on():
    room = Room(llama())
    dealt = room.update(1)
    room.play(0, "quit")
    at = room.update(0).position
    room.host.take_back(room.tokens[0], at=at)
    assert refusal(room.host.take_back, room.tokens[0], at=at).code == "stale"
    room.restart()
    _, back = room.update(1, dealt.cursor).frames
    assert (back.cursor, back.view, back.events[0].cursor) == (3, dealt.view, dealt.cursor)
    assert str(*back.events) == "Seat 0 takes a move back."
    assert refusal(room.play, 0, "quit", at=1).code == "stale"
    assert not room.update(0).can_take_back
    assert refusal(room.host.take_back, room.tokens[0]).code == "nothing-to-undo"
    room.play(0, "draw")
    assert str(room.finish().actions[0]) == "draw"
    assert refusal(room.host.take_back, room.tokens[0]).code == "nothing-to-undo"


def test_a_peek_needs_every_other_person_and_each_is_told_only_what_it_saw():
    room = Room(llama())
    room.play(0, "draw")
    room.host.leave(room.tokens[2])
    room.host.take_back(room.tokens[0])
    own, other = room.update(0).takeback, room.update(1).takeback
    assert (other.seat, other.reason.code, other.waiting) == (0, "saw-secret", (1, 2))
    assert str(*other.events) == "Seat 0 draws a card." != str(*own.events)
    answer(room, 0)
    answer(room, 1)
    room.restart()
    assert (room.update().takeback.waiting, room.update().view.to_move) == ((2,), 1)
    answer(room, 2)
    assert (room.update().takeback, room.update().view.to_move) == (None, 0)


def test_a_refusal_lasts_until_the_next_move_and_an_answer_fits_only_its_request():
    room = Room(llama())
    room.play(0, "draw")
    room.host.take_back(room.tokens[0])
    withdrawn = room.update().takeback.id
    answer(room, 0, agrees=False)
    room.host.take_back(room.tokens[0])
    assert refusal(room.host.answer, room.tokens[1], withdrawn, agrees=True).code == "stale"
    answer(room, 1, agrees=False)
    assert room.update(0).takeback.refused_by == 1
    assert refusal(answer, room, 2).code == "stale"
    assert refusal(room.host.take_back, room.tokens[0]).code == "already-asked"
    room.play(1, "quit")
    assert room.update().takeback is None


@pytest.mark.parametrize(("agrees", "to_move"), [(True, 0), (False, 3)])
def test_bots_wait_for_the_answer_and_their_moves_go_back_too(agrees, to_move):
    room = Room(llama(4), [None, "random", "random", None])
    room.play(0, "quit")
    room.time.advance(1)
    room.host.take_back(room.tokens[0])
    room.time.advance(600)
    assert (room.update().takeback.reason.code, room.update().view.to_move) == ("answered", 2)
    answer(room, 1, agrees)
    room.time.advance(1)
    assert room.update().view.to_move == to_move


def test_a_person_alone_with_bots_asks_nobody():
    room = Room(llama(), [None, "random", "random"])
    dealt = room.update(0).view
    room.play(0, "draw")
    room.time.advance(2)
    room.host.take_back(room.tokens[0])
    assert room.update(0).view == dealt


@pytest.mark.parametrize(("move", "left"), [("quit", 10), ("draw", 30)])
def test_only_a_takeback_with_consent_refills_the_clock(move, left):
    room = Room(llama(2), clock=30)
    room.time.advance(20)
    room.play(0, move)
    room.host.take_back(room.tokens[0])
    if move == "draw":
        answer(room, 1)
    assert (room.update().view.to_move, room.update().time_left) == (0, left)


def test_a_move_that_was_late_needs_consent():
    room = Room(llama(2), clock=30)
    room.time.advance(30.5)
    room.play(0, "quit")
    room.host.take_back(room.tokens[0])
    assert room.update().takeback.reason.code == "out-of-time"


def test_a_takeback_that_cannot_be_stored_is_not_made():
    room = Room(llama(), store=Meddled())
    room.play(0, "quit")
    room.store.before_swap = full_disk
    assert refusal(room.host.take_back, room.tokens[0]).code == "store-failed"
    assert room.update().cursor == 2


def test_a_secret_move_is_taken_back_in_secret():
    room = Room(fixed(), plugins=[Fixed])
    before = [room.update(reader) for reader in (0, 2, None)]
    room.play(1, "whisper")
    room.host.take_back(room.tokens[1])
    assert room.update(1).view.table.whispers[1] == 0
    assert [room.update(reader) for reader in (0, 2, None)] == before
