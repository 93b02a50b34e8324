import sys
import threading

import pytest

import tabletop_rules as tr
from tabletop_rules.hosting import Host, Limits, Player
from tests.hosting.clockwork import Room, llama, refusal
from tests.hosting.games import Fixed, fixed, preferring


def test_bots_move_one_at_a_time_after_the_pause_and_go_on_after_a_restart():
    room = Room(llama(), [None, "random", "random"], pause=2)
    room.play(0, "draw")
    movers = []
    for _ in range(4):
        movers.append(room.update().view.to_move)
        room.time.advance(1)
        if len(movers) == 2:
            room.restart()
            room.update(0)
    assert [*movers, room.update().view.to_move] == [1, 1, 2, 2, 0]


def test_a_bot_plays_for_a_person_who_is_away_and_hands_back():
    room = Room(llama(2, 40))
    room.host.leave(room.tokens[0])
    assert room.update().players[0] == Player("Ann", "heuristic")
    assert room.update().players[0].is_away
    room.time.advance(1)
    room.play(1, "draw")
    room.time.advance(0.5)
    room.host.come_back(room.tokens[0])
    room.time.advance(60)
    assert (room.update().cursor, room.update().players[0]) == (3, Player("Ann"))


def test_a_person_who_runs_out_of_time_is_away_until_their_next_move():
    room = Room(llama(2, 40), clock=30, people=1)
    room.time.advance(100)
    assert room.update().time_left is None
    room.tokens.append(room.host.join(room.invitation, "Bob"))
    room.time.advance(29)
    assert room.update().time_left == 1
    room.play(0, "draw")
    room.time.advance(29)
    assert not any(player.is_away for player in room.update().players)
    room.time.advance(1)
    assert (room.update().players[1].is_away, room.update().time_left) == (True, None)
    room.time.advance(1)
    assert (room.update().view.to_move, room.update().time_left) == (0, 30)
    room.play(0, "draw")
    room.play(1)
    assert not room.update().players[1].is_away


def test_the_clock_begins_again_after_a_restart_but_not_by_leaving():
    room = Room(llama(2), clock=30)
    room.time.advance(20)
    room.host.leave(room.tokens[0])
    room.host.come_back(room.tokens[0])
    assert room.update().time_left == 10
    room.restart()
    assert room.update(1).time_left == 30


def test_a_move_whose_time_has_run_out_is_made_however_often_its_person_comes_back():
    room = Room(llama(2, 40), clock=30)
    room.time.advance(30)
    assert room.update().timed_out == (0,)
    for _ in range(4):
        room.host.leave(room.tokens[0])
        room.host.come_back(room.tokens[0])
        assert (room.update().cursor, room.update().time_left) == (1, None)
        room.time.advance(0.25)
    update = room.update()
    assert (update.cursor, update.time_left, update.timed_out) == (2, 30, ())
    assert not update.players[0].is_away


def test_every_reader_is_told_which_moves_a_bot_made_for_a_person():
    room = Room(llama(3, 40), [None, "random", None])
    room.host.leave(room.tokens[0])
    room.time.advance(2)
    room.play(1)
    room.restart()
    for reader in (0, 1, None):
        _, for_ann, own, by_bob = room.update(reader).frames
        assert room.game.narrate(for_ann.events[0], names={0: "Ann"}) == "A bot moves for Ann."
        assert "bot-moved" not in [event.kind for event in own.events + by_bob.events]


def test_one_clock_runs_for_a_whole_together():
    room = Room(fixed(), plugins=[Fixed], clock=30)
    room.play(0, "round")
    room.time.advance(20)
    room.play(1)
    room.time.advance(10)
    assert [player.is_away for player in room.update().players] == [True, False, True]


def with_bot(bot, seats=(None, "bot", None), lucky=1, **settings):
    return Room(fixed(lucky), list(seats), plugins=[Fixed, bot], **settings)


def test_a_bot_moves_out_of_turn_but_gives_people_a_chance_first():
    room = with_bot(preferring("bot", "throw", "offer"))
    room.time.advance(0.5)
    assert room.update().view.scores == (0, 0, 0)
    room.time.advance(0.45)
    assert room.update().view.scores == (0, 1, 0)


def test_a_person_can_move_out_of_turn_during_a_bots_pause():
    room = with_bot(preferring("bot", "round"), ["bot", None, None])
    room.time.advance(0.9)
    room.play(0, "throw 2")
    room.time.advance(60)
    assert (room.update().cursor, room.update().view.movers) == (2, (2,))


def times_of_changes(room, seconds):
    began, times = room.time.now(), []
    room.host.watch(room.invitation, lambda: times.append(round(room.time.now() - began, 6)))
    room.time.advance(seconds)
    return times


@pytest.mark.parametrize("lucky", [1, 2])
def test_a_bot_takes_as_long_whether_or_not_it_has_a_choice(lucky):
    def think(view):
        room.time.advance(0.4 if len(view.legal_actions) > 1 else 0)

    room = with_bot(preferring("bot", "pass", "offer", before=think), ["bot", "bot", None], lucky)
    # Seat 0 opens a window, and seat 1 passes. If lucky, it has declined to throw in a card too.
    assert times_of_changes(room, 10) == [1, 2]


def test_a_bot_that_thinks_for_longer_than_the_pause_is_as_slow_when_it_has_no_choice():
    def think(view):
        room.time.advance(3 if len(view.legal_actions) > 1 else 0)

    room = with_bot(preferring("bot", "offer", before=think), ["bot", None, None], lucky=2)
    assert times_of_changes(room, 10) == [3]
    room.play(0, "pass")
    room.play(1, "pass")
    room.play(0, "offer")
    assert times_of_changes(room, 10) == [3]


@pytest.mark.parametrize("lucky", [0, 2])
def test_a_slow_bot_is_as_slow_over_a_first_move_that_is_forced(lucky):
    def think(view):
        room.time.advance(3 if len(view.legal_actions) > 1 else 0)

    room = with_bot(preferring("bot", "pass", before=think), [None, None, "bot"], lucky)
    room.play(0, "offer")
    assert len(room.game.legal_actions(stored_match(room).state, seat=2)) == 1 + (lucky == 2)
    assert times_of_changes(room, 10) == [3]


def stored_match(room):
    return room.host._tables.find(room.invitation).status.table.story.match


def raising(game, view, random):
    raise KeyError(f"secret {view.table.hands}")


@pytest.mark.parametrize(
    "choose",
    [raising, lambda *_: "secret", lambda *_: None, lambda *_: sys.exit("secret")],
    ids=["raises", "illegal", "nothing", "exits"],
)
def test_a_broken_bot_is_reported_and_the_game_goes_on(choose, caplog):
    room = Room(llama(), ["bot", None, None], plugins=[tr.Bot("bot", choose)])
    other = room.host.open(llama(), ["random"] * 3)
    room.time.advance(1)
    assert (room.update().cursor, room.update().problem.code) == (2, "bot-failed")
    assert (room.host.update(other).cursor, room.host.update(other).problem) == (2, None)
    room.finish()
    assert "secret" not in room.update().problem.message
    assert caplog.text.count("the bot 'bot' failed") == 1


def test_a_bot_that_is_gone_after_a_restart_is_reported():
    room = Room(llama(), ["bot", None, None], plugins=[preferring("bot")])
    room.restart(plugins=[])
    room.update(0)
    room.time.advance(1)
    assert (room.update().cursor, room.update().problem.code) == (2, "bot-failed")


def test_a_bot_that_fails_out_of_turn_does_not_show_that_it_had_a_move():
    room = with_bot(tr.Bot("bot", raising))
    assert times_of_changes(room, 60) == []
    assert room.update().problem is None


def test_the_answer_of_a_bot_that_is_too_slow_is_not_used():
    bot = preferring("bot", before=lambda view: room.time.advance(100))
    room = Room(llama(), ["bot", None, None], plugins=[bot], limits=Limits(bot_seconds=20))
    assert times_of_changes(room, 200) == [20, 20]
    assert (room.update().cursor, room.update().problem.code) == (2, "bot-failed")


def test_a_table_whose_rules_fail_on_a_bots_move_says_so_and_tries_again():
    verbs = ["offer", "crash"]
    room = with_bot(tr.Bot("bot", lambda *_: tr.Action(verbs.pop())), ["bot", None, None])
    room.time.advance(1)
    assert (room.update().cursor, room.update().problem.code) == (1, "rules-failed")
    room.time.advance(5)
    assert (room.update().cursor, room.update().problem) == (2, None)


def test_a_closed_host_makes_no_move_and_refuses_calls():
    room = Room(llama(), ["random", None, None], clock=5)
    (key,) = room.store.keys()
    room.time.advance(0.5)
    text = room.store.get(key)
    room.host.close()
    room.time.advance(60)
    assert room.store.get(key) == text
    assert not room.time.jobs
    assert refusal(room.update).code == refusal(room.host.open, llama()).code == "closed"


def test_with_real_threads_hung_bots_hold_up_no_other_table():
    release, hanging, over = threading.Event(), threading.Semaphore(0), threading.Event()
    hung = preferring("hung", before=lambda view: (hanging.release(), release.wait()))
    with Host(plugins=[hung], pause=0) as host:
        try:
            for _ in range(40):
                host.open(llama(2), ["hung", "hung"])
                assert hanging.acquire(timeout=60)
            token = host.join(host.open(llama(), [None, None, "ismcts:2"]), "Ann")
            host.watch(token, lambda: host.update(token).view.movers or over.set())
            host.start(token)
            host.leave(token)
            assert over.wait(60)
            assert host.update(token).problem is None
        finally:
            host.close()
            release.set()
