"""The heuristic bot."""

from random import Random

import attrs
import pytest

import tabletop_rules as tr
from tabletop_ouch import OuchCard, OuchRules
from tests.plugins.ouch.staging import Story, row, stacked


def choice(game, state):
    view = game.view(state, game.to_move(state))
    return tr.load_bot("heuristic", game)(game, view, Random(0))


def win_rate(game, games):
    bot, random, wins = tr.load_bot("heuristic", game), Random(0), 0
    for seed in range(games):
        state, seat = game.start(seed), seed % game.players
        while not game.is_over(state):
            if game.to_move(state) == seat:
                state = game.apply(state, bot(game, game.view(state, seat), random))
            else:
                state = game.apply(state, random.choice(game.legal_actions(state)))
        wins += (seat in game.winners(state)) / len(game.winners(state))
    return wins / games


def test_it_beats_three_random_bots():
    assert win_rate(tr.load("ouch", players=4), 300) > 0.38


@pytest.mark.slow
def test_it_wins_over_44_percent_of_2000_games_against_three_random_bots():
    assert win_rate(tr.load("ouch", players=4), 2000) > 0.44


def test_it_takes_the_safe_edge_where_cards_lie_as_printed():
    game = tr.load("ouch", players=2, options={"table_size": 1, "turn_cards": False})
    assert str(choice(game, stacked(game, ["blue-1-t"]))) == "flip 1 left"


def test_it_goes_for_the_colour_that_completes_a_set():
    game = tr.load("ouch", players=2, options={"table_size": 2})
    won = ["red-1-t", "blue-1-t", "purple-1-t"]
    state = stacked(game, ["blue-2-tb", "white-1-t", *won])
    cards, rest = state.draw_pile.take(3)
    state = state.evolve(collections=(tr.Hand(cards), tr.Hand()), draw_pile=rest)
    assert choice(game, state).args[0] == 2


def test_it_gives_the_poison_its_cheapest_card():
    story = Story("+red-2-tb", "-white-1-t", "+blue-1-t", "-white-1-r", "-red-1-t")
    assert str(choice(story.game, story.state)) == "discard blue-1-t"


@pytest.mark.parametrize(("at_stake", "verb"), [(True, "stop"), (False, "flip")])
def test_it_stops_where_the_fennec_at_stake_outweighs_the_flip(at_stake, verb):
    deck = [row("blue", 3, 1, "l", "fennec"), row("blue", 1, 1, "trb", count=4)]
    options = {"deck": deck, "table_size": 1, "fennec_at_stake": at_stake}
    game = tr.load("ouch", players=2, options=options)
    state = game.apply(stacked(game, ["blue-1-l-fennec"], turns=[0]), "flip 1 top")
    assert choice(game, state).verb == verb


@attrs.frozen
class Cheer(tr.Decision):
    @classmethod
    def actions(cls, rules):
        return [tr.Action("cheer"), tr.Action("sulk")]

    def apply(self, rules, state, action):
        return state


@tr.refine(OuchRules.collect)
def neighbour_cheers(rules, previous, state, card):
    return previous(state, card).schedule(Cheer(rules.next_seat(state)))


@tr.refine(OuchRules.legal_actions)
def one_action_only(rules, previous, state):
    return previous(state)[len(state.draw_pile) % 24 :][:1]


@tr.refine(OuchRules.deck)
def golden_cacti(rules, previous):
    return previous().add(*[OuchCard.of("gold", 4, 6, ["top"], "owl")] * 9)


def hiding(field, declaration):
    return {"changes": [tr.redeclare(field, declaration)]}


STRANGERS = {
    "cheering": {"changes": [neighbour_cheers], "decisions": [Cheer]},
    "no-choice": {"changes": [one_action_only]},
    "golden": {"changes": [golden_cacti]},
    "open-table": hiding("slots", tr.public()),
    "blank-table": hiding("slots", tr.count_only()),
    "secret-collections": hiding("collections", tr.owner_only()),
    "no-box": hiding("box", tr.nobody()),
    "no-draw-pile": hiding("draw_pile", tr.nobody()),
}


@pytest.mark.parametrize("name", STRANGERS)
def test_the_bot_the_picture_and_the_hints_work_under_a_strangers_variant(name):
    game = tr.load("ouch", players=3, variants=[tr.Variant(name, game="ouch", **STRANGERS[name])])
    bot, state = tr.load_bot("heuristic", game), game.start(name)
    while not game.is_over(state):
        view = game.view(state, game.to_move(state))
        assert "Seat 2" in game.render(view)
        assert len(game.hints(view)) == (0 if view.decision else 6)
        action = bot(game, view, Random(0))
        assert action in view.legal_actions
        state = game.apply(state, action)
