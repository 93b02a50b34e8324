import attrs
import pytest

import tabletop_rules as tr
from tabletop_rules.records.takebacks import before_last_move, objection
from tabletop_rules.testing import scripted
from tests.engine.crowds import crowd


def verdict(match, seat):
    found = objection(match, before_last_move(match, [seat]))
    return found and found.code


@pytest.mark.parametrize(
    ("moves", "code"),
    [
        (["quit"], None),
        (["draw"], "saw-secret"),
        (["play 1"], "showed-secret"),
        (["quit", "quit"], "answered"),
    ],
)
def test_a_move_of_llama(moves, code):
    game = tr.load("llama", players=3, options={"hand_size": 2})
    assert verdict(scripted(game, *moves, shuffles=["1 2 | 3 4 | 5 6 | 1 1"]), 0) == code


def test_a_roll_uses_chance():
    assert (
        verdict(tr.Match.start(tr.load("llama-dice", players=2), 1).play("roll"), 0)
        == "used-chance"
    )


def test_only_the_last_secret_answer_of_a_together_shows_anything():
    match = tr.Match.start(crowd(), 1).play("round")
    for seat, code in ((2, None), (0, None), (1, "saw-secret")):
        match = match.play(match.game.legal_actions(match.state, seat=seat)[0], seat=seat)
        assert verdict(match, seat) == code


@attrs.frozen
class Sea(tr.State):
    stock: tr.Pile = tr.count_only(tr.Pile())
    hits: int = tr.public(0)


class Guessing(tr.Rules[Sea]):
    name, player_counts = "guessing", (2,)

    def deck(self):
        return tr.Deck(map(tr.Card, "abcd"))

    def empty_table(self):
        return Sea()

    def set_up(self, state):
        return state.evolve(stock=tr.Pile(self.deck()))

    def legal_actions(self, state):
        return [tr.Action("guess")]

    @tr.action("guess")
    def guess(self, state):
        return state.evolve(hits=state.hits + (state.stock.top.name == "b"))

    def scores(self, state):
        return state.hits, 0


def test_a_wrong_guess_shows_a_secret_though_no_card_is_seen():
    match = tr.Match.start(tr.load(Guessing, players=2)).play("guess")
    assert (match.state.hits, verdict(match, 0)) == (0, "saw-secret")
