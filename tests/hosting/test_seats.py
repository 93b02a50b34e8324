import subprocess
import sys

import pytest

import tabletop_rules as tr
from tabletop_rules.engine.game import description_of
from tabletop_rules.hosting import Host, Limits, Player
from tests.engine.crowds import crowd, shared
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


def test_the_opener_can_fill_the_free_seats_with_the_games_own_bot():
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
    calls += [host.take_back, host.offer, host.remove, lambda t: host.answer(t, 1, agrees=True)]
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


def test_a_rematch_waits_for_everyone_deals_one_game_and_the_old_record_stays():
    room = Room(llama(), [None, None, "random"])
    first = room.finish()
    assert refusal(room.host.rematch, room.invitation).code == "spectator"
    room.host.rematch(room.tokens[0])
    room.host.rematch(room.tokens[0])
    assert (room.update(1).ready, room.update(1).game_number) == ((0,), 1)
    room.host.rematch(room.tokens[1])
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


def test_room_is_made_from_the_oldest_table_with_no_game_under_way_and_nobody_watching():
    room = Room(llama(), limits=Limits(tables=5))
    host, kept = room.host, {"playing": room.invitation}
    for name, seats in (("watched", None), ("finished", ["random"] * 3), ("waiting", None)):
        kept[name] = host.open(llama(), seats)
        room.time.advance(3600)
    kept["revived"] = host.open(llama())
    host.watch(kept["watched"], lambda: None)
    host.join(kept["waiting"], "Ann")
    for name in ("finished", "waiting"):
        host.start(host.join(host.open(llama()), "Ann"))
        assert refusal(host.update, kept.pop(name)).code == "unknown-token"
    host.start(host.join(kept["revived"], "Ann"))
    assert refusal(host.open, llama()).code == "too-many-tables"
    assert all(host.update(invitation) for invitation in kept.values())


def test_only_the_opener_starts_or_removes_a_table_and_hands_that_on_by_leaving():
    room, told = Room(llama(4), people=0), []
    ann, bob, cy = [
        room.host.join(room.invitation, n, seat=s) for n, s in zip("ABC", (2, 0, 1), strict=True)
    ]
    for call in (room.host.start, room.host.remove):
        assert refusal(call, bob).code == "not-opener"
    assert refusal(room.host.remove, room.invitation).code == "not-opener"
    room.host.leave(ann)
    room.host.start(bob)
    room.host.watch(cy, lambda: told.append(refusal(room.host.update, cy).code))
    room.host.remove(bob)
    assert (told, room.store.keys()) == (["unknown-token"], [])


def test_a_rematch_does_not_wait_for_someone_who_has_left_but_does_for_one_who_was_slow():
    room = Room(llama(), clock=30)
    room.time.advance(30)
    room.host.leave(room.tokens[1])
    room.host.leave(room.tokens[2])
    room.host.watch(room.tokens[2], lambda: None)
    room.time.advance(3600)
    room.host.rematch(room.tokens[2])
    assert (room.update().game_number, room.update().timed_out) == (1, (0,))
    room.host.rematch(room.tokens[0])
    assert room.update().game_number == 2
    assert [player.is_away for player in room.update().players] == [False, True, False]


@pytest.mark.parametrize(("call", "person"), [("start", 0), ("leave", 1)])
def test_a_rematch_begins_without_someone_who_goes_or_whom_the_opener_passes_over(call, person):
    room = Room(llama(2))
    room.finish()
    room.host.rematch(room.tokens[0])
    getattr(room.host, call)(room.tokens[person])
    assert (room.update().game_number, room.update().players[1].is_away) == (2, True)


def test_a_rotating_table_draws_its_seating_and_gives_each_a_turn_to_start():
    firsts = {Room(llama(), [None, None, "random"], rotate=True).update(0).seat for _ in range(80)}
    assert firsts == {0, 1, 2}
    room, starters, told = Room(llama(), rotate=True), [], []
    room.host.watch(room.tokens[0], lambda: told.append(room.update(0).cursor))
    for _ in range(3):
        names = room.finish().meta["names"]
        starters.append(names[0])
        assert [names[room.update(each).seat] for each in range(3)] == ["Ann", "Bob", "Cy"]
        assert told[-1] == room.update(0).cursor
        assert room.update().opener == room.update(0).seat
        room.rematch()
    assert sorted(starters) == ["Ann", "Bob", "Cy"]


@pytest.mark.parametrize("teams", [[(0, 2), (1, 3)], [(0, 1), (2, 3)]])
def test_partners_stay_partners_at_a_rotating_table(teams):
    game, seen = shared(4, teams=lambda rules, state: teams), set()
    for _ in range(5):
        room = Room(game, rotate=True, plugins=description_of(game).origin.plugins)
        for _ in range(2):
            seen.add(tuple(sorted(room.update(person).seat for person in teams[0])))
            room.finish()
            room.rematch()
    assert seen == set(teams)


def test_a_seat_moves_by_a_link_that_works_once():
    room, told = Room(llama()), []
    old, before = room.tokens[1], room.update(1)
    replaced, link = room.host.offer(old), room.host.offer(old)
    room.host.come_back(old)
    room.restart()
    assert (room.update(1), room.update().offered) == (before, ())
    assert link.partition(".")[2] not in room.store.get(*room.store.keys())
    assert refusal(room.host.update, link).code == "unknown-token"
    room.host.watch(old, lambda: told.append(refusal(room.host.update, old).code))
    room.tokens[1] = room.host.claim(link)
    assert (room.update(1), told) == (before, ["unknown-token"])
    for spent in (replaced, link, old, room.tokens[0], room.invitation):
        assert refusal(room.host.claim, spent).code == "used-link"


def test_the_opener_offers_only_a_seat_that_is_lost_and_everyone_is_told():
    room = Room(llama())
    host, (ann, bob, cy) = room.host, room.tokens
    assert refusal(host.offer, ann, seat=1).code == "seat-in-use"
    host.leave(bob)
    stop = host.watch(bob, lambda: None)
    assert refusal(host.offer, ann, seat=1).code == "seat-in-use"
    stop()
    assert refusal(host.offer, cy, seat=1).code == "not-opener"
    assert refusal(host.offer, ann, seat=3).code == "nobody-there"
    link = host.offer(ann, seat=1)
    assert room.update(2).offered == (1,)
    host.come_back(bob)
    assert refusal(host.claim, link).code == "used-link"
    host.leave(bob)
    update = host.update(host.claim(host.offer(ann, seat=1)))
    assert (update.seat, update.players[1], update.offered) == (1, Player("Bob"), ())


def test_a_table_opens_on_a_chosen_position_and_says_so():
    match = tr.Match.start(llama(), 7).play("draw").play("draw")
    room = Room(match, people=2)
    assert room.update().is_chosen
    room.tokens.append(room.host.join(room.invitation, "Cy"))
    room.restart()
    for reader in (0, 1, None):
        *events, notice = room.update(reader).events
        assert (tuple(events), notice.kind) == (match.events(reader), "deal-chosen")
    assert refusal(room.host.take_back, room.tokens[1]).code == "nothing-to-undo"
    over = room.finish()
    assert over.at(2).state == match.state
    with pytest.raises(tr.SetupError, match="that game is over"):
        room.host.open(over)
    room.rematch()
    assert not room.update().is_chosen
    assert room.finish().at(0).state != match.at(0).state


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
