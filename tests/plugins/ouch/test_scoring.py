"""Flowers, sets and the red bonus."""

from hypothesis import given
from hypothesis import strategies as st

import tabletop_rules as tr
from tabletop_ouch import COLOURS, Score
from tests.plugins.ouch.staging import Story, random_states, row


def holding(*collections):
    """The game, and a state in which the seats have won these cards."""
    game = tr.load("ouch", players=len(collections))
    hands = tuple(tr.Hand(map(game.deck.card, names.split())) for names in collections)
    return game, game.start(0).evolve(collections=hands)


def breakdown(*collections):
    game, state = holding(*collections)
    return game.rules.breakdown(state)


def test_each_flower_scores_one_and_an_animal_has_one_flower():
    assert breakdown("blue-3-trb white-1-l-snake", "")[0] == Score(4, 0, 0)


def test_an_animal_of_a_supplied_deck_may_have_no_flower():
    deck = [row("red", 3, 0, "l", "snake"), row("blue", 1, 1, "t", count=4)]
    story = Story("+red-0-l-snake", deck=deck)
    assert story.game.scores(story.state) == (0, 0)


def test_four_colours_make_a_set_worth_four():
    four, three = breakdown("red-1-t blue-1-t purple-1-t white-1-t", "red-1-r blue-3-trb white-1-r")
    assert (four.sets, three.sets) == (4, 0)


def test_sets_count_flowers_and_not_cards():
    assert breakdown("red-2-tb blue-3-trb purple-2-tb white-1-t white-1-r", "")[0] == Score(9, 8, 5)


def test_the_most_red_flowers_score_five_whatever_the_number_of_cards():
    assert [s.red_bonus for s in breakdown("red-1-t red-1-r", "red-3-trb")] == [0, 5]


def test_each_seat_tied_for_most_red_scores_five():
    scores = breakdown("red-2-tb", "red-1-t red-1-r", "red-1-b")
    assert [score.red_bonus for score in scores] == [5, 5, 0]


def test_with_no_red_flower_nobody_gets_the_bonus():
    assert [score.total for score in breakdown("blue-1-t", "")] == [1, 0]


def test_scores_during_play_are_those_of_an_end_now_and_nobody_has_won():
    story = Story("+red-2-tb", "+blue-1-t")
    assert (story.game.scores(story.state), story.game.winners(story.state)) == ((7, 1), ())


def test_the_highest_score_wins_whoever_ended_the_game():
    story = Story("+blue-1-t", "+red-1-t", "+blue-1-r", cards_to_end=2)
    assert story.game.winners(story.state) == (1,)


def test_a_tie_shares_the_win():
    story = Story("+blue-1-t", "+white-2-tb", "+blue-1-r", cards_to_end=2)
    assert story.game.winners(story.state) == (0, 1)


def test_a_view_gives_the_breakdown_and_the_last_events_carry_it():
    story = Story("+red-2-tb", cards_to_end=1)
    view = story.game.view(story.state, None)
    assert story.game.rules.breakdown(view.table) == (Score(2, 0, 5), Score(0, 0, 0))
    assert story.events[-3].to_json() == {
        "kind": "scored",
        "seat": 0,
        "score": {"flowers": 2, "sets": 0, "red_bonus": 5},
        "text": "Seat 0 scores 2 flowers + 5 for most red.",
    }


def recount(state):
    """The scores from the cards' names alone, by laying out sets one at a time."""
    piles = [
        [colour for colour, n, *_ in (c.name.split("-") for c in cards) for _ in range(int(n))]
        for cards in state.collections
    ]
    reds = [pile.count("red") for pile in piles]
    for pile, red in zip(piles, reds, strict=True):
        points = len(pile) + (5 if red and all(red >= other for other in reds) else 0)
        while all(colour in pile for colour in COLOURS):
            points += 4
            for colour in COLOURS:
                pile.remove(colour)
        yield points


@given(st.integers(2, 5), st.sampled_from([8, 20]), st.integers(0, 10**6))
def test_the_score_equals_an_independent_recount(players, cards_to_end, seed):
    game = tr.load("ouch", players=players, options={"cards_to_end": cards_to_end})
    for state in random_states(game, seed):
        assert game.scores(state) == tuple(recount(state))
