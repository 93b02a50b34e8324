import pytest

import tabletop_rules as tr
from tabletop_rules.testing import scripted


def play(*moves, hand="3 3 3 5 5", top="2", variants=(), **options):
    """Seat 0 has this hand and is to move."""
    size = len(hand.split())
    options = {"hand_size": size, **options}
    game = tr.load("llama", players=2, variants=["runs", *variants], options=options)
    return scripted(game, *moves, shuffles=[f"{hand} | {'4 ' * size} | {top}"])


def party(*moves, **more):
    return play(*moves, variants=["party"], **more)


def legal(match):
    return {str(action) for action in match.game.legal_actions(match.state)}


def refusal(match, move):
    return match.game.explain(match.state, move)


def test_any_number_of_equal_cards_may_be_played():
    assert legal(play()) == {"play 3", "play 3 3", "play 3 3 3", "draw", "quit"}


def test_a_run_is_one_turn():
    match = play("play 3 3")
    assert (str(match.state.hands[0]), match.state.turn) == ("3 5 5", 1)
    assert [str(event) for event in match.events(None)[-2:]] == ["Seat 0 plays a 3."] * 2


def test_a_run_may_empty_the_hand():
    match = play("play 3 3", hand="3 3")
    assert (match.state.round, match.game.scores(match.state)) == (2, (0, 4))


@pytest.mark.parametrize(
    ("move", "code"),
    [("play 5 5", "does-not-fit"), ("play 2 2", "not-in-hand"), ("play 5", "does-not-fit")],
)
def test_a_run_is_refused_as_its_card_would_be(move, code):
    assert refusal(play(), move).code == code


def test_a_run_needs_enough_copies():
    why = "that needs 4 copies of the 3: you have 3"
    assert refusal(play(), "play 3 3 3 3") == tr.Refusal("too-few-cards", why)


def test_different_values_are_no_run():
    with pytest.raises(tr.NotationError, match="play 2 3"):
        play(hand="2 3").play("play 2 3")


def test_must_play_leaves_the_length_to_the_seat():
    assert legal(play(hand="3 3", must_play=True)) == {"play 3", "play 3 3"}


@pytest.mark.parametrize("move", ["play 3 3+", "play 3+ 3"])
def test_a_plus_card_goes_on_top_of_its_run_and_earns_one_extra_turn(move):
    match = party(move, hand="3 3+ 4 5")
    assert (str(match.state.discard_pile.top), match.state.turn) == ("3+", 0)
    assert match.play("play 4").state.turn == 1


def test_a_plain_run_on_a_plus_card_earns_no_extra_turn():
    assert party("play 3+", "play 3 3", hand="3 3 3+ 5").state.turn == 1


def test_going_out_with_a_plus_card_in_the_run_ends_the_round():
    match = party("play 3 3+", hand="3 3+")
    assert match.state.round == 2
    assert "Seat 0 takes another turn." not in map(str, match.events(None))


def test_the_pink_llama_joins_a_run_of_llamas():
    match = party("play pink-llama llama", hand="llama pink-llama 5", top="6")
    assert (str(match.state.discard_pile.top), match.state.turn) == ("pink-llama", 1)


def test_the_pink_llama_takes_no_llamas_where_they_do_not_fit():
    match = party(hand="llama pink-llama")
    assert legal(match) == {"play pink-llama", "draw", "quit"}
    assert refusal(match, "play llama pink-llama").code == "does-not-fit"


def test_no_drama_still_discards_one_card():
    match = play("quit", "quit", hand="3 3", variants=["no-drama"])
    assert legal(match) == {"discard 4", "keep"}


def test_each_llama_feeds_the_pot_and_a_full_pot_allows_only_runs_of_llamas():
    laughing = pytest.importorskip("tabletop_laughing_llama")
    options = {"hand_size": 4, "laughing-llama.full_pot": 2}
    game = tr.load("llama", players=2, variants=["runs", "laughing-llama"], options=options)
    deals = ["2 2 2 2 | 3 3 3 3 | 1", "llama llama 1 1 | llama llama 5 5 | 6"]
    match = scripted(game, "quit", "quit", "play llama llama", shuffles=deals)
    assert str(match.state.piece(laughing.Pot).tokens) == "2 white"
    assert legal(match) == {"play llama", "play llama llama", "take-pot"}
    assert refusal(match, "play 1 1").code == "pot-is-due"
