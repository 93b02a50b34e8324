"""An example of each rule of Dominion, and of its variant."""

from collections import Counter
from random import Random

import pytest

import tabletop_rules as tr

GAME = tr.load("dominion", players=2)
WITCH = tr.load("dominion", players=3, variants=["witch"])


def cards(names):
    return [WITCH.deck.card(name) for name in names.split()]


def holding(*hands, game=GAME):
    """The first turn, with these hands in place of those that were drawn."""
    state = game.start(0)
    for seat, names in enumerate(hands):
        state = game.rules.move_cards(state, state.hands[seat], ("hands", seat), "supply")
        state = game.rules.move_cards(state, cards(names), "supply", ("hands", seat))
    return state


def play(state, *moves, game=GAME):
    for move in moves:
        state = game.apply(state, move)
    return state


def without(state, names):
    gone = [card for card in state.supply if card in cards(names)]
    return GAME.rules.move_cards(state, gone, "supply", "trash")


@pytest.mark.parametrize(("players", "victory"), [(2, 8), (3, 12), (4, 12)])
def test_the_supply_and_the_first_decks(players, victory):
    game = tr.load("dominion", players=players, variants=["witch"])
    state = game.start(0)
    counts = [
        state.supply.count(card)
        for card in cards("copper silver gold estate province moat witch curse")
    ]
    assert counts == [60 - 7 * players, 40, 30, victory, victory, 10, 10, 10 * (players - 1)]
    assert Counter(map(str, state.owned(1))) == {"copper": 7, "estate": 3}
    assert game.scores(state) == (3,) * players


def test_treasures_buy_one_card_and_then_a_new_hand_is_drawn():
    state = holding("gold silver estate")
    assert GAME.explain(state, "buy gold").code == "too-dear"
    after = play(state, "buy duchy")
    assert tr.Hand(after.discards[0]) == tr.Hand(cards("gold silver estate duchy"))
    assert (after.turn, len(after.hands[0])) == (1, 5)
    assert GAME.scores(after)[0] == GAME.scores(state)[0] + 3


def test_the_discards_are_shuffled_only_when_a_card_must_be_drawn():
    state = play(GAME.start(0), "end")
    assert (len(state.deck[0]), len(state.discards[0])) == (0, 5)
    state = play(state, "end", "end")
    assert (len(state.deck[0]), len(state.discards[0])) == (5, 0)


def test_another_seat_sees_only_the_top_of_a_discarded_hand():
    seen = GAME.view(play(GAME.start(0), "end"), 1).table.discards[0]
    assert [isinstance(card, tr.Unseen) for card in seen] == [False, True, True, True, True]


def test_a_turn_has_one_action_and_a_village_gives_two_more():
    state = holding("village smithy moat")
    assert GAME.explain(play(state, "play smithy"), "play moat").code == "no-actions"
    assert len(play(state, "play village", "play smithy").hands[0]) == 1 + 1 + 3
    assert play(state, "play village", "play smithy", "play moat").actions == 0


def test_a_cellar_swaps_any_cards():
    state = play(holding("cellar duchy duchy gold"), "play cellar")
    after = play(state, "swap duchy duchy")
    assert (str(after.discards[0]), len(after.hands[0]), after.actions) == ("duchy duchy", 3, 1)
    assert play(state, "swap").hands == state.hands


def test_a_militia_leaves_the_others_three_cards():
    state = play(holding("militia", "gold gold gold duchy duchy"), "play militia", "accept")
    assert GAME.explain(state, "discard duchy")
    after = play(state, "discard duchy duchy")
    assert (str(after.hands[1]), GAME.to_move(after)) == ("gold gold gold", 0)
    assert GAME.explain(after, "buy estate") is None


def test_only_a_moat_blocks_an_attack_but_everyone_is_asked():
    state = play(holding("militia", "moat gold gold gold gold"), "play militia")
    step = GAME.step(state, "block")
    assert list(map(str, step.events(0))) == ["Seat 1 reveals moat."]
    assert (len(step.state.hands[1]), GAME.to_move(step.state)) == (5, 0)
    state = play(holding("militia", "gold"), "play militia")
    assert list(map(str, GAME.legal_actions(state))) == ["accept"]


def test_a_remodel_trashes_a_card_for_one_up_to_two_dearer():
    state = play(holding("remodel estate"), "play remodel", "trash estate")
    assert GAME.explain(state, "gain duchy")
    after = play(state, "gain smithy")
    assert (str(after.trash), str(after.discards[0])) == ("estate", "smithy")


def test_a_throne_room_on_a_throne_room_doubles_two_cards_each_in_full():
    state = holding("throne-room throne-room remodel militia estate copper", "gold")
    state = play(state, "play throne-room", "double throne-room", "double remodel")
    state = play(state, "trash estate", "gain silver", "trash copper", "gain moat")
    state = play(state, "double militia", "accept", "accept")
    assert (state.coins, state.actions, state.agenda) == (4, 0, ())


def test_the_game_ends_with_the_provinces_or_with_three_piles():
    state = GAME.start(0)
    ends = [
        play(without(state, gone), "end").over
        for gone in ("province", "moat gold", "moat gold duchy")
    ]
    assert ends == [True, False, True]


def test_fewer_turns_break_a_tie():
    assert GAME.winners(play(without(GAME.start(0), "province"), "end")) == (1,)
    assert GAME.winners(play(without(play(GAME.start(0), "end"), "province"), "end")) == (0, 1)


def test_a_witch_curses_those_who_do_not_block():
    state = holding("witch", "moat", "gold", game=WITCH)
    after = play(state, "play witch", "block", "accept", game=WITCH)
    assert list(map(str, after.discards)) == ["", "", "curse"]
    assert (len(after.hands[0]), WITCH.scores(after)[2]) == (2, WITCH.scores(state)[2] - 1)


def compare_samples(game, seed, every):
    """Gains and trashings are public, so each sample must give each seat exactly its own cards."""
    random, state, count = Random(seed), game.start(seed), 0
    while not state.over:
        legal = game.legal_actions(state)
        plays = [
            move
            for move in game.view(state, game.to_move(state)).listed_moves
            if move.verb == "play"
        ]
        state = game.apply(state, random.choice(plays or legal))
        if random.randrange(every) == 0:
            view = game.view(state, random.choice([None, *range(game.players)]))
            sample, count = game.sample(view, count), count + 1
            for seat in range(game.players):
                assert Counter(sample.owned(seat)) == Counter(state.owned(seat))
    return count


@pytest.mark.parametrize("game", [GAME, WITCH], ids=["dominion", "witch"])
def test_every_sample_gives_each_seat_the_cards_that_it_owns(game):
    assert compare_samples(game, seed=0, every=3) > 20
