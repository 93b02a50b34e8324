import pytest

import tabletop_rules as tr
from tabletop_llama import WHITE, LlamaRules
from tabletop_rules import testing
from tests.plugins.scripted import llama


def going_out(points):
    """Seat 0, with these points, plays its last card. Seat 1 is left with a 3."""
    return llama((), "2", "3", top="2", points=(points, 0)).play("play 2")


def all_quitting(*hands, **more):
    return llama((), *hands, top="6", **more).play(*["quit"] * len(hands))


def test_the_round_ends_at_once_when_a_seat_plays_its_last_card():
    table = llama((), "2", "3", "4", top="2").play("play 2")
    assert (table.state.round, table.scores) == (2, (0, 3, 4))


def test_the_round_ends_when_all_have_quit_and_not_before():
    table = llama((), "1", "3", "4", top="6").play("quit", "quit")
    assert (table.state.round, table.scores) == (1, (0, 0, 0))
    assert (table.play("quit").state.round, table.scores) == (2, (1, 3, 4))


def test_the_only_seat_still_in_can_go_out():
    table = llama((), "1 6", "3 4", top="2", points=(0, 5)).play("quit", "play 3", "play 4")
    assert table.scores == (7, 4)


@pytest.mark.parametrize(
    ("hand", "points"),
    [
        ("4 4 4", 4),
        ("llama llama llama", 10),
        ("1 2 2 5 5 llama llama", 18),
        ("1 2 3 4 5 6 llama", 31),
    ],
)
def test_each_value_costs_its_number_once_and_llamas_ten_in_all(hand, points):
    assert all_quitting(hand, hand).scores == (points, points)


def test_a_drawn_card_counts_and_a_played_one_does_not():
    table = llama((), "1 2", "3 4", top="2", draws="llama").play("draw", "play 3", "quit", "quit")
    assert table.scores == (13, 4)


@pytest.mark.parametrize(("before", "after"), [(17, 7), (9, 8), (10, 0), (1, 0), (39, 29)])
def test_a_seat_that_goes_out_returns_its_largest_token(before, after):
    assert going_out(before).scores == (after, 3)


def test_a_score_never_falls_below_zero():
    assert going_out(0).scores == (0, 3)


def test_ten_whites_are_exchanged_before_one_is_returned():
    table = llama((), "6", "3", top="6").play(*["quit"] * 4)
    assert str(table.state.purses[0]) == "1 black, 2 white"
    assert table.play("play 6").scores == (2, 9)


def test_so_are_whites_that_a_variant_added_one_by_one():
    table = llama((), "2", "3", top="2")
    purse = table.state.purses[0]
    table.state = table.state.evolve(purses=(purse.add(*[WHITE] * 12), purse))
    assert table.play("play 2").scores == (2, 3)


def test_no_points_are_lost_when_the_box_would_run_out_of_tokens():
    table = all_quitting(*["4 5"] * 6, points=(90,) * 6, options={"end_score": 200})
    assert [str(purse) for purse in table.state.purses] == ["9 black, 9 white"] * 6


@pytest.mark.parametrize(
    ("moves", "starter"),
    [
        (["play 2"], 0),
        (["quit", "draw", "play 3"], 2),
        (["quit", "quit", "quit"], 2),
        (["draw", "quit", "quit", "quit"], 0),
        (["quit", "draw", "quit", "quit"], 1),
    ],
)
def test_the_seat_that_acted_last_starts_the_next_round(moves, starter):
    table = llama((), "2", "6", "3", top="2").play(*moves)
    assert (table.state.round, table.to_move) == (2, starter)


def test_a_new_round_deals_the_whole_deck_to_every_seat_from_seat_0():
    table = llama((), "1 2", "3 4", top="2", draws="5").play("draw", "play 3", "quit", "quit")
    state = table.state
    assert (table.to_move, [str(hand) for hand in state.hands]) == (1, ["1 2", "3 4"])
    assert (state.has_quit, str(state.discard_pile), len(state.draw_pile)) == (
        (False,) * 2,
        "2",
        51,
    )


@pytest.mark.parametrize(("before", "over"), [(36, False), (37, True), (38, True)])
def test_the_game_ends_at_forty_and_not_only_above(before, over):
    table = all_quitting("3", "1", points=(before, 0))
    assert table.game.is_over(table.state) == over


def test_end_score_moves_the_end():
    tables = [all_quitting("3", "1", options={"end_score": end}) for end in (3, 4)]
    assert [table.game.is_over(table.state) for table in tables] == [True, False]


def test_the_fewest_points_win_and_not_the_seat_that_went_out():
    table = llama((), "2", "3", "1", top="2", points=(25, 37, 13)).play("play 2")
    assert (table.scores, table.game.winners(table.state)) == ((15, 40, 14), (2,))


def test_a_tie_shares_the_win():
    table = all_quitting("1", "5", "2", points=(11, 39, 10))
    assert table.game.winners(table.state) == (0, 2)


def test_seats_past_the_end_score_can_win():
    table = all_quitting("2", "5", points=(39, 39))
    assert (table.scores, table.game.winners(table.state)) == ((41, 44), (0,))


def test_the_invariants_notice_unexchanged_tokens_and_a_turn_after_quitting():
    table = llama((), "2", "3", top="2")
    state, broken = table.state, table.game.rules.broken_invariants
    loose = state.purses[0].add(*[WHITE] * 10)
    assert list(broken(state)) == []
    assert "fewest" in " ".join(broken(state.evolve(purses=(loose, loose))))
    assert "after quitting" in " ".join(broken(state.evolve(has_quit=(True, False))))


def with_llamas_at(points):
    @tr.variant("bonus")
    class Bonus(LlamaRules):
        hand_size = 1

        def card_penalty(self, card):
            return points if card.is_llama else super().card_penalty(card)

    return tr.load("llama", players=2, variants=[Bonus])


@pytest.mark.parametrize(("bonus", "taken", "score"), [(-5, -5, 7), (-20, -12, 0)])
def test_a_bonus_card_pays_points_off_down_to_zero(bonus, taken, score):
    game, deals = with_llamas_at(bonus), ["6 | 1", "6 | 1", "llama | 1"]
    match = testing.scripted(game, *["quit"] * 6, shuffles=deals)
    assert game.scores(match.state) == (score, 3)
    assert str(match.state.purses[0]) == (f"{score} white" if score else "no tokens")
    assert [e.points for e in match.events(0) if e.kind == "penalised"][-2] == taken


@pytest.mark.parametrize("points", [2.5, None])
def test_a_penalty_that_is_no_whole_number_names_its_rule(points):
    with pytest.raises(tr.PluginError, match=f"card_penalty.* {points}"):
        testing.scripted(with_llamas_at(points), "quit", "quit", shuffles=["llama"])


def test_a_cards_penalty_may_be_a_fraction_that_the_hands_rounds():
    @tr.variant("halves")
    class Halves(LlamaRules):
        hand_size = 2

        def card_penalty(self, card):
            return super().card_penalty(card) / 2

        def hand_penalty(self, hand):
            return round(super().hand_penalty(hand))

    game = tr.load("llama", players=2, variants=[Halves])
    assert game.scores(testing.scripted(game, "quit", "quit", shuffles=["1 3 | 3 5"]).state) == (
        2,
        4,
    )
