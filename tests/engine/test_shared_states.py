"""A rule may keep any state that it is given or returns: the referee changes none."""

import functools

import pytest

import tabletop_rules as tr
from tabletop_llama import LlamaRules
from tabletop_rules.testing import check
from tests.records.stacks import STACKS, played, short_game

RULES = ["set_up", "legal_actions", "end_turn", "end_round", "score_round", "after_scoring"]
RULES += ["quit", "roll", "resolve_roll", "flip", "prick", "end_game"]


def loaded(stack, refinement):
    plain = short_game(stack)
    base = type(plain.rules).__base__
    changes = [
        tr.refine(getattr(base, name))(refinement()) for name in RULES if hasattr(base, name)
    ]
    spy = tr.Variant("zz", game=plain.name, changes=changes)
    return tr.load(plain.name, players=3, variants=[*plain.variants, spy], options=plain.options)


@pytest.mark.parametrize("stack", STACKS)
def test_no_state_that_a_rule_has_seen_changes(stack):
    kept = []

    def keeping(rules, previous, state, *args):
        result = previous(state, *args)
        states = [each for each in (state, result) if isinstance(each, tr.State)]
        kept.extend([(each, each.evolve(), hash(each)) for each in states])
        return result

    game = loaded(stack, lambda: keeping)
    match = played(game, 1)
    functools.reduce(game.apply, match.actions, game.start(1))
    assert kept
    assert all(state == copy and hash(state) == hashed for state, copy, hashed in kept)


@pytest.mark.parametrize("stack", STACKS)
def test_memoised_rules_give_the_same_scores_and_events_every_time(stack):
    def memoised():
        return functools.cache(lambda rules, previous, *args: previous(*args))

    game, real = loaded(stack, memoised), played(short_game(stack), 1)
    for _ in range(2):
        end = functools.reduce(game.apply, real.actions, game.start(1))
        match = functools.reduce(tr.Match.play, real.actions, tr.Match.start(game, 1))
        assert game.scores(end) == real.game.scores(real.state)
        assert (match.state, match.all_events()) == (end, real.all_events())


@pytest.mark.slow
def test_a_cache_may_outlive_its_game():
    results = {}

    @tr.variant("remembering")
    class Remembering(LlamaRules):
        def end_round(self, state):
            return results.setdefault(state, super().end_round(state))

    games = [tr.load("llama", players=2, variants=[Remembering]) for _ in range(2)]
    ends = [game.apply(game.apply(game.start(7), "quit"), "quit") for game in games]
    assert (ends[0], len(results)) == (ends[1], 1)
    assert check("llama", variants=[Remembering], players=2, effort=0.02).moves
