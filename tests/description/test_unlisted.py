"""Moves whose arguments are too many to list."""

import enum
import pickle
from itertools import combinations

import attrs
import pytest

import tabletop_rules as tr
from tabletop_rules.testing import ConformanceError, check, scripted
from tests.engine.toys import Race, race, texts, variant

CARD = tr.standard_deck().card


class Side(enum.StrEnum):
    LEFT = "left"
    RIGHT = "right"


def with_move(unlisted, *offers, more=(), **how):
    """The race with a deck and `put ...`, which leaves its arguments on the trail."""

    @tr.action("put", choices=unlisted, **how)
    def put(rules, state, *args):
        return state.evolve(trail=args)

    @tr.refine(Race.legal_actions)
    def offer(rules, previous, state):
        return [*[tr.Action("put", *args) for args in offers], *previous(state)]

    deck = tr.replace(Race.deck, lambda rules: tr.standard_deck().add(tr.Card("7")))
    return race(variant(put, offer, deck, *more))


def cards(names):
    return tuple(map(CARD, names.split()))


def sets(**how):
    offers = [cards("qs 2c"), cards("ah"), cards("2c qs"), cards("3d 2d"), cards("2c")]
    return with_move(tr.Unlisted(tr.PlayingCard, ..., **how), *offers, any_order=True)


def test_legal_actions_has_each_offered_move_once_and_in_order():
    game = sets()
    offered = texts(game.legal_actions(game.start()))
    assert offered == ["add 1", "add 2", "pass", "put 2c", "put ah", "put 2c qs", "put 2d 3d"]


@pytest.mark.parametrize("move", ["put 2c qs", " PUT  QS 2c", tr.Action("put", *cards("qs 2c"))])
def test_the_function_gets_the_cards_however_they_are_typed(move):
    match = tr.Match.start(sets(), 1).play(move)
    assert (match.state.trail, texts(match.actions)) == (cards("2c qs"), ["put 2c qs"])


def test_without_any_order_the_order_counts():
    game = with_move(tr.Unlisted(tr.Card, tr.Card), cards("qs 2c"))
    assert game.apply(game.start(), "put qs 2c").trail == cards("qs 2c")
    assert game.explain(game.start(), "put 2c qs").code == "not-allowed"


@pytest.mark.parametrize(
    ("kinds", "text", "args"),
    [
        ((int,), "put -12", (-12,)),
        ((range(10**12),), "put 999999999999", (999_999_999_999,)),
        ((Side, ["Up", "down"]), "put up RIGHT", (Side.RIGHT, "Up")),
        ((tr.Card, int, tr.Card), "put 5 qs 2c", (CARD("2c"), 5, CARD("qs"))),
        ((int, tr.Card, ...), "put qs 5 2c", (5, *cards("2c qs"))),
        ((range(3), int), "put 2 1", (2, 1)),
        ((range(3), int), "put 9 1", (1, 9)),
        (([1, 2], [1, 2]), "put 2 1", (1, 2)),
        ((int, tr.Card), "put 7 7", (7, tr.Card("7"))),
    ],
)
def test_each_word_is_read_as_its_kind(kinds, text, args):
    parsed = with_move(tr.Unlisted(*kinds), any_order=True).parse_action(text)
    assert [(type(each), each) for each in parsed.args] == [(type(each), each) for each in args]


def test_a_well_formed_move_that_is_not_legal_reaches_explain():
    why = tr.replace(Race.explain, lambda _, state, action: tr.Refusal("no", repr(action.args)))
    game = with_move(tr.Unlisted(tr.Card, ...), more=[why])
    assert game.explain(game.start(), "put 3d 3d 9s") == tr.Refusal("no", repr(cards("3d 3d 9s")))


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("put", "write 'put NUMBER CARD ...'$"),
        ("put 3", "write 'put NUMBER CARD ...'$"),
        ("put 3 qs zz", "with a card such as 2c in place of 'zz'"),
        ("put 3 7", "with a card such as 2c in place of '7'"),
        ("put 10 qs", "with a number from 1 to 9 in place of '10'"),
        ("put ３ qs", "a number from 1 to 9"),
        ("put " + "9" * 5000 + " qs", "a number from 1 to 9"),
        ("put 3" + " qs" * 5000, "write 'put NUMBER CARD ...', with up to 200$"),
        ("putt 3 qs", "did you mean 'put'"),
    ],
)
def test_text_that_does_not_fit_is_told_the_form(text, words):
    with pytest.raises(tr.NotationError, match=words) as caught:
        with_move(tr.Unlisted(range(1, 10), tr.PlayingCard, ...)).parse_action(text)
    assert len(str(caught.value)) < 220


def test_ids_are_worked_out_only_when_asked_for_and_sort_as_legal_actions_do():
    calls = []

    def every_set(rules):
        calls.append(rules)
        return [*combinations(tr.standard_deck().cards[::-1], 2), *tr.standard_deck()]

    game = sets(ids=every_set)
    legal = game.legal_actions(game.apply(game.start(), "put 2c"))
    assert not calls
    assert (len(game.actions), len(calls)) == (4 + 52 + 1326, 1)
    assert tuple(action for action in game.actions if action in legal) == legal


@pytest.mark.parametrize("adapter", ["pettingzoo.env", "open_spiel.game"])
def test_an_adapter_says_that_a_game_has_no_ids(adapter):
    module, function = adapter.split(".")
    pytest.importorskip({"open_spiel": "pyspiel"}.get(module, module))
    make = getattr(pytest.importorskip(f"tabletop_rules.adapters.{module}"), function)
    with pytest.raises(tr.SetupError, match=r"no action ids.*'house'.*'put CARD \.\.\.'.*ids="):
        make(sets())


def test_an_adapter_plays_by_the_ids_and_names_a_move_that_has_none():
    pytest.importorskip("pettingzoo")
    from tabletop_rules.adapters.pettingzoo import env

    whole = env(with_move(tr.Unlisted(int, ids=lambda rules: range(9)), (7,)))
    whole.reset(0)
    assert [*whole.observe("player_0")["action_mask"].nonzero()[0]] == [0, 1, 3, 11]
    short = env(with_move(tr.Unlisted(int, ids=lambda rules: range(5)), (7,)))
    short.reset(0)
    with pytest.raises(tr.PluginError, match="'put 7' is offered, but is not among the ids"):
        short.observe("player_0")


def test_a_variant_may_give_a_listed_verb_unlisted_arguments():
    several = tr.action("add", choices=tr.Unlisted(int, ...))(lambda r, s, *ns: r.add(s, sum(ns)))
    offer = tr.refine(Race.legal_actions)(lambda r, old, s: [*old(s), tr.Action("add", 1, 3)])
    game = race(variant(several, offer))
    assert scripted(game, "add 1 3", "add 2").state.points == (4, 2, 0)


def test_a_move_out_of_turn_may_be_unlisted():
    shout = tr.action("shout", choices=tr.Unlisted(int), out_of_turn=True, ends_turn=False)
    game = race(
        variant(
            shout(lambda rules, state, seat, number: state.evolve(trail=(seat, number))),
            tr.replace(Race.out_of_turn, lambda rules, state, seat: [tr.Action("shout", 40)]),
        )
    )
    assert game.apply(game.start(), "shout 40", seat=2).trail == (2, 40)
    assert game.explain(game.start(), "shout 41", seat=2).code == "not-allowed"
    assert "for another seat's turn" in game.explain(game.start(), "shout 40").message


@attrs.frozen
class Bid(tr.Decision):
    @classmethod
    def actions(cls, rules):
        return [tr.Action("bid", tr.Unlisted(range(10**6))), tr.Action("fold")]

    def legal_actions(self, rules, state):
        return [tr.Action("fold"), *[tr.Action("bid", n) for n in range(500, 600)]]

    def apply(self, rules, state, action):
        return rules.note(state, str(action))

    def explain(self, rules, state, action):
        return tr.Refusal("too-low", "bid more") if action.args < (500,) else None


@tr.variant("auction", decisions=[Bid, tr.Window])
class Auction(Race):
    def set_up(self, state):
        return state.schedule(tr.Window(*map(Bid, self.seats)))


def test_a_decision_may_have_unlisted_answers():
    game = race(Auction)
    assert game.explain(game.start(), "bid 499", seat=1).code == "too-low"
    assert game.explain(game.start(), "bid 600").message == (
        "'bid 600' is not possible now: choose 'pass', 'bid 532', 'bid 566', 'fold' or 98 more"
    )
    match = scripted(game, (1, "bid 550"))
    assert game.explain(match.state, "bid 551", seat=2).code == "window-closed"
    assert tr.Match.loads(match.dumps(), plugins=[Race, Auction]).state.trail == ("bid 550",)
    assert pickle.loads(pickle.dumps(match)).actions == match.actions


@pytest.mark.slow
def test_the_suite_passes_a_game_with_no_ids():
    assert check(Race, variants=[Auction], players=2, effort=0.1).never_seen == ()


def test_the_suite_tries_moves_that_are_not_on_offer():
    @tr.variant("careless")
    class Careless(Race):
        @tr.action("lay", choices=tr.Unlisted(int, ...))
        def lay(self, state, *numbers):
            return state

        def explain(self, state, action):
            return tr.Refusal("no", f"not {action.args[1]}") if action.verb == "lay" else None

    with pytest.raises(ConformanceError, match=r"'lay -?\d+' should be refused, but it raised"):
        check(Race, variants=[Careless], effort=0.02)


@pytest.mark.slow
def test_the_suite_finds_a_move_that_the_ids_leave_out():
    @tr.variant("short")
    class Short(Race):
        @tr.action("lay", choices=tr.Unlisted(int, ids=lambda rules: range(5)))
        def lay(self, state, number):
            return state

        def legal_actions(self, state):
            return [*super().legal_actions(state), tr.Action("lay", 5)]

    with pytest.raises(ConformanceError, match="'lay 5' is offered, but is not among the ids"):
        check(Race, variants=[Short], effort=0.02)


def rival(name, *kinds):
    return variant(tr.action("put", choices=tr.Unlisted(*kinds))(lambda *args: None), name=name)


@pytest.mark.parametrize(
    ("fault", "words"),
    [
        (tr.Unlisted, "takes the kind of each argument"),
        (lambda: tr.Unlisted(int, ..., int), "only after the last"),
        (lambda: tr.Unlisted(int, ids=[1, 2]), "come from a function"),
        (lambda: with_move(tr.Unlisted(float)), "a kind of Unlisted is a class of Card, int"),
        (lambda: with_move(tr.Unlisted({"a", "b"})), "a kind of Unlisted is"),
        (lambda: with_move(tr.Unlisted(["far left"])), "'far left' must be one word"),
        (lambda: with_move(tr.Unlisted([1, "1"])), "be unique"),
        (lambda: with_move(lambda rules: [(1, tr.Unlisted(int))]), "all the arguments"),
        (lambda: with_move(tr.Unlisted(tr.Card), ("qs",)).start(), "the values for 'put CARD'"),
        (lambda: with_move(tr.Unlisted(int, ids=lambda rules: "a")).actions, "give 'a', which"),
        (lambda: race(rival("a", int, ...), rival("b", int, int)), "both claim the notation"),
        (
            lambda: race(
                variant(tr.action("go", choices=tr.Unlisted(int, ...))(lambda r, s, n: s))
            ),
            r"function of \(state, choice, choice\)",
        ),
    ],
)
def test_a_bad_plugin_is_told_what_to_change(fault, words):
    with pytest.raises(tr.PluginError, match=words):
        fault()


def test_strangers_may_share_a_verb_with_different_numbers_of_arguments():
    game = race(rival("a", int), rival("b", int, int, ...))
    assert [game.parse_action(text).args for text in ("put 1", "put 1 2")] == [(1,), (1, 2)]
