import enum
import gc
import json
import pickle
import re
from types import FunctionType, ModuleType

import attrs
import pytest

import tabletop_rules as tr
from tests.engine.toys import CARDS, Secrets, after, race, secrets, variant

GAME = secrets()
STATE = GAME.start("hush-hush")
EVERYONE = (0, 1, 2, None)
everyone = pytest.mark.parametrize("seat", EVERYONE)


def table(seat, state=STATE):
    return GAME.view(state, seat).table


def backs(place):
    return type(place)(tr.Unseen(back=card.back) for card in place)


def may_see(seat):
    places = [STATE.face_up]
    if seat is not None:
        places += [STATE.hands[seat], *STATE.racks[:seat], *STATE.racks[seat + 1 :]]
    if seat == STATE.spy:
        places.append(STATE.dossier)
    return {card for place in places for card in place}


def reachable(root):
    """Every object that some chain of attributes leads to, private ones included."""
    found, waiting = {}, [root]
    while waiting:
        each = waiting.pop()
        if id(each) not in found and not isinstance(each, type | ModuleType | FunctionType):
            found[id(each)] = each
            waiting += gc.get_referents(each)
    return list(found.values())


def test_a_view_has_the_moves_of_its_own_seat_alone():
    game = race()
    state = game.apply(game.start(), "add 2")
    for seat in EVERYONE:
        view = game.view(state, seat)
        assert (view.seat, view.to_move, view.scores, view.winners) == (seat, 1, (2, 0, 0), ())
        assert view.legal_actions == (game.legal_actions(state) if seat == 1 else ())


@everyone
def test_the_view_of_a_finished_game_has_the_winners_and_no_moves(seat):
    game = race(options={"goal": 1})
    view = game.view(game.apply(game.start(), "add 1"), seat)
    assert (view.to_move, view.legal_actions, view.winners) == (None, (), (0,))


@everyone
def test_public_fields_show_to_all(seat):
    assert (table(seat).face_up, table(seat).spy) == (STATE.face_up, 1)


@everyone
def test_owner_only_cards_show_their_backs_to_the_others(seat):
    hands = [hand if owner == seat else backs(hand) for owner, hand in enumerate(STATE.hands)]
    assert list(table(seat).hands) == hands


@everyone
def test_owner_only_values_are_hidden_from_the_others(seat):
    bids = [bid if owner == seat else tr.HIDDEN for owner, bid in enumerate(STATE.bids)]
    assert list(table(seat).bids) == bids


@pytest.mark.parametrize("spy", [1, 2])
def test_seen_by_follows_the_state(spy):
    seen = [table(seat, STATE.evolve(spy=spy)).dossier for seat in EVERYONE]
    assert seen == [STATE.dossier if seat == spy else backs(STATE.dossier) for seat in EVERYONE]


def test_each_seen_by_is_asked_for_each_entry():
    assert table(0).racks == (backs(STATE.racks[0]), *STATE.racks[1:])
    assert table(None).racks == tuple(map(backs, STATE.racks))


@everyone
def test_backs_only_shows_every_back_in_order(seat):
    assert table(seat).row == backs(STATE.row)


@everyone
def test_top_back_only_shows_the_size_and_one_back(seat):
    assert table(seat).stock == tr.Pile([tr.Unseen(back=STATE.stock.top.back), tr.Unseen()])


@everyone
def test_count_only_shows_the_size_alone(seat):
    assert table(seat).bag == tr.Pile([tr.Unseen()] * 2)


@everyone
def test_nobody_shows_not_even_the_size(seat):
    assert (table(seat).box, table(seat).code) == (tr.HIDDEN, tr.HIDDEN)


def test_empty_piles_are_seen_to_be_empty():
    emptied = STATE.evolve(row=tr.Pile(), stock=tr.Pile(), bag=tr.Pile(), hands=(tr.Hand(),) * 3)
    seen = table(0, emptied)
    assert (seen.row, seen.stock, seen.bag, seen.hands[1]) == (*[tr.Pile()] * 3, tr.Hand())


def test_the_order_of_the_backs_in_a_hand_does_not_hint_at_the_faces():
    red_then_blue, blue_then_red = tr.Hand(CARDS[0:2]), tr.Hand([CARDS[1], CARDS[3]])
    one, other = (
        GAME.view(STATE.evolve(hands=tr.put(STATE.hands, 1, hand)), 0)
        for hand in (red_then_blue, blue_then_red)
    )
    assert (one, one.to_json()) == (other, other.to_json())


@everyone
def test_no_attribute_of_a_view_leads_to_a_secret(seat):
    found = reachable(GAME.view(STATE, seat))
    assert {each for each in found if type(each) is tr.Card} == may_see(seat)
    numbers = {each for each in found if type(each) is int and each in (*STATE.bids, STATE.code)}
    assert numbers == (set() if seat is None else {STATE.bids[seat]})
    assert not [each for each in found if isinstance(each, tr.Chance | tr.Game | tr.Rules)]
    assert any(isinstance(each, tr.Action) for each in found) == (seat == 0)


@everyone
def test_no_text_of_a_view_names_a_secret(seat):
    view = GAME.view(STATE, seat)
    pickled = pickle.dumps(view, protocol=0).decode("latin-1")
    for text in (repr(view), json.dumps(view.to_json()), GAME.render(view), pickled):
        assert set(re.findall(r"card\d\d?\b", text)) == {card.name for card in may_see(seat)}
        assert "hush" not in text


@everyone
def test_a_view_lists_the_cards_on_its_table_seen_or_not(seat):
    cards = GAME.view(STATE, seat).cards
    assert len(cards) == len(CARDS) - len(STATE.box)
    assert {card for card in cards if not isinstance(card, tr.Unseen)} == may_see(seat)


def test_a_view_does_not_depend_on_chance():
    assert GAME.view(STATE.evolve(chance=tr.Chance(1)), 0) == GAME.view(STATE, 0)


def test_a_view_after_a_step_holds_none_of_its_events():
    game = race()
    view = game.view(game.step(game.start(), "add 1").state, 1)
    assert not [each for each in reachable(view) if isinstance(each, tr.Event)]


def test_a_view_is_a_value_that_survives_pickling():
    view = GAME.view(STATE, 0)
    assert {pickle.loads(pickle.dumps(view)), GAME.view(STATE, 0)} == {view}
    assert view != GAME.view(STATE, 1)


def test_the_json_of_a_view_marks_each_kind_of_secret():
    data = json.loads(json.dumps(GAME.view(STATE, 0).to_json()))
    assert data == GAME.view(STATE, 0).to_json()
    assert (data["seat"], data["to_move"], data["legal_actions"]) == (0, 0, ["wait"])
    seen = data["table"]
    assert seen["hands"][0] == [card.name for card in STATE.hands[0]]
    assert seen["stock"] == [{"back": STATE.stock.top.back}, None]
    assert seen["bids"] == [7001, {"hidden": True}, {"hidden": True}]
    assert seen["box"] == {"hidden": True}


class Weather(enum.Enum):
    SUN = "sun"


@attrs.frozen
class Spot:
    x: int


@attrs.frozen
class Sundries(tr.Piece):
    weather: Weather = tr.public(Weather.SUN)
    seats: frozenset[int] = tr.public(frozenset({10, 9}))
    spot: Spot | None = tr.public(Spot(1))
    purse: tr.Purse = tr.public(tr.Purse([tr.Token("gold", 5)]).take(10))


def test_json_holds_enums_sets_records_and_purses():
    game = race(variant(piece=Sundries))
    assert game.view(game.start(), 0).to_json()["variants"]["house"] == {
        "weather": "sun",
        "seats": [9, 10],
        "spot": {"x": 1},
        "purse": {"value": 10, "tokens": {"gold": 2}},
    }


def test_a_variant_may_redeclare_who_sees_a_field():
    changes = [tr.redeclare("hands", tr.public()), tr.redeclare("face_up", tr.count_only())]
    game = secrets(variant(*changes, game="secrets"))
    state = game.start(1)
    view = game.view(state, None)
    assert (view.table.hands, view.table.face_up) == (state.hands, tr.Pile([tr.Unseen()]))
    assert game.view(game.sample(view, 1), None) == view


def test_colour_adds_only_escape_codes_to_a_rendering():
    view = GAME.view(STATE, 0)
    plain, coloured = GAME.render(view), GAME.render(view, colour=True)
    assert re.sub(r"\x1b\[[0-9;]*m", "", coloured) == plain != coloured


def test_an_unknown_style_lists_the_valid_ones():
    with pytest.raises(tr.SetupError, match=r"did you mean 'purple'.*bold"):
        tr.Styled("text", "purpel")


def test_hints_are_worked_out_from_a_view():
    advice = after(Secrets.hints, lambda hints: [*hints, "wait"])
    game = secrets(variant(advice, game="secrets"))
    assert GAME.hints(GAME.view(STATE, 0)) == ()
    assert game.hints(game.view(game.start(), 0)) == ("wait",)


def test_the_json_of_every_game_has_movers_and_answer():
    game = secrets()
    data = game.view(game.start(0), 1).to_json()
    assert (data["movers"], data["answer"]) == ([0], None)
    assert list(data) == game.json_schema()["$defs"]["view"]["required"]
