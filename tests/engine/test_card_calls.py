"""`shuffle_cards`, `deal_cards`, `show_cards` and `top_only`, by example."""

import attrs
import pytest

import tabletop_rules as tr
from tabletop_rules.testing import scripted
from tests.engine.card_table import Luggage, cards, letters, load
from tests.engine.oracle import EVERYONE

GAME = load("aabbcd")
RULES, EMPTY = GAME.rules, GAME.start(0)
move, shuffle, deal, show = (
    RULES.move_cards,
    RULES.shuffle_cards,
    RULES.deal_cards,
    RULES.show_cards,
)
A, B, C, D = cards("abcd")
HAND, HEAP = ("hands", 0), ("heaps", 0)


def laid(hand="", **piles):
    hands = (tr.Hand(cards(hand)), tr.Hand(), tr.Hand())
    return EMPTY.evolve(hands=hands, **{name: tr.Pile(cards(each)) for name, each in piles.items()})


def seen(state, read):
    return [str(read(GAME.view(state, seat).table)) for seat in EVERYONE]


def sampled(state, seat, read):
    view = GAME.view(state, seat)
    return {letters(read(GAME.sample(view, seed))) for seed in range(60)}


def events(call, state, *args, **more):
    return call(state._with_log((None,)), *args, **more)._log[1:]


def test_the_whole_deck_is_gathered_and_shuffled_as_chance_would():
    state = shuffle(move(laid("ab", stock="abcd"), A, HAND, "box"), "stock", GAME.deck)
    pile, chance = EMPTY.chance.shuffle(GAME.deck)
    assert state == EMPTY.evolve(stock=pile, chance=chance)
    assert state._trail is None


def test_sources_are_joined_in_the_order_given_on_top_of_the_target():
    chance = tr.Chance(0, script=tr.Script(streams={"again": [["..."]]}))
    state = laid("ab", stock="d", fan="ba").evolve(chance=chance)
    state = shuffle(state, "stock", "fan", tr.Deck([C]), HAND, stream="again")
    assert (letters(state.stock), len(state.fan), len(state.hands[0])) == ("bacabd", 0, 0)


def test_a_named_card_is_taken_from_off_the_table_then_from_a_public_place_then_from_any():
    state = laid("a", stock="bcd").evolve(shop=tr.Hand([B]))
    assert letters(shuffle(state, "fan", tr.Deck([A])).hands[0]) == "a"
    assert letters(shuffle(state, "fan", tr.Deck([B])).stock) == "bcd"
    assert letters(shuffle(state, "fan", tr.Deck([B, B])).stock) == "cd"


def test_a_card_that_is_named_and_lies_in_a_source_goes_in_once():
    state = shuffle(laid("aabb", fan="cd"), "stock", "fan", tr.Deck([C]))
    assert sorted(letters(state.stock)) == ["c", "d"]


def test_only_a_seat_that_saw_a_source_knows_what_went_in():
    state = shuffle(laid("cd", stock="aabb"), (Luggage, "chest"), HAND)
    assert sampled(state, 0, lambda each: each.piece(Luggage).chest) == {"cd", "dc"}
    assert "aa" in sampled(state, 1, lambda each: each.piece(Luggage).chest)
    assert seen(state, lambda table: table.piece(Luggage).chest) == ["? ?"] * 4


def test_hands_are_dealt_whole_from_seat_0_and_each_seat_is_told_its_own():
    start = laid(stock="cadbab")
    assert [*map(letters, deal(start, 2, "stock", "hands").hands)] == ["ac", "bd", "ab"]
    told = events(deal, start, 2, "stock", "hands")
    assert told[1] == tr.Dealt(1, 2, tr.Hand([B, D]))
    assert [event.as_seen_by(1).cards for event in told] == [None, tr.Hand([B, D]), None]


def test_a_seat_is_not_told_the_cards_that_it_is_dealt_blind():
    told = events(deal, laid(stock="cadbab"), 1, "stock", "racks")
    assert told == tuple([tr.Dealt(seat, 1, None) for seat in range(3)])


def test_cards_are_dealt_into_a_piece():
    state = deal(laid(stock="cadbab"), 1, "stock", (Luggage, "pouches"))
    assert [*map(letters, state.piece(Luggage).pouches)] == ["c", "a", "d"]


@pytest.mark.parametrize(
    ("place", "more", "views"),
    [
        (HAND, {}, ["a b c"] * 4),
        (HAND, {"to": [1]}, ["a b c", "a b c", "? ? ?", "? ? ?"]),
        (HAND, {"only": C}, ["a b c", "c ? ?", "c ? ?", "c ? ?"]),
        ("stock", {"to": [2], "only": 2}, ["? ? ?", "? ? ?", "d a ?", "? ? ?"]),
        ("stock", {"only": [B]}, ["? ? b"] * 4),
    ],
)
def test_shown_cards_stay_in_the_views_of_those_who_saw_them(place, more, views):
    state = show(laid("abc", stock="dab"), place, **more)
    assert seen(state, lambda table: table.hands[0] if place == HAND else table.stock) == views


def test_the_event_has_the_cards_only_for_those_who_are_shown_them():
    [event] = events(show, laid("abc", stock="dab"), HAND, to=[1], only=C)
    assert (event.seat, event.to) == (0, (1,))
    assert [event.as_seen_by(seat).cards for seat in (1, 2, None)] == [tr.Hand([C]), None, None]


def test_a_card_shown_in_a_pile_that_no_view_has_stays_there_in_samples():
    state = show(laid("ab", box="cd", stock="ab"), "box", to=[1], only=1)
    assert GAME.view(state, 1).table.box is tr.HIDDEN
    assert {box[0] for box in sampled(state, 1, lambda each: each.box)} == {"c"}
    assert {box[0] for box in sampled(state, 2, lambda each: each.box)} == set("abcd")


def test_a_top_only_pile_shows_its_top_and_the_cards_that_were_once_on_top():
    state = move(move(laid("ab", stock="cdab"), 2, "stock", HEAP), A, HAND, HEAP)
    assert seen(state, lambda table: table.heaps[0]) == ["a c ?"] * 4
    assert seen(move(state, 2, HEAP, "stock"), lambda table: table.heaps[0]) == ["d"] * 4


@pytest.mark.parametrize(
    "discard",
    [lambda s: move(s, s.hands[0], HAND, HEAP), lambda s: RULES.rotate_cards(s, HAND, HEAP)],
)
def test_any_card_of_a_secret_hand_may_land_on_top_and_its_holder_knows_the_rest(discard):
    ends = [discard(laid("acd", stock="abb").evolve(chance=tr.Chance(n))) for n in range(20)]
    assert {state.heaps[0].top for state in ends} == {A, C, D}
    pile = ends[0].heaps[0]
    assert seen(ends[0], lambda table: table.heaps[0]) == [str(pile), *[f"{pile.top} ? ?"] * 3]


def test_a_hand_cannot_be_top_only():
    @attrs.frozen
    class Table(tr.State):
        heap: tr.Hand = tr.top_only()

    class Heaped(tr.Rules[Table]):
        name, player_counts = "heaped", (1,)

        def legal_actions(self, state):
            return []

        def scores(self, state):
            return (0,)

    with pytest.raises(tr.PluginError, match="a hand has no top"):
        tr.load(Heaped, players=1)


def test_a_field_that_is_in_sight_only_during_a_move_tells_nothing():
    def ended(secret, rest):
        state = move(laid("ab", stock=rest).evolve(dossier=tr.Pile(cards(secret))), A, HAND, "box")
        return move(state.with_turn(1), B, HAND, "box", seen_by=[1]).with_turn(2)

    assert GAME.view(ended("c", "abd"), 1) == GAME.view(ended("d", "abc"), 1)


def test_a_seat_starts_afresh_when_cards_are_put_where_they_cannot_be():
    state = move(laid("ab", stock="abcd"), A, HAND, "box")
    copied = move(state.evolve(shop=tr.Hand([A, A])), B, HAND, "box")
    assert GAME.view(copied, 0).table._trail is None
    mended = move(copied.evolve(shop=tr.Hand()), 1, "stock", "box", seen_by=[0])
    assert {box[0] for box in sampled(mended, 0, lambda each: each.box)} == {"a"}


START = laid("ab", stock="abcd")


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (lambda: shuffle(START, "stok"), "did you mean 'stock'"),
        (lambda: shuffle(START, "stock", "hands"), r"write \('hands', seat\)"),
        (lambda: shuffle(START, "stock", HAND, HAND), "each pile or hand once"),
        (
            lambda: shuffle(START, "stock", START.hands[0]),
            "the name of a place, or cards in a Deck",
        ),
        (lambda: shuffle(START, "stock", [A, B]), "the name of a place, or cards in a Deck"),
        (lambda: shuffle(START, "stock", tr.Deck([C, C])), "no further c"),
        (lambda: shuffle(START, "stock", tr.Deck([tr.Card("z")])), "no further z"),
        (lambda: shuffle(START, "stock", stream=1), "stream"),
        (lambda: deal(START, 2, "stock", "hands"), "cannot deal 3 hands of 2 from 4 cards"),
        (lambda: deal(START, -1, "stock", "hands"), "cannot deal 3 hands of -1"),
        (lambda: deal(START, "1", "stock", "hands"), "cannot deal 3 hands of '1'"),
        (lambda: deal(START, 1, "stock", "fan"), "a field with a pile or a hand for each seat"),
        (lambda: deal(START, 1, "stock", HAND), "a field with a pile or a hand for each seat"),
        (lambda: deal(START, 0, HAND, "packs"), "a hand has no top"),
        (lambda: show(START, HAND, to=1), "a list of seats"),
        (lambda: show(START, HAND, to=[3]), "no such seat"),
        (lambda: show(START, HAND, only=C), "no c there to show"),
        (lambda: show(START, HAND, only=[A, A]), "no further a there to show"),
        (lambda: show(START, HAND, only=1), "a hand has no top"),
        (lambda: show(START, HAND, only="a"), "not its name"),
        (lambda: show(START, "stock", only=5), "cannot take 5 cards"),
        (lambda: show(START, START.stock), "unknown field of cards"),
    ],
)
def test_a_wrong_call_says_what_is_wrong(call, words):
    with pytest.raises(tr.TabletopError, match=words):
        call()


@pytest.mark.parametrize("is_shown", [False, True])
def test_cards_are_taken_from_a_hand_at_random_and_samples_have_the_same_odds(is_shown):
    start = shuffle(shuffle(EMPTY, HAND, tr.Deck([A, A, B])), "stock", tr.Deck([B, C, D]))
    start = show(start, HAND) if is_shown else start
    ends = [move(start.evolve(chance=tr.Chance(n)), 1, HAND, ("hands", 1)) for n in range(3000)]
    assert 920 < [letters(end.hands[1]) for end in ends].count("b") < 1080
    assert {letters(end.hands[0]) + letters(end.hands[1]) for end in ends} == {"aab", "aba"}
    (view,) = {GAME.view(end, 2) for end in ends[:30]}
    taken = [letters(GAME.sample(view, seed).hands[1]) for seed in range(3000)]
    assert set(taken) == {"a", "b"}
    assert 920 < taken.count("b") < 1080
    for seat, other in (0, 1), (1, 0):
        known = sampled(ends[0], seat, lambda state, other=other: state.hands[other])
        assert known == {letters(ends[0].hands[other])}


@pytest.mark.parametrize("name", "abc")
def test_a_script_fixes_the_card_that_is_taken_at_random(name):
    start = scripted(GAME, streams={"order": [name]}).state
    state = move(shuffle(start, HAND, tr.Deck([A, B, C])), 1, HAND, "stock")
    assert letters(state.stock) == name


@pytest.mark.parametrize("deck", ["ab", "aabbcd"])
def test_cards_that_go_into_a_hand_use_no_chance(deck):
    state = shuffle(EMPTY, HAND, tr.Deck(cards(deck)))
    assert (letters(state.hands[0]), state.chance) == (deck, EMPTY.chance)
