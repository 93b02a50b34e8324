"""What holds for the states that `resample_from_infostate` gives."""

import pickle
import random
import re
from collections import Counter

import attrs
import pytest

import tabletop_rules as tr
from tests.adapters.stacks import load

pyspiel = pytest.importorskip("pyspiel")

from tabletop_rules.adapters import open_spiel  # noqa: E402
from tests.adapters.test_exact_chance import advance, everything, exact, small_ouch  # noqa: E402

A, B, C = map(tr.Card, "abc")


@attrs.frozen
class Cups(tr.State):
    hands: tr.PerSeat[tr.Hand] = tr.owner_only(())
    stock: tr.Pile = tr.count_only(tr.Pile())
    hidden: tr.Pile = tr.count_only(tr.Pile())


class Hiding(tr.Rules[Cups]):
    """Of a a a b c, seat 0 gets two cards and seat 1 gets one. A turn hides a card."""

    name, player_counts = "hiding", (2,)

    def deck(self):
        return tr.Deck([A, A, A, B, C])

    def empty_table(self):
        return Cups()

    def set_up(self, state):
        cards, chance = state.chance.shuffle(self.deck())
        hands = tr.Hand(cards.cards[:2]), tr.Hand(cards.cards[2:3])
        return state.evolve(hands=hands, stock=cards.take(3)[1], chance=chance)

    def legal_actions(self, state):
        return [tr.Action("hide", card) for card in state.hands[state.turn].kinds]

    @tr.action("hide", choices=lambda rules: [A, B, C])
    def hide(self, state, card):
        state = self.move_cards(state, card, ("hands", state.turn), "hidden")
        return state.evolve(over=state.turn == 1)

    def scores(self, state):
        return (0, 0)


HIDING = exact(tr.load(Hiding, players=2))


def reached(game, history):
    state = game.new_initial_state()
    for action in history:
        state.apply_action(action)
    return state


def samples(state, seat, count):
    sampler = random.Random(0).random
    return [state.resample_from_infostate(seat, sampler) for _ in range(count)]


def test_a_sample_has_a_real_history_with_the_odds_of_chance_and_any_secret_move():
    seen = Counter()
    for sample in samples(reached(HIDING, [0, 1, 2, 0]), 1, 1000):
        first, second, own, move = sample.history()
        assert own == 2
        seen["".join("abc"[card] for card in sorted([first, second])), "abc"[move]] += 1 / 1000
    assert dict(seen) == pytest.approx(
        {("aa", "a"): 1 / 2, ("ab", "a"): 1 / 4, ("ab", "b"): 1 / 4}, abs=0.05
    )


def test_samples_depend_on_no_secret():
    one, other = reached(HIDING, [0, 1, 2, 1]), reached(exact(HIDING.game), [0, 0, 2, 0])
    assert [*map(str, samples(one, 1, 20))] == [*map(str, samples(other, 1, 20))]


def test_a_state_from_a_pickle_has_the_same_samples():
    state = reached(HIDING, [0, 1, 2, 1])
    twin = pickle.loads(pickle.dumps(state))
    assert [*map(str, samples(twin, 1, 5))] == [*map(str, samples(state, 1, 5))]


@pytest.mark.parametrize("seed", range(2))
def test_at_each_turn_a_sample_is_a_state_of_real_play_that_the_seat_cannot_tell_apart(seed):
    game = exact(small_ouch())
    state = game.new_initial_state()
    while not state.is_terminal():
        if advance(state, 1, seed + len(state.history())).is_chance_node():
            continue
        for seat in range(2):
            (sample,) = samples(state, seat, 1)
            assert sample.information_state_string(seat) == state.information_state_string(seat)
            assert sample.current_player() == state.current_player()
            assert everything(reached(game, sample.history())) == everything(sample)
            assert not sample.is_initial_state()


@pytest.mark.parametrize("stack", ["llama", "llama+party", "llama-dice", "ouch", "crazy-eights"])
def test_where_histories_are_too_many_it_refuses_and_says_what_to_pass(stack):
    state = exact(load(stack)).new_initial_state()
    while state.is_chance_node():
        advance(state, 1)
    message = f'{re.escape(str(load(stack)))} has too many histories .* pass chance="seed"'
    for _ in range(2):
        with pytest.raises(tr.SetupError, match=message):
            samples(state, 0, 1)


def test_only_the_deal_can_be_resampled_at_a_chance_node():
    state = advance(exact(load("llama")).new_initial_state(), 5)
    assert samples(state, 0, 1)[0].is_initial_state()
    advance(state, 14).apply_action(state.string_to_action("draw"))
    with pytest.raises(tr.SetupError, match="a move is under way"):
        samples(state, 0, 1)


def test_a_sample_of_a_seeded_game_is_no_initial_state():
    state = open_spiel.game(load("llama"), chance="seed").new_initial_state()
    assert state.is_initial_state()
    assert not advance(state, 1).is_initial_state()
    (sample,) = samples(advance(state, 10), 0, 1)
    assert (sample.history(), sample.is_initial_state()) == ([], False)
    assert not sample.clone().is_initial_state()
