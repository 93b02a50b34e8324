"""A sample is a deal that its seat cannot rule out, with no help from the author."""

from collections import Counter
from random import Random

import attrs
import pytest

import tabletop_rules as tr
from tests.api import pinning
from tests.engine import tiny_games
from tests.engine.card_table import cards, letters, load
from tests.engine.oracle import EVERYONE, SEATS


def samples(game, state, seat, count=100):
    view = game.view(state, seat)
    return [game.sample(view, seed) for seed in range(count)]


def in_short(rules, state, target, cards, source=None):
    return rules.shuffle_cards(state, target, source or tr.Deck(cards))


def by_hand(rules, state, target, cards, source=None):
    pile, chance = state.chance.shuffle(cards, seen_by=EVERYONE)
    state = state.with_entry(*source, tr.Pile()) if source else state
    return state.with_entry(*target, pile).evolve(chance=chance)


def draw_in_short(rules, state, seat):
    return rules.move_cards(state, 2, ("decks", seat), ("hands", seat))


def draw_by_hand(rules, state, seat):
    drawn, rest = state.decks[seat].take(2)
    hands = tr.put(state.hands, seat, state.hands[seat].add(drawn))
    return state.evolve(hands=hands, decks=tr.put(state.decks, seat, rest))


@pytest.mark.parametrize(
    ("shuffle", "draw"),
    [(in_short, draw_in_short), (by_hand, draw_in_short), (by_hand, draw_by_hand)],
)
@pytest.mark.parametrize("decks", [["aabb"] * 3, ["aabb", "abcc", "bcdd"]])
def test_cards_stay_with_the_seat_whose_deck_they_are_in(decks, draw, shuffle):
    game = load("".join(decks))
    rules, state = game.rules, game.start(3)
    for seat in SEATS:
        state = draw(rules, shuffle(rules, state, ("decks", seat), cards(decks[seat])), seat)
    for seat in SEATS * 3:
        deck, hand, discards = ("decks", seat), ("hands", seat), ("discards", seat)
        state = rules.move_cards(state, state.hands[seat], hand, discards)
        if not state.decks[seat]:
            state = shuffle(rules, state, deck, state.discards[seat], discards)
        state = draw(rules, state, seat)
        for each in samples(game, state, 1, 8):
            owned = zip(each.decks, each.hands, each.discards, strict=True)
            assert ["".join(sorted("".join(map(letters, own)))) for own in owned] == decks


def picked_up_in_short(rules, state):
    return rules.move_cards(state, 2, "stock", ("hands", 0), seen_by=EVERYONE)


def picked_up_by_hand(rules, state):
    hand = state.hands[0].add(state.stock.shown_to(*EVERYONE))
    return state.with_entry("hands", 0, hand).evolve(stock=tr.Pile())


@pytest.mark.parametrize("pick_up", [picked_up_in_short, picked_up_by_hand])
def test_a_known_card_is_in_its_hand_or_on_the_pile_after_one_is_laid_face_down(pick_up):
    game = load("aabcde")
    hands = tuple([tr.Hand(cards(each)) for each in ("b", "c", "de")])
    state = pick_up(game.rules, game.start(0).evolve(hands=hands, stock=tr.Pile(cards("aa"))))
    state = game.rules.move_cards(state, *cards("b"), ("hands", 0), "stock")
    assert {(letters(each.hands[0]), letters(each.stock)) for each in samples(game, state, 1)} == {
        *[("aa", other) for other in "bde"],
        *[("a" + other, "a") for other in "bde"],
    }


@pytest.mark.parametrize("laid", ["ab", "ba"])
def test_a_card_that_two_hands_may_have_laid_can_still_be_in_either(laid):
    game = load("aabb")
    hands = (tr.Hand(), *[tr.Hand(cards("ab")).shown_to(0)] * 2)
    state = game.start(0).evolve(hands=hands)
    for seat, card in enumerate(cards(laid), 1):
        state = game.rules.move_cards(state, card, ("hands", seat), "bag")
    state = game.rules.move_cards(state, *cards("a"), "bag", "shop")
    found = {tuple(map(letters, each.hands[1:])) for each in samples(game, state, 0)}
    assert found == {("a", "b"), ("b", "a"), ("b", "b")}


@attrs.frozen
class Word(tr.Card):
    pass


@attrs.frozen
class Key(tr.Card):
    pass


WORDS, KEYS = tr.Deck(map(Word, "abcd")), tr.Deck(map(Key, "xyz"))


@attrs.frozen
class Plain(tr.State):
    words: tr.Pile = tr.count_only()
    key: tr.Pile = tr.nobody()


@attrs.frozen
class Typed(tr.State):
    words: tr.Pile[Word] = tr.count_only()
    key: tr.Pile[Key] = tr.nobody()


class ShuffledApart(tr.Rules[Plain]):
    name, player_counts = "apart", (2,)

    def deck(self):
        return WORDS.add(*KEYS)

    def set_up(self, state):
        return self.shuffle_cards(self.shuffle_cards(state, "words", WORDS), "key", KEYS)

    def legal_actions(self, state):
        return [tr.Action("wait")]

    @tr.action("wait")
    def wait(self, state):
        return state

    def scores(self, state):
        return (0, 0)


class ShuffledByHand(ShuffledApart):
    def empty_table(self):
        return Typed(words=tr.Pile(), key=tr.Pile())

    def set_up(self, state):
        words, chance = state.chance.shuffle(WORDS)
        key, chance = chance.shuffle(KEYS)
        return state.evolve(words=words, key=key, chance=chance)


@pytest.mark.parametrize("rules", [ShuffledApart, ShuffledByHand])
def test_cards_that_are_shuffled_apart_stay_apart(rules):
    game = tr.load(rules, players=2)
    keys = {letters(each.key) for each in samples(game, game.start(0), 0)}
    assert keys == {"xyz", "xzy", "yxz", "yzx", "zxy", "zyx"}


@pytest.mark.parametrize("with_trail", [False, True])
def test_a_secret_discard_that_is_written_by_hand_tells_nobody_which_card_left(with_trail):
    game = load("abcd")
    hands = (tr.Hand(cards("abc")).shown_to(*EVERYONE), tr.Hand(cards("d")), tr.Hand())
    state = game.start(0).evolve(hands=hands)
    if with_trail:
        state = game.rules.move_cards(state, *cards("d"), ("hands", 1), "box")
    ends = [
        state.with_entry("hands", 0, hands[0].remove(card)).evolve(stock=tr.Pile([card]))
        for card in cards("abc")
    ]
    assert len({game.view(end, 1) for end in ends}) == 1


@pytest.mark.slow
@pytest.mark.parametrize(
    ("tiny", "games", "most"),
    [
        (tiny_games.own_decks, 3, 0),
        (tiny_games.top_only_discards, 11, 0),
        (tiny_games.cheat, 4, 0.01),
        (tiny_games.draft, 2, 0.05),
        (tiny_games.refilled_bag, 6, 0.05),
        (tiny_games.secret_returns, 4, 0.05),
    ],
)
def test_samples_have_every_position_that_brute_force_finds_and_few_others(tiny, games, most):
    counts = sum([tiny_games.judged(tiny, seed, 10) for seed in range(games)], Counter())
    assert counts["missed"] == 0
    assert counts["impossible"] / counts["samples"] <= most


def test_a_long_trail_gives_the_same_views_in_any_order():
    game, random = load("aabbccdd"), Random(0)
    states = [game.rules.shuffle_cards(game.start(0), "stock", game.deck)]
    for _ in range(1500):
        state, hand = states[-1], ("hands", random.choice(SEATS))
        if held := state.hands[hand[1]].cards:
            state = game.rules.move_cards(state, random.choice(held), hand, "stock", under=True)
        states.append(game.rules.move_cards(state, min(2, len(state.stock)), "stock", hand))
    backwards = [game.view(state, 0) for state in states[::-100]]
    for state in states:
        if state._trail:
            state._trail.link.known = None
    assert [game.view(state, 0) for state in states[::100]] == backwards[::-1]


@pytest.mark.parametrize("stack", pinning.STACKS)
def test_no_seat_of_a_shipped_game_loses_sight_of_a_card(stack):
    game = pinning.load(stack, 3, {})
    assert {step.state._trail for step in pinning.steps(game)} == {None}
