from collections import Counter
from fractions import Fraction
from itertools import product

import pytest

import tabletop_rules as tr
from tabletop_llama_dice import DiceRules, Outcome, roll_odds
from tests.plugins.llama_dice.strangers import STRANGERS
from tests.plugins.scripted import Offering, dice

OUTCOME_OF = {
    "three-llamas": Outcome.THREE_LLAMAS,
    "discard-tiles": Outcome.DISCARD,
    "take-tile": Outcome.TAKE,
    "busted": Outcome.BUST,
}
TAKES = ["roll", "take 4", "roll", "take llama"]


def brute_force(table):
    """Really make each of the possible rolls, and count what the game then does."""
    game, seen = table.game, Counter()
    for faces in product(*[die.faces for die in game.rules.dice()]):
        chance = tr.Chance(0, script=tr.Script(rolls=[faces]))
        step = game.step(table.state.evolve(chance=chance), "roll")
        happened = game.view(step.state, None).decision or step.events(None)[1]
        seen[OUTCOME_OF[happened.kind]] += 1
    return {outcome: Fraction(seen[outcome], seen.total()) for outcome in Outcome}


@pytest.mark.parametrize(
    ("hands", "moves"),
    [
        (["1 2 3 4 5 6", "1 1 2 2 3 3"], []),
        (["llama llama", "1 1"], []),
        (["1", "2", "3"], TAKES),
        (["1", "2", "3"], [*TAKES, "quit", "quit"]),
        (["1 1", "5 llama"], ["quit"]),
    ],
)
def test_the_odds_are_those_of_all_216_rolls(hands, moves):
    table = dice(*hands, rolls=["4 4 llama", "4 4 llama"]).play(*moves)
    expected = brute_force(table)
    assert expected[Outcome.THREE_LLAMAS] == Fraction(8, 216)
    for seat in [0, 1, None]:
        assert roll_odds(table.game, table.view(seat)) == expected


def test_the_odds_follow_a_variants_dice():
    loaded = tr.replace(DiceRules.dice, lambda rules: (tr.Die("1 2 llama"),) * 3)
    table = dice("1", "2", variants=["loaded"], plugins=[Offering("loaded", "llama-dice", loaded)])
    odds = roll_odds(table.game, table.view())
    assert odds == brute_force(table)
    assert odds[Outcome.DISCARD] == Fraction(19, 27)


def test_the_hints_give_the_odds_to_a_seat_that_may_roll():
    table = dice("1", "llama").play("quit")
    assert table.game.hints(table.view(1)) == (
        "If you roll, three llamas: 8 in 216 (3.7%)",
        "If you roll, you discard: 144 in 216 (66.7%)",
        "If you roll, you take a tile: 0 in 216 (0.0%)",
        "If you roll, you take the whole row: 64 in 216 (29.6%)",
    )
    assert table.game.hints(table.view(0)) == ()


def test_there_are_no_odds_from_tiles_that_a_variant_hides():
    table = dice("1", "2", variants=["secret-hands"], plugins=[STRANGERS["secret-hands"]])
    assert roll_odds(table.game, table.view(0)) == brute_force(table)
    with pytest.raises(tr.SetupError, match="hides tiles"):
        roll_odds(table.game, table.view(1))


def test_the_odds_refuse_what_is_no_view_of_the_game():
    table, cards = dice("1", "2"), tr.load("llama", players=2)
    for game, view in [(table.game, table.state), (cards, cards.view(cards.start(), 0))]:
        with pytest.raises(tr.SetupError, match="takes a game of llama-dice"):
            roll_odds(game, view)


def test_rolled_dice_match_their_exact_probabilities():
    game, throws = tr.load("llama-dice", players=2), 21_600
    state, seen = game.start(1), Counter()
    for _ in range(throws):
        state = game.rules.throw(state)
        seen[state.dice] += 1
    ways = Counter(product(*[die.faces for die in game.rules.dice()]))
    chi_square = sum((seen[faces] - 100 * n) ** 2 / (100 * n) for faces, n in ways.items())
    assert set(seen) == set(ways)
    assert 79 < chi_square < 183  # the central 99.9% for 124 degrees of freedom
    assert seen["llama", "llama", "llama"] == pytest.approx(800, abs=92)  # 3.3 deviations
