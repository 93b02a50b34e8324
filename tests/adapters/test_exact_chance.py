"""Exact chance: the game of seeded play, with a node for each card that is read and each die."""

import copy
import math
import pickle
import random
from collections import Counter
from types import MappingProxyType, SimpleNamespace

import attrs
import pytest

import tabletop_rules as tr
from tabletop_rules.engine.game import referee_of
from tabletop_rules.records.draws import NotingChance
from tests.adapters.stacks import HARD_CASES, SHIPPED, eager, load
from tests.engine.crowds import crowd
from tests.engine.toys import race

pyspiel = pytest.importorskip("pyspiel")

from open_spiel.python import rl_environment  # noqa: E402

from tabletop_rules.adapters import open_spiel  # noqa: E402

A, B, C = map(tr.Card, "abc")


exact = open_spiel.game


def advance(state, steps, seed=0):
    rng, actions = random.Random(seed), state.get_game().game.actions
    for _ in range(steps):
        if state.is_chance_node():
            state.apply_action(rng.choices(*zip(*state.chance_outcomes(), strict=True))[0])
        elif not state.is_terminal():
            legal = [actions[each] for each in state.legal_actions()]
            state.apply_action(actions.index(eager(legal, rng)))
    return state


def results(state, probability=1.0):
    """Each state that chance can lead to, with its probability."""
    if not state.is_chance_node():
        yield state, probability
    for outcome, share in state.chance_outcomes():
        yield from results(state.child(outcome), probability * share)


def named(state):
    return {state.action_to_string(each): share for each, share in state.chance_outcomes()}


def assert_same_distribution(game, choose, summary, moves, games):
    """Walk the whole tree of one policy, and compare seeded games with it by a chi-squared test."""
    expected, ends = Counter(), [(exact(game, max_moves=moves).new_initial_state(), 1.0)]
    while ends:
        for state, probability in results(*ends.pop()):
            if state.is_terminal():
                expected[summary(state.view(None))] += probability * games
            else:
                move = choose(state.view(state.current_player()))
                ends.append((state.child(game.actions.index(move)), probability))
    seen = Counter()
    for seed in range(games):
        state = game.start(seed)
        for _ in range(moves):
            if not game.is_over(state):
                state = game.apply(state, choose(game.view(state, game.to_move(state))))
        seen[summary(game.view(state, None))] += 1
    assert sum(expected.values()) == pytest.approx(games)
    assert set(seen) == set(expected)
    assert len(expected) > 10
    assert min(expected.values()) > 5
    statistic = sum((seen[each] - mean) ** 2 / mean for each, mean in expected.items())
    freedom = len(expected) - 1
    assert statistic < freedom + 4 * math.sqrt(2 * freedom)


def small_ouch():
    rows = [("red", 1, "tr", None, 1), ("blue", 2, "t", None, 2), ("blue", 1, "lr", "fennec", 1)]
    deck = [
        {"colour": c, "shown": 2, "flowers": f, "thorns": t, "animal": a, "count": n}
        for c, f, t, a, n in rows
    ]
    return tr.load("ouch", players=2, options={"deck": deck, "table_size": 1})


@pytest.mark.slow
def test_a_small_ouch_ends_as_it_does_in_seeded_play():
    def summary(view):
        return view.table.collections, view.table.box, view.winners

    assert_same_distribution(small_ouch(), lambda view: view.legal_actions[0], summary, 99, 20_000)


@pytest.mark.slow
def test_a_deal_and_a_roll_of_dice_fall_as_they_do_in_seeded_play():
    def summary(view):
        return view.table.hands[0], view.decision and view.decision.kind, view.table.dice[:1]

    game = tr.load("llama-dice", players=2, options={"hand_size": 1, "end_score": 1})
    assert_same_distribution(game, lambda view: tr.Action("roll"), summary, 1, 20_000)


def following(state, draws, rng):
    """Give each chance node what the seeded game drew there."""
    while state.is_chance_node():
        slot, outcomes = state._node.slot, state._node.outcomes
        stream = [draw.result for draw in draws if draw.stream == slot.urn.stream]
        if stream:
            thing = stream[slot.urn.number][slot.urn.die + slot.position]
            state.apply_action(next(at for at, each in outcomes.items() if each.thing == thing))
        else:
            state.apply_action(rng.choice(list(outcomes)))


def sweep():
    for stack in [*SHIPPED, *HARD_CASES, "crowd"]:
        is_quick = stack in ("llama", "crowd")
        yield pytest.param(stack, marks=() if is_quick else pytest.mark.slow)


def any_game(stack):
    return crowd() if stack == "crowd" else load(stack)


@pytest.mark.parametrize("stack", list(sweep()))
def test_given_the_draws_of_a_seeded_game_it_is_that_game(stack):
    game, draws, rng = any_game(stack), [], random.Random(0)
    seeded = referee_of(game).start(NotingChance(tr.Chance(1), draws))
    state = exact(game, max_moves=60).new_initial_state()
    following(state, draws, rng)
    while not state.is_terminal():
        seat = state.current_player()
        move = eager(state.view(seat).legal_actions, rng)
        if str(move) != "pass" or seat in game.movers(seeded):
            seeded = game.apply(seeded, move, seat=seat)
        state.apply_action(game.actions.index(move))
        following(state, draws, rng)
        for seat in (0, 1, 2, None):
            assert state.view(seat).table == game.view(seeded, seat).table
    assert tuple(state.returns()) == game.payoffs(seeded)


@pytest.mark.parametrize("stack", list(sweep()))
def test_open_spiels_own_suite_passes(stack):
    game = exact(any_game(stack), max_moves=12)
    pyspiel.random_sim_test(game, num_sims=1, serialize=True, verbose=False)


@pytest.mark.parametrize("stack", SHIPPED)
def test_chance_is_exact_however_a_game_is_loaded(stack):
    game = load(stack)
    odds = named(open_spiel.game(game, chance="exact").new_initial_state())
    assert {outcome.split()[0] for outcome in odds} in ({"draw"}, {"roll"})
    adapted = open_spiel.game(game)
    given = {key: value for key, value in adapted.get_parameters().items() if key != "chance"}
    for each in (
        adapted,
        open_spiel.TabletopGame(game, 100),
        pyspiel.load_game("tabletop", given),
        pyspiel.load_game(str(adapted)),
        pickle.loads(pickle.dumps(adapted)),
        rl_environment.Environment(str(adapted)).game,
    ):
        assert named(each.new_initial_state()) == odds


def test_equal_cards_are_one_outcome_whose_id_is_their_place_in_the_deck():
    game = load("llama")
    state = exact(game).new_initial_state()
    assert state.chance_outcomes() == [(at, 8 / 56) for at in range(7)]
    state.apply_action(6)
    assert named(state) == {f"draw {c}": (7 if c.is_llama else 8) / 55 for c in game.deck.kinds}


def test_a_card_has_a_node_when_it_is_drawn_and_no_sooner():
    state = advance(exact(load("llama")).new_initial_state(), 3 * 6 + 1)
    assert state.current_player() == 0
    assert state.child(state.string_to_action("quit")).current_player() == 1
    drawing = state.child(state.string_to_action("draw"))
    assert drawing.is_chance_node()
    assert drawing.information_state_string(1) == state.information_state_string(1)
    assert advance(drawing, 1).current_player() == 1


def test_dice_are_rolled_one_at_a_time_with_equal_faces_merged():
    state = advance(exact(load("llama-dice")).new_initial_state(), 3 * 6)
    state.apply_action(state.string_to_action("roll"))
    for numbers in ("2345", "1346", "1256"):
        assert named(state) == {f"roll {n}": 1 / 6 for n in numbers} | {"roll llama": 2 / 6}
        state.apply_action(0)
    assert state.view(0).table.dice == ("2", "1", "1")


def test_a_game_without_chance_starts_with_a_move():
    state = exact(race()).new_initial_state()
    assert (state.current_player(), state.is_initial_state()) == (0, True)


def test_chance_picks_whom_to_ask_where_several_could_be():
    state = advance(exact(crowd()).new_initial_state(), 9)
    assert named(state) == {"ask seat 1": 0.5, "ask seat 2": 0.5}
    state.apply_action(2)
    for seat, move in [(2, "pass"), (1, "pass"), (0, "offer")]:
        assert state.current_player() == seat
        state.apply_action(state.string_to_action(move))
    assert [state.child(each).current_player() for each in state.legal_actions()] == [1, 2]


@attrs.frozen
class Shelf(tr.State):
    stock: tr.Pile = tr.count_only(tr.Pile())
    burnt: tr.Pile = tr.count_only(tr.Pile())
    noted: str = tr.public("")


@attrs.frozen
class Note(tr.Task):
    cards: tr.Pile

    def run(self, rules, state):
        return state.evolve(noted=str(self.cards.top))


def shelf(look, table=Shelf, **listed):
    """A game of one move, which notes what a function makes of a shuffled a a b c."""

    class Shelved(tr.Rules[Shelf]):
        name, player_counts = "shelf", (1,)

        def deck(self):
            return tr.Deck([A, A, B, C])

        def streams(self):
            return listed

        def empty_table(self):
            return table()

        def set_up(self, state):
            stock, chance = state.chance.shuffle(self.deck())
            return state.evolve(stock=stock, chance=chance)

        def legal_actions(self, state):
            return [tr.Action("look")]

        @tr.action("look")
        def look(self, state):
            found = look(self, state)
            return found if isinstance(found, Shelf) else state.evolve(noted=str(found))

        @tr.action("peek")
        def peek(self, state):
            return state

        def explain(self, state, action):
            return tr.Refusal("no-peeking", "you may not" * bool(state.stock.top))

        def scores(self, state):
            return (0,)

    return tr.load(Shelved, players=1)


def burning(rules, state):
    burnt, stock = state.stock.take(2)
    top, burnt = burnt.take(1)
    return state.evolve(stock=stock.add(top), burnt=burnt)


def guarded(rules, state):
    try:
        return state.stock.top
    except Exception:
        return "swallowed"


def extended(rules, state):
    cards = []
    cards += state.stock.cards[:1]
    return cards[0]


def reshuffled(cards):
    return lambda rules, state: state.chance.shuffle(cards(state.stock))[0].top


ANY = {"a": 1 / 2, "b": 1 / 4, "c": 1 / 4}
ONE_IN_FOUR = {"True": 1 / 4, "False": 3 / 4}
IDIOMS = {
    "count": (lambda r, s: len(s.stock.cards[1:] + s.burnt.cards), {"3": 1}, 0),
    "burn": (burning, {"": 1}, 0),
    "move one": (lambda r, s: r.move_cards(s, 1, "stock", "burnt"), {"": 1}, 0),
    "move two": (lambda r, s: r.move_cards(s, 2, "stock", "burnt"), {"": 1}, 0),
    "show one": (lambda r, s: r.move_cards(s, 1, "stock", "stock", seen_by=[0]), {"": 1}, 1),
    "watch": (
        lambda r, s: s.evolve(stock=s.chance.shuffle(s.stock, seen_by=[0])[0]),
        {"": 1},
        0,
    ),
    "join": (lambda r, s: r.shuffle_cards(burning(r, s), "stock", "burnt").stock.top, ANY, 1),
    "gather": (lambda r, s: r.shuffle_cards(s, "burnt", r.deck()).burnt.top, ANY, 1),
    "gather one": (lambda r, s: r.shuffle_cards(s, "burnt", tr.Deck([B])), {"": 1}, 3),
    "show": (lambda r, s: r.show_cards(s, "stock", only=1), {"": 1}, 1),
    "swap": (lambda r, s: r.rotate_cards(s, "stock", "burnt"), {"": 1}, 0),
    "top": (lambda r, s: s.stock.top, ANY, 1),
    "bottom": (lambda r, s: next(reversed(s.stock.cards)), ANY, 1),
    "identity": (lambda r, s: s.stock[2] is B, ONE_IN_FOUR, 1),
    "equality": (lambda r, s: s.stock.take(1)[0] == tr.Pile([B]), ONE_IN_FOUR, 1),
    "key": (lambda r, s: s.stock.cards[:1] in {(B,)}, ONE_IN_FOUR, 1),
    "search": (lambda r, s: s.stock.cards.index(C), dict.fromkeys("0123", 1 / 4), 3),
    "twice": (lambda r, s: s.stock.top is burning(r, s).stock.top, {"True": 1}, 1),
    "repeat": (lambda r, s: (s.stock.cards[:1] * 2)[1], ANY, 1),
    "stack": (lambda r, s: ((C,) + s.stock.cards)[1], ANY, 1),
    "extend": (extended, ANY, 1),
    "handler": (guarded, ANY, 1),
    "task": (lambda r, s: s.schedule(Note(s.stock)), ANY, 1),
    "reshuffle": (reshuffled(lambda stock: stock), ANY, 1),
    "reshuffle rest": (reshuffled(lambda stock: stock.remove(stock.top)), ANY, 2),
    "reshuffle part": (reshuffled(lambda stock: stock.take(2)[0]), ANY, 3),
    "other cards": (reshuffled(lambda stock: map(tr.Card, "xxyx")), {"x": 3 / 4, "y": 1 / 4}, 1),
    "one face": (lambda r, s: s.chance.roll([tr.Die("x x")])[0][0], {"x": 1}, 0),
    "one chance": (
        lambda r, s: s.chance.roll([tr.Die("x y")])[0] == s.chance.roll([tr.Die("x y")])[0],
        {"True": 1},
        1,
    ),
}


@pytest.mark.parametrize("idiom", IDIOMS)
def test_however_a_rule_reads_cards_the_odds_are_true_and_the_nodes_few(idiom):
    look, odds, most_nodes = IDIOMS[idiom]
    found, ends = Counter(), list(results(exact(shelf(look)).new_initial_state().child(0)))
    for state, probability in ends:
        found[state.view(0).table.noted] += probability
    assert dict(found) == pytest.approx(odds)
    assert max(len(state.history()) for state, _ in ends) == 1 + most_nodes


@attrs.frozen
class Dealing(tr.State):
    hands: tr.PerSeat[tr.Hand] = tr.owner_only()
    stock: tr.Pile = tr.count_only()
    heap: tr.Pile = tr.top_only()


class Heaping(tr.Rules[Dealing]):
    name, player_counts = "heaping", (1,)

    def deck(self):
        return tr.Deck([A, A, B, C])

    def set_up(self, state):
        return self.deal_cards(self.shuffle_cards(state, "stock", self.deck()), 2, "stock", "hands")

    def legal_actions(self, state):
        return [tr.Action("discard")]

    @tr.action("discard")
    def discard(self, state):
        if state.hands[0]:
            return self.move_cards(state, state.hands[0], ("hands", 0), "heap")
        return self.deal_cards(self.shuffle_cards(state, "heap"), 1, "heap", "hands")

    def scores(self, state):
        return (0,)


def test_the_card_calls_give_true_odds_with_a_top_only_pile():
    ends = [*results(exact(tr.load(Heaping, players=1)).new_initial_state())]
    for read in (lambda table: table.heap.top, lambda table: table.hands[0]):
        ends, found = [end for state, p in ends for end in results(state.child(0), p)], Counter()
        for state, probability in ends:
            found[str(read(state.view(0).table))] += probability
        assert dict(found) == pytest.approx(ANY)


OUT_OF_REACH = r'shelf cannot have exact chance: it keeps shuffled .* pass chance="seed"'


def test_cards_that_are_kept_where_they_cannot_be_filled_in_are_refused():
    def look(rules, state):
        if state.noted:
            return kept.pile.top
        kept.pile = state.stock
        return "kept"

    kept = SimpleNamespace()
    drawing = exact(shelf(look)).new_initial_state().child(0).child(0)
    with pytest.raises(tr.PluginError, match=OUT_OF_REACH):
        drawing.apply_action(0)


@pytest.mark.parametrize(
    "show",
    [str, lambda state: state.observation_string(0), lambda state: state.observation_tensor(0)],
)
@pytest.mark.filterwarnings("ignore:.*tensors can only hash")
def test_such_cards_are_refused_when_they_are_shown_too_and_play_with_a_seed(show):
    @attrs.frozen
    class Boxed(Shelf):
        box: object = tr.public(None)

    def look(rules, state):
        return state.evolve(box=MappingProxyType({"cards": state.stock}))

    game = shelf(look, Boxed)
    with pytest.raises(tr.PluginError, match=OUT_OF_REACH):
        show(exact(game).new_initial_state().child(0))
    assert show(advance(open_spiel.game(game, chance="seed").new_initial_state(), 9))


def test_an_illegal_move_is_refused_at_once_even_if_its_reason_reads_a_card():
    state = exact(shelf(burning)).new_initial_state()
    with pytest.raises(tr.IllegalAction, match="you may not"):
        state.apply_action(1)
    assert state.history() == []


@pytest.mark.parametrize(
    ("outcome", "message"), [(7, "chance cannot give 7 here, only 0, 1"), (256, "a chance outcome")]
)
def test_an_outcome_that_cannot_come_is_refused(outcome, message):
    state = exact(load("llama")).new_initial_state()
    for call in (state.apply_action, state.child):
        with pytest.raises(tr.IllegalAction, match=message):
            call(outcome)
    assert state.history() == []


def test_a_die_with_more_faces_than_there_are_ids_must_be_listed():
    dice = [tr.Die(range(300))]
    unlisted, listed = [
        exact(shelf(lambda rules, state: state.chance.roll(dice)[0], rolls=each))
        for each in (None, dice)
    ]
    message = r"shelf draws one of 300 things .* 'rolls'.* rule streams, or pass chance=.seed."
    with pytest.raises(tr.SetupError, match=message):
        unlisted.new_initial_state().child(0)
    assert listed.max_chance_outcomes() == 300
    assert listed.new_initial_state().child(0).legal_actions() == list(range(300))


def reloaded(state):
    text = pyspiel.serialize_game_and_state(state.get_game(), state)
    return pyspiel.deserialize_game_and_state(text)[1]


def everything(state):
    strings = [state.information_state_string(seat) for seat in range(state.num_players())]
    return str(state), state.legal_actions(), state.chance_outcomes(), state.returns(), strings


COPIES = [pyspiel.State.clone, copy.deepcopy, lambda s: pickle.loads(pickle.dumps(s)), reloaded]


@pytest.mark.parametrize("copied", COPIES)
@pytest.mark.parametrize("steps", [0, 3, 9, 10])
def test_a_copy_at_any_node_plays_on_the_same_and_apart(copied, steps):
    state = advance(exact(load("ouch"), rewards="scores", max_moves=4).new_initial_state(), steps)
    twin, before = copied(state), everything(state)
    assert (twin.get_game(), twin.is_initial_state()) == (state.get_game(), steps == 0)
    rest = everything(advance(twin, 30))
    assert everything(state) == before
    assert everything(advance(state, 30)) == rest


@pytest.mark.slow
def test_a_long_game_remembers_only_the_shuffle_in_use_and_can_be_pickled():
    game = tr.load("llama", players=2, options={"hand_size": 1, "end_score": 10**6})
    state = advance(exact(game).new_initial_state(), 1500)
    assert len(state._node.drawn) <= 2
    assert everything(pickle.loads(pickle.dumps(state))) == everything(state)
