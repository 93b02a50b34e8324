"""A seat that saw which cards went into a shuffle knows where they can be, and no more."""

import pickle
from collections import Counter
from itertools import permutations
from random import Random

import attrs
import pytest
from hypothesis import given
from hypothesis import strategies as st

import tabletop_rules as tr
from tabletop_rules.testing import check
from tests.engine.card_table import allows

EVERYONE = (0, 1, 2, None)


@attrs.frozen
class Table(tr.State):
    hands: tr.PerSeat[tr.Hand] = tr.owner_only(())
    stock: tr.Pile = tr.count_only(tr.Pile())
    box: tr.Pile = tr.count_only(tr.Pile())
    discards: tr.Pile = tr.public(tr.Pile())
    turns: int = tr.public(0)


class Recycling(tr.Rules[Table]):
    """Draw, play, hand a card on in secret, or shuffle the discards onto the stock."""

    name, player_counts = "recycling", (3,)

    def deck(self):
        return tr.Deck({tr.Card(name): 4 for name in "4567"})

    def empty_table(self):
        return Table()

    def set_up(self, state):
        cards, chance = state.chance.shuffle(self.deck())
        hands, cards = cards.deal(3, 2)
        discards, box = cards.take(4)
        return state.evolve(hands=hands, discards=discards, box=box, chance=chance)

    def legal_actions(self, state):
        held = [tr.Action(verb, c) for verb in ("play", "give") for c in state.hands[state.turn]]
        piles = {"draw": state.stock, "burn": state.stock, "recycle": True}
        return held + [tr.Action(verb) for verb, cards in piles.items() if cards]

    @tr.action("recycle")
    def recycle(self, state):
        pile, chance = state.chance.shuffle(state.discards, seen_by=EVERYONE)
        return state.evolve(stock=state.stock.add(pile), discards=tr.Pile(), chance=chance)

    @tr.action("draw")
    def draw(self, state):
        return self.move_cards(state, 1, "stock", ("hands", state.turn))

    @tr.action("burn")
    def burn(self, state):
        return self.move_cards(state, 1, "stock", "discards", at=len(state.stock) // 2)

    @tr.action("play", choices=lambda rules: rules.deck().kinds)
    def play(self, state, card):
        return self.move_cards(state, card, ("hands", state.turn), "discards")

    @tr.action("give", choices=lambda rules: rules.deck().kinds)
    def give(self, state, card):
        left = (state.turn + 1) % 3
        return self.move_cards(state, card, ("hands", state.turn), ("hands", left))

    def end_turn(self, state, verb):
        return super().end_turn(state.evolve(turns=state.turns + 1, over=state.turns > 40), verb)

    def scores(self, state):
        return (0, 0, 0)


GAME = tr.load(Recycling, players=3)


def laid(hands, order, seen_by=EVERYONE):
    """These hands, and a stock that was seen to be shuffled and has come out in this order."""
    held = tuple(tr.Hand(map(tr.Card, hand)) for hand in hands)
    chance = tr.Chance(0, script=tr.Script([list(order)]))
    stock, chance = chance.shuffle(map(tr.Card, order), seen_by=seen_by)
    box = tr.Pile(GAME.deck.remove(*stock, *[card for hand in held for card in hand]))
    return GAME.start(0).evolve(hands=held, stock=stock, box=box, discards=tr.Pile(), chance=chance)


def after(state, *moves):
    for seat, move in moves:
        state = GAME.apply(state.with_turn(seat), move)
    return state


def samples(state, seat, count=200):
    view = GAME.view(state, seat)
    return [GAME.sample(view, seed) for seed in range(count)]


def spelt(place):
    return "".join(map(str, place))


def stocks(state, seat):
    return {spelt(each.stock) for each in samples(state, seat)}


@pytest.mark.parametrize("seat", EVERYONE)
def test_the_cards_stay_in_the_pile_in_any_order_and_do_not_show(seat):
    state = laid(["44", "55", "77"], "665")
    assert stocks(state, seat) == {"665", "656", "566"}
    assert spelt(GAME.view(state, seat).table.stock) == "???"
    assert GAME.view(state, seat) == GAME.view(laid(["44", "55", "77"], "566"), seat)


def test_a_seat_that_did_not_watch_knows_nothing():
    state = laid(["44", "55", "77"], "666", seen_by=[1])
    assert stocks(state, 1) == {"666"}
    assert GAME.view(state, 0) == GAME.view(laid(["44", "55", "77"], "456", seen_by=[1]), 0)


def test_a_drawn_card_is_in_the_hand_that_drew_it():
    state = after(laid(["44", "55", "77"], "666"), (1, "draw"))
    drawn = samples(state, 0)
    assert all(spelt(each.stock) == "66" and tr.Card("6") in each.hands[1] for each in drawn)
    assert len({each.hands[1] for each in drawn}) > 3


def test_the_seat_that_draws_knows_what_is_left():
    state = after(laid(["44", "55", "77"], "564"), (1, "draw"))
    assert stocks(state, 1) == {"64", "46"}
    assert len(stocks(state, 0)) == 6


def test_which_of_two_equal_cards_left_a_hand_stays_secret():
    moves = [(1, "draw"), (1, "play 6")]
    drew_it = after(laid(["44", "57", "77"], "65"), *moves)
    held_it = after(laid(["44", "67", "77"], "56"), *moves)
    assert GAME.view(drew_it, 0) == GAME.view(held_it, 0)
    assert stocks(drew_it, 0) == {"5", "6"}
    five = tr.Card("5")
    assert all(five in each.stock or five in each.hands[1] for each in samples(drew_it, 0))


def test_a_card_that_is_handed_on_in_secret_may_have_been_the_drawn_one():
    state = after(laid(["44", "55", "77"], "666"), (1, "draw"), (1, "give 6"))
    assert stocks(state, 0) == {"66"}
    assert any(tr.Card("6") not in each.hands[1] for each in samples(state, 0))


@pytest.mark.parametrize("rest", [lambda pile: pile.take(1)[1], lambda pile: pile.remove(pile.top)])
def test_a_card_that_a_rule_moves_bare_tells_nobody_what_it_was(rest):
    def drawn_by_hand(order):
        state = laid(["44", "55", "77"], order)
        hands = tr.put(state.hands, 1, state.hands[1].add(state.stock.top))
        return state.evolve(hands=hands, stock=rest(state.stock))

    assert GAME.view(drawn_by_hand("56"), 0) == GAME.view(drawn_by_hand("65"), 0)
    assert stocks(drawn_by_hand("56"), 0) == {"5", "6"}


def test_two_cards_drawn_at_once_give_one_view_in_either_order():
    states = [laid(["44", "55", "77"], order) for order in ("564", "654")]
    one, other = [GAME.rules.move_cards(state, 2, "stock", ("hands", 0)) for state in states]
    assert GAME.view(one, 0) == GAME.view(other, 0)


def test_hands_that_are_dealt_from_such_a_pile_share_its_cards():
    state = laid(["", "", ""], "445566")
    hands, stock = state.stock.deal(3, 2)
    drawn = samples(state.evolve(hands=hands, stock=stock), 0)
    assert {spelt(each.hands[1]) for each in drawn} == {"55", "56", "66"}


def test_each_cards_chance_of_each_place_is_that_of_exact_enumeration():
    def places(state):
        return [*enumerate(state.stock), *[("hand", card) for card in state.hands[1].kinds]]

    deals = [
        after(laid(["44", "", "77"], o), (1, "draw"), (1, "draw")) for o in permutations("5667")
    ]
    exact = Counter([place for state in deals for place in places(state)])
    drawn = Counter([place for state in samples(deals[0], 0, 6000) for place in places(state)])
    assert {place: n / 6000 for place, n in drawn.items()} == pytest.approx(
        {place: n / len(deals) for place, n in exact.items()}, abs=0.02
    )


class InShort(Recycling):
    @tr.action("recycle")
    def recycle(self, state):
        return self.shuffle_cards(state, "stock", "discards")


@pytest.mark.parametrize("game", [GAME, tr.load(InShort, players=3)], ids=["by hand", "in short"])
@given(seed=st.integers(0, 10**6), seat=st.sampled_from(EVERYONE))
def test_the_true_state_is_always_possible_and_a_sample_gives_the_same_view(game, seed, seat):
    random, state = Random(seed), game.start(seed)
    weights = {"give": 0.3, "draw": 6, "recycle": 1.5}
    for _ in range(25):
        legal = game.legal_actions(state)
        state = game.apply(state, random.choices(legal, [weights.get(a.verb, 1) for a in legal])[0])
        view = game.view(state, seat)
        assert allows(game, view, state)
        assert game.view(game.sample(view, seed), seat) == view


def test_a_shuffle_in_a_sample_is_not_taken_for_one_that_the_seat_remembers():
    state = after(laid(["66", "55", "77"], "66"), (0, "play 6"), (0, "play 6"))
    again = GAME.apply(samples(state, 0, 1)[0], "recycle")
    assert stocks(again, 0) == {"6666"}


def test_what_a_seat_knows_is_pickled_with_the_state():
    state = after(laid(["44", "55", "77"], "666"), (1, "draw"))
    assert pickle.loads(pickle.dumps(state)) == state
    assert state != after(laid(["44", "55", "77"], "666", seen_by=[0]), (1, "draw"))


def test_the_seats_are_checked():
    with pytest.raises(tr.SetupError, match="list of seats"):
        tr.Chance(0).shuffle([tr.Card("a")], seen_by=1)


@pytest.mark.slow
def test_the_game_conforms():
    assert check(Recycling, effort=0.1).never_seen == ()
