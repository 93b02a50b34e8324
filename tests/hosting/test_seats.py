import subprocess
import sys

import pytest

import tabletop_rules as tr
from tabletop_rules.hosting import Host, Limits, Player
from tests.engine.crowds import crowd
from tests.hosting.clockwork import Clockwork, Room, llama, refusal


def test_nothing_is_shown_or_played_until_the_seats_are_full():
    room = Room(llama(), ["random", None, None], people=1)
    room.time.advance(60)
    update = room.update(0)
    assert update.players == (Player(bot="random"), Player("Ann"), Player())
    assert (update.seat, update.view, update.frames, update.cursor) == (1, None, (), 0)
    assert refusal(room.host.play, room.tokens[0], "draw", at=0).code == "not-started"
    room.host.join(update.invitation, "Bob")
    assert len(room.update(0).view.table.hands[1]) == 6
    assert refusal(room.host.join, room.invitation, "Cy").code == "table-full"


def test_a_player_can_fill_the_free_seats_with_the_games_own_bot():
    room = Room(llama(), people=1)
    assert refusal(room.host.start, room.invitation).code == "spectator"
    room.host.start(room.tokens[0])
    assert [player.bot for player in room.update().players] == [None, "heuristic", "heuristic"]
    assert room.finish().meta == {"names": ["Ann", None, None]}


def test_a_person_may_choose_a_free_seat_and_give_it_up_before_the_start():
    room = Room(llama(), [None, "random", None], people=0)
    for seat in (1, 3, -1, "0", False):
        assert refusal(room.host.join, room.invitation, "Ann", seat=seat).code == "seat-not-free"
    token = room.host.join(room.invitation, "Ann", seat=2)
    assert room.host.update(token).seat == 2
    room.host.leave(token)
    assert room.update().players[2].is_free
    assert refusal(room.host.update, token).code == "unknown-token"


@pytest.mark.parametrize(
    ("name", "code"),
    [
        *[(name, "empty-name") for name in ("", "  ", "\u200d", "\u0301", None, 7)],
        *[(f"a{each}b", "bad-name") for each in "\0\n\x1b\x85\u202e\u2066\u200b\u2028\u3164"],
        ("a\ud800", "bad-name"),
        ("x" * 25, "long-name"),
        *[(name, "name-taken") for name in ("Ann", " aNN ", "\uff21nn", "An\u200dn")],
    ],
    ids=ascii,
)
def test_a_name_that_is_unfit_to_show_is_refused(name, code):
    room = Room(llama(), people=1)
    assert refusal(room.host.join, room.invitation, name).code == code
    assert room.update().players[1].is_free


@pytest.mark.parametrize("name", ["Zoë", "李雷", "نیک\u200cپی", "👩\u200d🚀", "<b>", "x" * 24])
def test_names_in_any_script_are_kept_as_given(name):
    room = Room(llama(), people=0)
    assert room.host.update(room.host.join(room.invitation, f" {name} ")).players[0].name == name


def test_a_wrong_token_opens_nothing():
    room = Room(llama())
    host, other = room.host, room.host.join(room.host.open(llama()), "Eve")
    mixed = f"{room.invitation}.{other.partition('.')[2]}"
    calls = [host.update, host.start, host.leave, host.come_back, host.rematch, host.record]
    calls += [lambda token: host.play(token, "draw", at=1), lambda token: host.watch(token, print)]
    calls += [lambda token: host.join(token, "Eve")]
    for token in ("", ".", None, "\ud800", room.tokens[0][:-1], f"{room.invitation}.", mixed):
        assert {refusal(call, token).code for call in calls} == {"unknown-token"}


def test_the_store_holds_no_token_and_no_invitation():
    room = Room(llama())
    (key,) = room.store.keys()
    for secret in room.tokens[0].split("."):
        assert secret not in key + room.store.get(key) + repr(room.update(0))


def test_the_record_is_kept_back_until_the_game_is_over():
    room = Room(llama())
    assert refusal(room.host.record, room.tokens[0]).code == "not-over"
    assert refusal(room.host.rematch, room.tokens[0]).code == "not-over"
    match = room.finish()
    assert match.meta == {"names": ["Ann", "Bob", "Cy"]}
    assert room.update(1).view == match.game.view(match.state, 1)


def test_two_requests_for_a_rematch_deal_one_game_and_the_old_record_stays():
    room = Room(llama(), [None, None, "random"])
    first = room.finish()
    assert refusal(room.host.rematch, room.invitation).code == "spectator"
    room.host.rematch(room.tokens[0])
    room.play(0, "draw")
    room.host.rematch(room.tokens[1])
    room.restart()
    assert [(frame.game_number, frame.view.to_move) for frame in room.update(1).frames] == [
        (2, 0),
        (2, 1),
    ]
    assert room.host.record(room.invitation) == first.dumps()
    assert refusal(room.play, 1, "draw", at=2).code == "stale"
    second = room.finish()
    assert second.meta == first.meta
    assert second.at(0) != first.at(0)


def test_the_number_and_the_age_of_tables_are_limited():
    room = Room(llama(), limits=Limits(tables=2, idle_seconds=100))
    idle, told = room.host.open(llama()), []
    room.host.watch(idle, lambda: told.append(refusal(room.host.update, idle).code))
    assert refusal(room.host.open, llama()).code == "too-many-tables"
    room.time.advance(60)
    room.play(0)
    room.time.advance(60)
    assert told == ["unknown-token"]
    assert room.update().cursor == 2
    room.host.open(llama())
    assert len(room.store.keys()) == 2


@pytest.mark.parametrize("bot", ["ismcts:100000000", "ismcts:6s"])
def test_a_bots_budget_is_limited(bot):
    host = Host(scheduler=Clockwork())
    assert refusal(host.open, llama(), [None, None, bot]).code == "bot-budget"
    assert refusal(host.open, llama(), stand_in=bot).code == "bot-budget"
    assert host.update(host.open(llama(), [None, "ismcts:10000", "ismcts:5s"])).view is None


@pytest.mark.parametrize("clock", [0, -1, float("nan"), float("inf"), 10**400, "60", True])
def test_a_clock_is_a_number_above_zero(clock):
    assert refusal(Host(scheduler=Clockwork()).open, llama(), clock=clock).code == "bad-clock"


@pytest.mark.parametrize(
    ("mistake", "message"),
    [
        (lambda host: host.open("llama"), "expected a game"),
        (lambda host: host.open(llama(), [None]), "for each of 3"),
        (lambda host: host.open(llama(), "bot"), "for each of 3"),
        (lambda host: host.open(llama(), [None, None, 1]), "the name of a bot"),
        (lambda host: host.open(llama(), [None, None, "randon"]), "did you mean 'random'"),
        (lambda host: host.open(crowd()), "pass it in plugins="),
        (lambda host: Host("tables.sqlite"), "SQLiteStore"),
        (lambda host: Host(pause=-1), "pause is a number"),
        (lambda host: Limits(tables=0), "the limit tables"),
    ],
)
def test_a_developers_mistake_is_explained(mistake, message):
    with pytest.raises(tr.SetupError, match=message):
        mistake(Host(scheduler=Clockwork()))


def test_importing_the_library_does_not_import_hosting():
    code = "import sys, tabletop_rules; sys.exit('tabletop_rules.hosting' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0
