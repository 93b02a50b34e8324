"""The suite tries a few choices of each open move, and never spells one out."""

import attrs
import pytest
from hypothesis import find, given, settings
from hypothesis.stateful import run_state_machine_as_test

import tabletop_rules as tr
from tabletop_rules.rules.open_moves import LegalActions
from tabletop_rules.testing import ConformanceError, check, check_moves
from tabletop_rules.testing.strategies import MatchMachine, finished_matches
from tests.rules.open_game import Bazaar

LIMIT = 10**9


@pytest.fixture(autouse=True)
def never_spelt_out(monkeypatch):
    monkeypatch.setattr(LegalActions, "__iter__", lambda self: pytest.fail("it is spelt out"))


class TopBetRaises(Bazaar):
    def bet(self, state, chips):
        return super().bet(state, chips // (chips != self.limit))


class LowBetRaises(Bazaar):
    def bet(self, state, chips):
        return super().bet(state, chips // (chips != 4))


class PairRaises(Bazaar):
    def discard(self, state, *cards):
        (card,) = cards
        return super().discard(state, card)


class ExampleRaises(Bazaar):
    def christen(self, state, word, count):
        return super().christen(state, word, count // (word != "elm"))


def explaining(raises):
    class Explaining(Bazaar):
        def explain(self, state, action):
            return 1 / 0 if raises(action) else None

    return Explaining


def offering(move):
    class Offering(Bazaar):
        def legal_actions(self, state):
            return [tr.Action("wait"), move(state)]

    return Offering


def naming(test, *examples):
    def move(state):
        text = tr.AnyText(lambda text: test(state, text), examples=["fig", *examples])
        return tr.Action("name", text, 1)

    return offering(move)


def not_the_top(state, text):
    return text != state.stock.top.name


@pytest.mark.parametrize(
    ("rules", "expected", "words"),
    [
        (TopBetRaises, "actions", f"'bet {LIMIT}' is offered, but it raised"),
        (LowBetRaises, "actions", "'bet 4' is offered, but it raised"),
        (PairRaises, "actions", "is offered, but it raised ValueError"),
        (ExampleRaises, "actions", "'name elm"),
        (explaining(lambda a: a.args == (LIMIT + 1,)), "actions", "should be refused, but it"),
        (explaining(lambda a: str(a) == "bet 3"), "actions", "'bet 3' should be refused"),
        (explaining(lambda a: str(a) == "discard"), "actions", "'discard' should be refused"),
        (naming(lambda state, text: text[1]), "actions", "raised IndexError"),
        (
            offering(lambda s: tr.Action("bet", tr.Between(4, LIMIT + ord(s.stock.top.name)))),
            "secrets",
            "from its legal actions: ('wait', 'bet 4..1000000",
        ),
        (naming(not_the_top, *"abcd"), "secrets", "from its open moves"),
        (naming(not_the_top), "secrets", "from a refusal"),
    ],
)
def test_a_fault_at_an_edge_is_found_in_the_first_positions(rules, expected, words):
    with pytest.raises(ConformanceError) as caught:
        check_moves(tr.load(rules, players=2), ["wait"] * 3, seed=0)
    assert (caught.value.check, words in caught.value.problem) == (expected, True)


@attrs.frozen
class Password(tr.Piece):
    word: str = tr.nobody("tango", resample=lambda r, s, random: random.choice(["tango", "echo"]))


def test_a_test_of_a_text_may_not_read_a_secret_field():
    rules = naming(lambda state, text: text != state.piece(Password).word)
    game = tr.load(rules, players=2, variants=[tr.Variant("word", game="bazaar", piece=Password)])
    with pytest.raises(ConformanceError, match=r"from a refusal: .name tango 1.*word were 'echo'"):
        check_moves(game, [], seed=0)


class Passing(Bazaar):
    def legal_actions(self, state):
        return [tr.Action("pass", tr.SomeOf(state.hands[state.turn], 2))]

    @tr.action("pass", any_order=True)
    def pass_on(self, state, *cards: tr.Card):
        return self.move_cards(state, cards, ("hands", state.turn), ("hands", state.turn - 1 & 1))

    def deck(self):
        return tr.Deck(dict.fromkeys(map(tr.Card, "zdyacxbw"), 2))


class LoudPassing(Passing):
    def pass_on(self, state, *cards):
        return super().pass_on(state, *cards).say("It is {cards}.", cards=tr.Hand(cards))


@pytest.mark.slow
def test_some_cards_that_are_passed_in_secret_must_stay_so():
    assert check(Passing, players=2, options={"limit": 4}, effort=0.005).notes == ()
    with pytest.raises(ConformanceError, match="can learn a secret from an event"):
        check(LoudPassing, players=2, effort=0.005)


@pytest.mark.slow
def test_an_honest_game_passes():
    report = check(Bazaar, players=2, effort=0.01)
    assert (report.notes, report.never_seen, report.cut_short) == ((), (), ())


@pytest.mark.slow
@pytest.mark.parametrize("bet", [4, LIMIT])
def test_the_strategies_reach_both_ends(bet):
    match = find(finished_matches(tr.load(Bazaar, players=2)), lambda m: bet in m.state.bets)
    assert match.state.over


@pytest.mark.slow
def test_the_strategies_and_the_machine_play_open_moves():
    verbs = set()

    @settings(max_examples=20, deadline=None)
    @given(finished_matches(tr.load(Bazaar, players=2)))
    def collect(match):
        verbs.update(play.action.verb for play in match._plays())

    class Machine(MatchMachine):
        game = tr.load(Bazaar, players=2)

    collect()
    assert verbs == {"wait", "bet", "discard", "name"}
    run_state_machine_as_test(Machine, settings=settings(max_examples=10, deadline=None))
