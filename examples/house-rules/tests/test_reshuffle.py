import tabletop_rules as tr
from tabletop_rules.testing import scripted

# Hands of 27 leave one card to draw.
GAME = tr.load("llama", players=2, variants=["reshuffle"], options={"hand_size": 27})
DEAL = "6 6 6 " + "1 " * 8 + "2 " * 8 + "3 " * 8 + "| 6 6 6 " + "4 " * 8 + "5 " * 8 + "llama " * 8


def after(*moves):
    return scripted(GAME, *moves, shuffles=[DEAL + "| 6 | 6"]).state


def test_the_discards_under_the_top_card_become_the_draw_pile():
    before = after("play 6", "play 6", "play 6", "play llama", "play 1")
    step = GAME.step(before, "draw")
    assert (str(tr.Hand(step.state.draw_pile)), str(step.state.discard_pile)) == (
        "6 6 6 6 llama",
        "1",
    )
    assert (
        str(step.events(None)[-1]) == "The discards are shuffled into a new draw pile of 5 cards."
    )


def test_a_lone_discard_stays_and_the_next_play_brings_a_reshuffle():
    assert GAME.explain(after("draw"), "draw").code == "draw-pile-empty"
    assert str(after("draw", "play llama").draw_pile) == "6"


def test_samples_keep_the_discards_in_the_new_pile_or_in_the_hand_that_drew_one():
    state = after("play 6", "play 6", "play 6", "draw")
    for seat in (0, 1, None):
        view = GAME.view(state, seat)
        assert {str(GAME.sample(view, seed).draw_pile) for seed in range(50)} == {"6 6 6"}
    view, six = GAME.view(GAME.apply(state, "draw"), None), GAME.deck.card("6")
    for sample in [GAME.sample(view, seed) for seed in range(50)]:
        assert str(sample.draw_pile) == "6 6"
        assert six in sample.hands[0]


def test_a_seed_gives_the_same_deals_as_in_the_plain_game():
    def second_deal(variants):
        game = tr.load(
            "llama", players=2, variants=variants, options={**GAME.options, "end_score": 99}
        )
        moves = ["play 6", "play 6", "draw", "quit", "quit"]
        return scripted(game, *moves, shuffles=[DEAL + "| 6 | 6"]).state.hands

    assert second_deal(["reshuffle"]) == second_deal([])
