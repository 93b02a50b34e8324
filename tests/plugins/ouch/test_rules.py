"""An example for each rule of a turn, and for the ways in which they combine."""

from collections import Counter

import pytest

import tabletop_rules as tr
from tabletop_ouch import COLOURS, EDGES, OuchCard, OuchRules
from tests.plugins.ouch.staging import Story, row, stacked

FLIPS = [f"flip 1 {edge}" for edge in EDGES]
SIX = ["blue-1-t", "red-2-tr", "white-3-trb", "purple-1-r", "blue-1-l-snake", "red-1-b"]


@pytest.fixture(scope="module")
def game():
    return tr.load("ouch", players=3)


def test_it_is_for_two_to_five_players():
    assert tr.load("ouch", players=5).players == 5
    for players in (1, 6):
        with pytest.raises(tr.SetupError, match="2 to 5 players"):
            tr.load("ouch", players=players)


def test_the_default_deck_has_the_same_eleven_cards_in_each_colour(game):
    faces = "1-t 1-r 1-b 2-tb 2-tr 2-bl 3-trb 3-trl 3-tbl 1-l-fennec 1-l-snake"
    names = [f"{colour}-{face}" for colour in COLOURS for face in faces.split()]
    assert sorted(map(str, game.deck)) == sorted(names)
    assert len(names) == 44


def test_an_animal_shows_three_flowers_and_any_other_card_its_own(game):
    for card in game.deck:
        assert card.back == f"{card.colour}-{3 if card.animal else card.flowers}"
        assert len(card.thorns) == card.flowers


def test_a_card_is_named_by_its_edges_in_clockwise_order():
    assert OuchCard.of("blue", 2, 2, ["left", "top"]).name == "blue-2-tl"
    with pytest.raises(tr.SetupError, match="list of edges"):
        OuchCard.of("blue", 2, 2, "tl")


def test_the_top_six_cards_go_to_the_slots_and_seat_0_starts(game):
    state = stacked(game, SIX)
    assert [str(slot) for slot in state.slots] == SIX
    assert (len(state.draw_pile), len(state.box), game.to_move(state)) == (38, 0, 0)


def test_a_turn_is_any_slot_and_any_edge(game):
    flips = [f"flip {slot} {edge}" for slot in range(1, 7) for edge in EDGES]
    assert list(map(str, game.legal_actions(game.start(1)))) == flips


def test_table_size_sets_the_number_of_slots():
    game = tr.load("ouch", players=2, options={"table_size": 9})
    assert str(game.legal_actions(game.start(1))[-1]) == "flip 9 left"


def test_a_safe_edge_wins_the_card_and_the_turn_passes():
    story = Story("+blue-2-tb")
    assert (story.collections, story.box, story.to_move) == ([{"blue-2-tb"}, set()], [], 1)


def test_a_thorny_edge_sends_the_card_to_the_box():
    story = Story("-blue-2-tb")
    assert (story.collections, story.box, story.to_move) == ([set(), set()], ["blue-2-tb"], 1)


def test_the_turn_goes_round_the_table():
    assert Story("+blue-1-t", "-blue-1-r", players=3).to_move == 2
    assert Story("+blue-1-t", "-blue-1-r", "+blue-1-b", players=3).to_move == 0


def test_the_empty_slot_gets_the_top_of_the_draw_pile(game):
    state = game.apply(stacked(game, [*SIX, "white-1-t"]), "flip 3 top")
    assert [str(slot) for slot in state.slots] == [*SIX[:2], "white-1-t", *SIX[3:]]


@pytest.mark.parametrize(
    ("turns", "thorny"),
    [
        (0, {"top", "right"}),
        (1, {"right", "bottom"}),
        (2, {"bottom", "left"}),
        (3, {"left", "top"}),
    ],
)
def test_the_die_turns_the_card_clockwise(game, turns, thorny):
    state = stacked(game, ["blue-2-tr"], turns=[turns])
    assert {edge for edge in EDGES if game.apply(state, f"flip 1 {edge}").box} == thorny
    assert set(game.step(state, "flip 1 top").events(None)[0].thorns) == thorny


def test_each_flip_has_a_roll_of_its_own(game):
    state = stacked(game, ["blue-1-t", "white-1-t"], turns=[1, 2])
    assert len(game.apply(game.apply(state, "flip 1 right"), "flip 2 bottom").box) == 2


def test_without_turn_cards_nothing_is_rolled():
    game = tr.load("ouch", players=2, options={"turn_cards": False})
    state = stacked(game, ["blue-2-tr"])
    assert {edge for edge in EDGES if game.apply(state, f"flip 1 {edge}").box} == {"top", "right"}
    assert game.apply(state, "flip 1 top").chance == state.chance


def test_no_edge_is_safer_than_another_for_any_back(game):
    flips, pricks = Counter(), Counter()
    for seed in range(700):
        state = game.start(seed)
        for slot, cards in enumerate(state.slots, 1):
            edge = EDGES[(seed + slot) % 4]
            flips[cards.top.back, edge] += 1
            pricks[cards.top.back, edge] += len(game.apply(state, f"flip {slot} {edge}").box)
    assert len(flips) == 48
    risk = {"1": 1 / 4, "2": 1 / 2, "3": 11 / 20}
    chi_squared = 0
    for (back, edge), count in flips.items():
        p = risk[back[-1]]
        chi_squared += (pricks[back, edge] - count * p) ** 2 / (count * p * (1 - p))
    assert chi_squared < 84  # 48 degrees of freedom, p = 0.001


def test_a_fennec_gives_an_extra_turn_with_stop_beside_the_flips():
    story = Story("+blue-1-l-fennec")
    assert (story.to_move, story.legal) == (0, [*FLIPS, "stop"])
    assert story.kinds == ["flipped", "collected", "laid-out", "extra-turn"]


def test_stopping_keeps_the_fennec_for_good():
    story = Story("+blue-1-l-fennec", "stop", "-blue-1-t", "-blue-1-r")
    assert story.collections == [{"blue-1-l-fennec"}, set()]


def test_stop_is_refused_on_an_ordinary_turn():
    story = Story("+blue-1-l-fennec", "stop")
    assert (story.to_move, story.refusal("stop")) == (1, "no-extra-turn")


def test_a_safe_extra_turn_keeps_both_cards():
    story = Story("+blue-1-l-fennec", "+white-1-t")
    assert (story.collections[0], story.to_move) == ({"blue-1-l-fennec", "white-1-t"}, 1)


def test_a_prick_on_the_extra_turn_costs_the_fennec_too():
    story = Story("+blue-1-l-fennec", "-white-1-t")
    assert story.box == ["white-1-t", "blue-1-l-fennec"]
    assert (story.collections[0], story.to_move) == (set(), 1)


def test_fennecs_chain_and_only_the_last_is_at_stake():
    story = Story("+blue-1-l-fennec", "+white-1-l-fennec", "-purple-1-t")
    assert story.collections[0] == {"blue-1-l-fennec"}


def test_a_free_extra_turn_risks_nothing_and_still_offers_stop():
    assert "stop" in Story("+blue-1-l-fennec", fennec_at_stake=False).legal
    story = Story("+blue-1-l-fennec", "-white-1-t", fennec_at_stake=False)
    assert (story.collections[0], story.to_move) == ({"blue-1-l-fennec"}, 1)


def test_an_animal_that_pricks_does_not_act():
    assert Story("-blue-1-l-fennec").to_move == 1
    assert Story("-blue-1-l-snake", "-blue-1-t").collections == [set(), set()]


def test_a_snake_takes_the_card_that_pricks_the_next_seat():
    story = Story("+blue-1-l-snake", "-white-3-trb")
    assert (story.collections, story.box) == ([{"blue-1-l-snake", "white-3-trb"}, set()], [])
    assert story.events[1].to == 0


def test_a_snake_takes_nothing_from_a_safe_flip():
    assert Story("+blue-1-l-snake", "+white-1-t").collections[1] == {"white-1-t"}


@pytest.mark.parametrize("players", [2, 3])
@pytest.mark.parametrize("turn", [["+white-1-t"], ["-white-1-t"], ["+red-1-l-fennec", "stop"]])
def test_a_snake_lapses_after_the_next_seat(players, turn):
    story = Story("+blue-1-l-snake", *turn, "-purple-1-t", "-purple-1-r", players=players)
    assert story.box[-2:] == ["purple-1-t", "purple-1-r"]


@pytest.mark.parametrize("players", [2, 3])
def test_a_second_snake_takes_over_from_the_first(players):
    story = Story("+blue-1-l-snake", "+white-1-l-snake", "-purple-1-t", players=players)
    assert story.collections[:2] == [{"blue-1-l-snake"}, {"white-1-l-snake", "purple-1-t"}]


def test_a_snake_lasts_through_fennec_turns_and_takes_only_the_flipped_card():
    story = Story("+blue-1-l-snake", "+red-1-l-fennec", "+white-1-l-fennec", "-purple-2-tb")
    assert story.collections == [{"blue-1-l-snake", "purple-2-tb"}, {"red-1-l-fennec"}]
    assert story.box == ["white-1-l-fennec"]


def test_a_snake_found_on_an_extra_turn_acts():
    story = Story("+blue-1-l-fennec", "+blue-1-l-snake", "-white-1-t")
    assert "white-1-t" in story.collections[0]


@pytest.mark.parametrize("animal", ["fennec", "snake"])
def test_an_animal_that_a_snake_brings_does_not_act(animal):
    story = Story("+blue-1-l-snake", f"-white-1-l-{animal}")
    assert f"white-1-l-{animal}" in story.collections[0]
    assert (story.to_move, story.legal, story.state.snake_owner) == (0, FLIPS, None)


def test_a_red_prick_makes_the_seat_choose_a_card_for_the_box():
    moves = ["+blue-1-t", "-white-1-t", "+blue-2-tb", "-white-1-r", "-red-1-t"]
    story = Story(*moves)
    assert story.game.view(story.state, 1).decision == OuchRules.poison.ask(0)
    assert story.legal == ["discard blue-1-t", "discard blue-2-tb"]
    story = Story(*moves, "discard blue-2-tb")
    assert (story.collections[0], story.to_move) == ({"blue-1-t"}, 1)
    assert story.box[-2:] == ["red-1-t", "blue-2-tb"]


def test_a_poisoned_seat_is_asked_even_with_one_card_and_before_the_refill():
    story = Story("+blue-1-t", "-white-1-t", "-red-1-t")
    assert (story.legal, len(story.state.slots[0])) == (["discard blue-1-t"], 0)
    assert story.refusal("discard red-1-t") == "not-in-collection"
    assert story.refusal("flip 1 top") == "decision-pending"


def test_a_red_prick_with_an_empty_collection_costs_nothing_more():
    story = Story("-red-1-t")
    assert (story.box, story.to_move) == (["red-1-t"], 1)


def test_a_safe_red_card_is_not_poisonous():
    story = Story("+blue-1-t", "+white-1-t", "+red-1-t")
    assert (story.to_move, story.refusal("discard white-1-t")) == (1, "not-poisoned")


def test_snake_with_red_takes_the_red_card_and_the_discard_goes_to_the_box():
    story = Story("-blue-1-t", "+white-1-t", "+blue-1-l-snake", "-red-2-tb", "discard white-1-t")
    assert story.collections == [{"blue-1-l-snake", "red-2-tb"}, set()]
    assert story.box == ["blue-1-t", "white-1-t"]


def test_fennec_with_red_loses_the_fennec_before_the_poison_chooses():
    assert Story("+blue-1-t", "-white-1-t", "+blue-1-l-fennec", "-red-1-t").legal == [
        "discard blue-1-t"
    ]
    assert Story("+blue-1-l-fennec", "-red-1-t").to_move == 1


def test_snake_fennec_and_red_can_all_happen_on_one_flip_in_that_order():
    moves = ["-blue-1-t", "+white-1-t", "+blue-1-l-snake", "+blue-1-l-fennec", "-red-1-t"]
    assert Story(*moves).kinds == ["flipped", "pricked", "lost-fennec"]
    story = Story(*moves, "discard white-1-t")
    assert story.collections == [{"blue-1-l-snake", "red-1-t"}, set()]
    assert story.box == ["blue-1-t", "blue-1-l-fennec", "white-1-t"]


def _seat_0_wins(cards):
    """Moves in which seat 0 wins so many plain cards, and seat 1 none."""
    faces = ["1-t", "1-r", "1-b", "2-tb", "2-tr", "2-bl", "3-trb", "3-trl"][:cards]
    return [move for face in faces for move in (f"+blue-{face}", f"-white-{face}")]


def test_the_eighth_card_ends_the_game_after_the_refill():
    assert Story(*_seat_0_wins(7)).to_move == 0
    story = Story(*_seat_0_wins(7), "+purple-1-t")
    assert (story.to_move, story.legal, len(story.state.slots[0])) == (None, [], 1)
    assert story.kinds[-4:] == ["laid-out", "scored", "scored", "game-over"]


def test_a_fennec_as_eighth_card_gives_no_extra_turn():
    story = Story(*_seat_0_wins(7), "+purple-1-l-fennec")
    assert story.to_move is None
    assert "extra-turn" not in story.kinds


def test_a_snake_that_brings_an_eighth_card_ends_the_game():
    story = Story(*_seat_0_wins(6), "+purple-1-l-snake", "-purple-1-t")
    assert (len(story.collections[0]), story.to_move) == (8, None)


def test_poison_is_resolved_before_a_snakes_card_ends_the_game():
    moves = ["-blue-1-t", "+white-1-t", "+blue-1-l-snake", "-red-1-t"]
    assert Story(*moves, cards_to_end=2).legal == ["discard white-1-t"]
    assert Story(*moves, "discard white-1-t", cards_to_end=2).to_move is None


@pytest.mark.parametrize("last", ["+blue-1-t", "-blue-1-t", "+blue-1-l-fennec"])
def test_the_game_ends_as_soon_as_the_last_card_is_laid_out(last):
    deck = [
        row("blue", 1, 1, "t", count=2),
        row("blue", 3, 1, "l", "fennec"),
        row("white", 1, 1, "t"),
    ]
    assert Story("-white-1-t", "-blue-1-t", deck=deck).to_move == 0
    deck[0]["count"] = 1
    story = Story("-white-1-t", last, deck=deck)
    assert (story.to_move, len(story.state.draw_pile), len(story.state.slots[0])) == (None, 0, 1)
