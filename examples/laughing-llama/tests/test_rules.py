from tabletop_laughing_llama import Pot

import tabletop_rules as tr
from tabletop_rules.testing import scripted

# Both seats quit the first round, for 15 and 10 points. Seat 1 acted last, so it starts the next.
FIRST_DEAL = "llama 5 5 5 5 5 | llama llama llama llama llama llama | 1"
LLAMAS = "llama llama llama llama 1 1 | llama llama llama 1 2 2 | 6"
FIVE_LLAMAS = ["play llama"] * 5


def second_round(*moves, deals=(LLAMAS,), variants=(), first=FIRST_DEAL, **options):
    game = tr.load("llama", players=2, variants=["laughing-llama", *variants], options=options)
    keep = ["keep"] if "no-drama" in variants else []
    return scripted(game, "quit", "quit", *keep, *moves, shuffles=[first, *deals])


def full_pot(*moves, **more):
    """Seat 0 has 15 points and seat 1 has 14, and five llamas are played. Seat 0 is to move."""
    return second_round(*FIVE_LLAMAS, *moves, first="llama 5 5 5 5 5 | llama 4 4 4 4 4 | 1", **more)


def pot(match):
    return str(match.state.piece(Pot).tokens)


def legal(match):
    return [str(action) for action in match.game.legal_actions(match.state)]


def scores(match):
    return match.game.scores(match.state)


def test_a_llama_puts_the_lowest_token_in_the_pot():
    match = second_round("play llama", "play llama")
    assert (pot(match), scores(match)) == ("1 black, 1 white", (14, 0))
    assert str(match.events(None)[-1]) == "Seat 0 puts a white token in the pot."


def test_a_seat_with_no_token_puts_in_nothing():
    match = second_round("play llama", "play llama", "play llama")
    assert (pot(match), scores(match)) == ("1 black, 1 white", (14, 0))


def test_another_card_puts_in_nothing():
    match = second_round("play llama", "play 1")
    assert (pot(match), scores(match)) == ("1 black", (15, 0))


def test_four_tokens_demand_nothing():
    match = full_pot().undo()
    assert legal(match) == ["play 1", "play llama", "draw", "quit"]
    assert match.game.explain(match.state, "take-pot").code == "pot-not-due"


def test_five_tokens_demand_a_llama_or_taking_the_pot():
    match = full_pot()
    assert (pot(match), legal(match)) == ("5 white", ["play llama", "take-pot"])
    for move in ("play 1", "draw", "quit"):
        assert match.game.explain(match.state, move).code == "pot-is-due"
    assert "play a llama, or take it" in match.game.render(match.game.view(match.state, 0))


def test_a_llama_passes_the_demand_on():
    match = full_pot("play llama")
    assert (pot(match), legal(match)) == ("6 white", ["take-pot"])
    assert match.game.explain(match.state, "play llama").code == "not-in-hand"


def test_the_ordinary_turn_follows_taking_the_pot():
    match = full_pot("take-pot")
    assert (pot(match), scores(match)) == ("no tokens", (18, 11))
    assert match.game.to_move(match.state) == 0
    assert legal(match) == ["play 1", "play llama", "draw", "quit"]


def test_the_taken_tokens_are_exchanged():
    match = second_round(*FIVE_LLAMAS, "take-pot", first="4 5 5 5 5 5 | 4 4 4 4 4 4 | 1")
    assert str(match.undo().state.purses[0]) == "7 white"
    assert str(match.state.purses[0]) == "1 black, 2 white"


def third_round():
    """Seat 1 goes out on its third llama, which fills the pot. It starts on a turned-up llama."""
    deals = ["llama llama 1 | llama llama llama | 6", "1 1 llama | 1 1 llama | llama"]
    first = "llama 5 5 | llama 4 4 | 1"
    return second_round(*FIVE_LLAMAS, first=first, deals=deals, hand_size=3)


def test_a_last_llama_feeds_the_pot_before_a_token_is_returned():
    assert scores(third_round()) == (14, 1)


def test_the_pot_stays_between_rounds_and_waits_for_a_llama():
    match = third_round()
    assert (pot(match), legal(match)) == ("5 white", ["play 1", "play llama", "draw", "quit"])
    assert legal(match.play("play llama")) == ["play llama", "take-pot"]


def test_the_pink_llama_feeds_the_pot_and_answers_its_demand():
    deal = "pink-llama 1 1 1 1 1 | llama 2 2 2 2 2 | 6"
    options = {"laughing-llama.full_pot": 1}
    match = second_round("play llama", deals=[deal], variants=["party"], **options)
    assert legal(match) == ["play pink-llama", "take-pot"]
    assert pot(match.play("play pink-llama")) == "1 black, 1 white"


def test_a_full_pot_leaves_the_no_drama_choice_alone():
    match = second_round(
        *["play 6", "quit", "play llama"],
        first="5 5 | 4 4 | 1",
        deals=["llama 3 | 6 llama | 6"],
        variants=["no-drama"],
        hand_size=2,
        **{"laughing-llama.full_pot": 1},
    )
    assert (pot(match), legal(match)) == ("1 white", ["discard 3", "discard llama", "keep"])
    assert pot(match.play("discard llama")) == "1 white"
