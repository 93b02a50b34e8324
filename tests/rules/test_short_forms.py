"""The short forms: rules with no mark, first values, annotations, decisions as methods, say."""

import pickle
from typing import Literal

import attrs
import cloudpickle
import jsonschema
import pytest

import tabletop_rules as tr
from tabletop_rules.adapters.tensors import Encoder
from tabletop_rules.testing import scripted
from tests.rules.short_game import Coin, Market, Mood, Table

GAME = tr.load(Market, players=2)
DEAL = "c1 c3 | c2 c2"


def taxed(*variants):
    return scripted(tr.load(Market, players=2, variants=variants), "tax 2", shuffles=[DEAL])


def legal(match):
    return [str(action) for action in match.game.legal_actions(match.state)]


def variant(**body):
    return tr.variant("house")(type("House", (Market,), body))


def test_fields_start_with_their_first_values_and_the_deal_follows_a_partial_script():
    state = scripted(GAME, shuffles=[DEAL]).state
    assert (state.points, len(state.spent)) == ((1, 1), 0)
    assert [*map(str, state.hands), str(state.stock)] == ["c1 c3", "c2 c2", "c1 c1 c2 c3 c3"]


def test_a_partial_script_refuses_a_card_that_is_not_shuffled():
    with pytest.raises(tr.SetupError, match="has too many: 1 x 'c9'"):
        scripted(GAME, shuffles=["c9"])


def test_annotations_give_the_ids():
    greetings = ["greet 0 glad", "greet 0 sad", "greet 1 glad", "greet 1 sad"]
    ids = ["tax 1", "tax 2", *greetings, "pay c1", "pay c2", "pay c3", "keep"]
    assert list(map(str, GAME.actions)) == ids


def test_choices_override_the_annotations():
    house = variant(hop=tr.action("hop", choices=range(1, 3))(_hop))
    actions = tr.load(Market, players=2, variants=[house]).actions
    assert [each.args for each in actions if each.verb == "hop"] == [(1,), (2,)]


def test_many_or_endless_arguments_are_unlisted():
    def bid(self, state, amount: int):
        return state

    def swap(self, state, one: Coin, other: Coin):
        return state

    def dump(self, state, *coins: Coin):
        return state

    house = variant(
        bid=tr.action("bid")(bid),
        swap=tr.action("swap", any_order=True)(swap),
        dump=tr.action("dump")(dump),
    )
    parse = tr.load(Market, players=2, variants=[house]).parse_action
    assert parse("bid 1234567").args == (1234567,)
    assert (str(parse("swap c3 c1")), len(parse("dump c1 c1 c2").args)) == ("swap c1 c3", 3)


def test_a_decision_has_its_kind_facts_and_question():
    view = GAME.view(taxed().state, 0)
    assert view.decision == Market.pay_up.ask(0, most=2)
    assert view.to_json()["decision"] == {
        "kind": "pay-up",
        "seat": 0,
        "most": 2,
        "text": "Seat 0: pay up to 2 coins, or keep?",
    }
    jsonschema.validate(view.to_json(), GAME.json_schema())
    assert any("most" in label for label in Encoder(GAME).labels)


def test_its_actions_and_refusals_get_the_facts_that_they_name():
    match = taxed()
    assert legal(match) == ["pay c1", "keep"]
    assert str(GAME.explain(match.state, "pay c3")) == "pay up to 2"
    assert match.play("pay c1").play("pay c2").state.points == (3, 5)


@pytest.mark.parametrize("module", [pickle, cloudpickle])
def test_a_waiting_decision_pickles(module):
    state = taxed().state
    assert module.loads(module.dumps(state)) == state


def test_cancel_takes_one_question_or_all():
    state = GAME.start(0).schedule(Market.pay_up.ask(0, most=1), Market.pay_up.ask(1, most=1))
    assert [each.seat for each in state.cancel(Market.pay_up.ask(0, most=1)).agenda] == [1]
    assert state.cancel(Market.pay_up).agenda == ()


def test_a_variant_refines_the_offer_an_action_and_the_refusals_and_adds_an_answer():
    @tr.variant("house")
    class House(Market):
        def pay_up(self, state, seat, *, most):
            return [*super().pay_up(state, seat, most=most + 1), tr.Action("beg")]

        def pay(self, state, seat, coin, *, most):
            return super().pay(state, seat, coin, most=10)

        def why_not_pay(self, state, seat, action, *, most):
            return tr.Refusal("no", "no")

        @Market.pay_up.action("beg")
        def beg(self, state, seat):
            return state.with_entry("points", seat, 0)

        def tax(self, state, most):
            return state.schedule(self.pay_up.ask(1, most=most), House.pay_up.ask(0, most=most))

    match = taxed(House).play("beg")
    assert legal(match) == ["pay c1", "pay c3", "keep", "beg"]
    assert match.game.explain(match.state, "pay c2").code == "no"
    assert match.play("pay c3").state.points == (31, 0)


def test_a_variant_has_a_decision_of_its_own_which_its_subclass_refines():
    @tr.variant("house")
    class House(Market):
        @tr.decision("Seat {seat}: sure?")
        def confirm(self, state, seat):
            return [tr.Action("yes")]

        @confirm.action("yes")
        def yes(self, state, seat):
            return state.with_entry("points", seat, 7)

        def tax(self, state, most):
            return state.schedule(House.confirm.ask(1))

    @tr.variant("villa")
    class Villa(House):
        def yes(self, state, seat):
            return super().yes(state, seat).with_entry("points", 0, 8)

    assert taxed(House).play("yes").state.points == (1, 7)
    assert taxed(Villa).play("yes").state.points == (8, 7)
    game = cloudpickle.loads(cloudpickle.dumps(taxed(Villa).game))
    assert game.apply(game.apply(game.start(0), "tax 2"), "yes").points == (8, 7)


def test_a_method_with_no_mark_is_open_and_can_be_called_through_its_class():
    doubled = tr.refine(Market.worth)(lambda rules, previous, coin: 2 * previous(coin))
    more = variant(worth=lambda self, coin: Market.worth(self, coin) + 1)
    match = taxed(more, tr.Variant("twice", game="market", changes=[doubled]))
    assert match.play("pay c1").play("keep").state.points == (1 + 2 * 4, 1)
    assert Market.scores(GAME.rules, match.state) == (1, 1)


def test_a_variant_overrides_others():
    game = tr.load(Market, players=3, variants=[variant(others=lambda self, state, seat: (2,))])
    assert list(map(str, game.legal_actions(game.start(0)))) == ["tax 2", "greet 2 glad"]


def test_labels_name_the_seats():
    names, greet = ["Ana", "Bo"], tr.Action("greet", 1, Mood.GLAD)
    assert GAME.narrate(greet, names=names) == "Greet Bo: be glad"
    assert GAME.narrate(greet) == "Greet Seat 1: be glad"

    def give(self, state, to: tr.Seat, count: Literal[1]):
        return state

    game = tr.load(Market, players=2, variants=[variant(give=tr.action("give")(give))])
    assert game.narrate(tr.Action("give", 1, 1), names=names) == "Give Bo 1"


def test_say_gives_an_event_with_names_and_json():
    event = GAME.step(GAME.start(0), "greet 1 glad").events(None)[0]
    assert GAME.narrate(event, names=["Ana", "Bo"]) == "Ana greets Bo."
    assert (event.to_json()["kind"], event.to_json()["facts"]) == ("said", {"seat": 0, "other": 1})
    jsonschema.validate(event.to_json(), GAME.json_schema())
    assert hash(event) == hash(pickle.loads(pickle.dumps(event)))


def test_with_entry_reaches_into_a_piece_however_deep():
    @attrs.frozen
    class Board(tr.Piece):
        rows: tr.PerSeat[tuple[int, int]] = tr.public(each=(0, 0))
        bags: tr.PerSeat[tr.Hand] = tr.owner_only()

    house = tr.Variant("house", game="market", piece=Board)
    state = tr.load(Market, players=2, variants=[house]).start(0)
    assert state.with_entry(Board, "rows", 1, 0, 5).piece(Board).rows == ((0, 0), (5, 0))
    for bad, words in [(("point", 0, 1), "did you mean 'points'"), (("points", 2, 1), "no entry")]:
        with pytest.raises(tr.PluginError, match=words):
            state.with_entry(*bad)


def _offers_a_stray_verb():
    asked = tr.decision("Well?")(lambda self, state, seat: [tr.Action("go"), tr.Action("stay")])
    return variant(well=asked, go=asked.action("go")(lambda self, state, seat: state))


def _takes_a_stray_fact():
    return variant(go=Market.pay_up.action("go")(lambda self, state, seat, *, least: state))


def _lacks_its_seat(self, state, coin: Coin):
    return state


def _opens_a_window(self, state):
    return state.schedule(tr.Window(Market.pay_up.ask(0, most=1)))


def _hop(self, state, far: float):
    return state


def _says_too_much(self, state):
    return state.say("Seat {seat} has {n}.", seat=0)


@pytest.mark.parametrize(
    ("write", "words"),
    [
        (_offers_a_stray_verb, "offers 'stay', but has no action for it"),
        (_takes_a_stray_fact, "takes least, which is no fact of the decision pay_up"),
        (lambda: variant(well=tr.decision("Well?")(lambda s, state, seat: [])), "has no action"),
        (lambda: variant(well=tr.decision("{mots}?")(lambda s, state, seat: [])), "'mots'"),
        (lambda: variant(hop=tr.action("hop")(_hop)), "takes far, which could be anything"),
        (lambda: variant(hop=tr.action("hop", label="{fra}")(_hop)), "unknown argument 'fra'"),
        (lambda: variant(set_up=_says_too_much), "it has no fact n"),
        (lambda: variant(go=Market.pay_up.action("go")(_lacks_its_seat)), "seat before coin"),
        (lambda: variant(set_up=_opens_a_window), "list tr.Window in `decisions`"),
    ],
)
def test_a_slip_is_refused_at_load(write, words):
    with pytest.raises(tr.PluginError, match=words):
        tr.load(Market, players=2, variants=[write()])


TAX = tr.Action("tax", 2)


@pytest.mark.parametrize(
    "offer",
    [
        lambda self, state, seat: [tr.Action("go")] * (TAX in self.legal_actions(state)),
        lambda self, state, seat: [tr.Action("go") for a in self.legal_actions(state) if a != TAX],
        lambda self, state, seat: [tr.Action("go") for a in self.legal_actions(state) if a is TAX],
    ],
)
def test_a_decision_may_look_for_a_move_of_the_turn_that_it_does_not_offer(offer):
    asked = tr.decision("Well?")(offer)
    house = variant(
        well=asked,
        go=asked.action("go")(lambda self, state, seat: state),
        tax=lambda self, state, most: state.schedule(asked.ask(0)),
    )
    assert legal(taxed(house)) == ["go"]


def test_a_field_with_no_first_value_is_refused_at_load():
    @attrs.frozen
    class Bare(Table):
        pot: int = tr.public()

    class Game(tr.Rules[Bare]):
        name, player_counts = "bare", (2,)
        legal_actions, scores = Market.legal_actions, Market.scores

    with pytest.raises(tr.PluginError, match="pot of Bare has no first value: give it a default"):
        tr.load(Game, players=2)


def test_a_verb_that_is_worked_out_is_refused_when_it_is_offered():
    house = variant(
        pay_up=lambda self, state, seat, *, most: [tr.Action("t" + "ax" * (most > 0), 1)]
    )
    with pytest.raises(tr.PluginError, match="offers 'tax', but has no action for it"):
        taxed(house)


def test_ask_names_the_facts_that_it_needs():
    with pytest.raises(tr.PluginError, match=r"write Market.pay_up.ask\(seat, most=\)"):
        Market.pay_up.ask(0)


def test_the_rules_for_players_have_no_docstring_of_the_cores():
    assert GAME.how_to_play().split("\n\n")[1:3] == [
        "Spend coins. The highest score wins.",
        "## Moves",
    ]


def test_one_first_value_for_all_seats_needs_each():
    @attrs.frozen
    class Tally(tr.Piece):
        wins: tr.PerSeat[int] = tr.public(0)

    with pytest.raises(
        tr.PluginError, match="wins of Tally has an entry for each seat: write each=0"
    ):
        tr.load(Market, players=2, variants=[tr.Variant("house", game="market", piece=Tally)])


@pytest.mark.parametrize(
    ("body", "words"),
    [
        ({"scores": lambda self, state: 3}, "scores of .* must return a number for each seat"),
        ({"legal_actions": lambda s, state: [tr.Action("tax", "2")]}, r"has \(str\).* tax\(most\)"),
        ({"set_up": lambda s, state: Market.set_up.later(state)}, "leave the state out"),
        ({"set_up": lambda s, state: state.evolve(points=[1]).with_entry("points", 0, 1)}, "list"),
        (
            {
                "set_up": lambda s, state: s.move_cards(
                    state.evolve(stock=s.deck()), 1, "stock", "spent"
                )
            },
            "stock holds a Deck",
        ),
    ],
)
def test_a_slip_in_play_names_its_cause(body, words):
    with pytest.raises(tr.PluginError, match=words):
        (game := tr.load(Market, players=2, variants=[variant(**body)])).view(game.start(0), 0)


def test_cards_from_a_deck_are_known_to_all_wherever_they_go():
    def set_up(self, state):
        for seat in self.seats:
            state = self.shuffle_cards(state, ("hands", seat), tr.Deck(self.deck().kinds))
        return self.shuffle_cards(state, "stock", tr.Deck(self.deck().kinds))

    game = tr.load(Market, players=2, variants=[variant(set_up=set_up)])
    view = game.view(game.start(0), None)
    hands = {str(hand) for seed in range(30) for hand in game.sample(view, seed).hands}
    assert hands == {"c1 c2 c3"}
