from random import Random

import pytest

import tabletop_rules as tr
from tabletop_llama import LlamaRules
from tabletop_rules.simulation import simulate
from tests.hard_cases import jokers, pass_left, peek, reverse, zeros
from tests.plugins.scripted import Offering, llama


def move(table):
    bot = tr.load_bot("heuristic", table.game)
    return str(bot(table.game, table.view(table.to_move), Random(0)))


def test_it_plays_when_it_can():
    assert move(llama([], "1 3 6", "5 5 5", top="2")) == "play 3"


def test_it_keeps_its_run_whole():
    assert move(llama([], "3 4 5", "1 1 1", top="3")) == "play 3"


def test_it_sheds_the_dear_card_when_no_run_is_lost():
    assert (
        move(llama([], "6 6 6 llama 2 2 2 2 2 2", "1 1 1 1 1 3 3 3 3 3", top="6")) == "play llama"
    )


def test_it_draws_to_a_dear_hand_and_quits_with_a_cheap_one():
    assert move(llama([], "5 6 llama", "4 4 4", top="3")) == "draw"
    assert move(llama([], "1 1 2", "4 4 4", top="3")) == "quit"


def test_it_quits_sooner_when_a_rival_is_nearly_out():
    assert move(llama([], "6 6 6 6 6 6", "4 4 4 4 4 4", top="3")) == "draw"
    assert move(llama([], "6", "4", top="3")) == "quit"


def test_alone_it_plays_its_hand_out():
    table = llama([], "5 5 5 5", "6 6 llama 1", top="6").play("quit")
    for _ in range(4):
        table.play(move(table))
    assert "Seat 1 has nothing left." in table.said()


def test_it_asks_the_rules_what_a_card_costs():
    @tr.refine(LlamaRules.card_penalty)
    def free_llamas(rules, previous, card):
        return 0 if card.is_llama else previous(card)

    plugins = [Offering("free", "llama", free_llamas)]
    assert move(llama([], "llama 1", "4 4", top="3")) == "draw"
    assert move(llama(["free"], "llama 1", "4 4", top="3", plugins=plugins)) == "quit"


def test_it_is_rid_of_the_pink_llama_first():
    assert move(llama(["party"], "3 6 pink-llama", "5 5 5", top="3")) == "play pink-llama"


def test_with_no_drama_it_discards_what_saves_most():
    table = llama(["no-drama"], "1 1 1 1", "2 5 llama llama", top="3").play("quit", "quit")
    assert move(table) == "discard 5"


@tr.action("dump")
def dump(rules, state):
    hand = state.hands[state.turn]
    card = hand.cards[-1]
    hands = tr.put(state.hands, state.turn, hand.remove(card))
    return state.evolve(hands=hands, discard_pile=state.discard_pile.add(card))


@tr.action("wait")
def wait(rules, state):
    return state


def offer(*verbs, alone=False):
    @tr.refine(LlamaRules.legal_actions)
    def legal_actions(rules, previous, state):
        return [*([] if alone else previous(state)), *map(tr.Action, verbs)]

    return legal_actions


def test_it_takes_an_unknown_move_only_if_that_saves_points():
    plugins = [Offering("odd", "llama", dump, wait, offer("dump", "wait"))]
    assert move(llama(["odd"], "1 6", "4 4", top="3", plugins=plugins)) == "dump"
    assert move(llama(["odd"], "1 1", "4 4", top="3", plugins=plugins)) == "quit"


def all_in(rules, state, random):
    return (False,) * rules.players


STRANGE = {
    "blind": [tr.redeclare("hands", tr.count_only())],
    "covered": [tr.redeclare("has_quit", tr.nobody(resample=all_in))],
    "discreet": [tr.redeclare("has_quit", tr.owner_only(resample=all_in))],
    "foreign": [dump, wait, offer("dump", "wait", alone=True)],
    "anything-goes": [tr.replace(LlamaRules.goes_on, lambda rules, card, top: True)],
}


@pytest.mark.parametrize(
    ("variants", "options"),
    [
        (["party", "no-drama"], {"party.optional_extra_turn": True}),
        (["jokers", "zeros", "reverse", "peek", "pass-left"], {}),
        ([], {"must_play": True, "last_seat_may_draw": True}),
        (["anything-goes"], {"hand_size": 18}),
        *[([name], {}) for name in STRANGE],
    ],
    ids=str,
)
def test_it_is_legal_under_any_variant(variants, options):
    strangers = [Offering(name, "llama", *changes) for name, changes in STRANGE.items()]
    plugins = [jokers, pass_left, peek, reverse, zeros, *strangers]
    game = tr.load("llama", players=3, variants=variants, options=options, plugins=plugins)
    report = simulate(game, ["heuristic", "heuristic", "random"], games=3, seed=1, move_limit=150)
    assert report.length.shortest > 10


@pytest.mark.slow
@pytest.mark.parametrize("variants", [[], ["party"], ["no-drama"]], ids=str)
def test_it_wins_88_in_100_against_three_random_bots(variants):
    game = tr.load("llama", players=4, variants=variants)
    report = simulate(game, ["heuristic", *["random"] * 3], games=2000, seed=1)
    assert report.bots[0].win_rate_interval[0] > 0.88
