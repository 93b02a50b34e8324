"""``mypy --strict`` accepts a right house rule, and points at each slip in a wrong one."""

import re
import subprocess
import sys
from pathlib import Path

import pytest

from tests.registry import gentle
from tests.rules import short_game

SLIPS = {
    "a misspelt rule": ("LlamaRules.card_penalty", "LlamaRules.card_penalti"),
    "a misspelt setting": ("LlamaRules.hand_size", "LlamaRules.handsize"),
    "a value of the wrong type": ("hand_size, 7", "hand_size, '7'"),
    "a further parameter": ("card: LlamaCard)", "card: LlamaCard, seat: int)"),
    "a missing parameter": ("rules: LlamaRules, ", ""),
    "a wrong result": ("-> int:", "-> float:"),
    "another rule's signature": ("LlamaRules.card_penalty", "LlamaRules.hand_penalty"),
    "a wrong call of a rule": ("previous(card)", "rules.card_penalty(card.value)"),
}

TYPED = """
import attrs

import tabletop_rules as tr
from tabletop_llama import LlamaCard, LlamaRules, LlamaState
from tabletop_rules.testing import scripted


@attrs.frozen
class Tally(tr.Piece):
    n: int = tr.public(0)
    who: tr.Seat | None = tr.public(None)
    pile: tr.Pile[LlamaCard] = tr.count_only(tr.Pile())


@tr.variant("gentle", piece=Tally)
class Gentle(LlamaRules):
    hand_size = 7
    fee = tr.setting(2, "A fee.")

    def card_penalty(self, card: LlamaCard) -> int:
        return self.fee if card.is_llama else super().card_penalty(card)

    def end_round(self, state: LlamaState) -> LlamaState:
        return state.schedule(LlamaRules.return_token.later(0), LlamaRules.deal.later())


game = tr.load(LlamaRules, players=2, variants=[Gentle, "party"])
state = game.apply(game.start(), "draw")
view = game.view(state, 0)
match = tr.Match.start(game).play("draw").undo()
print(view.table.hands, state.round, game.rules.card_penalty, game.step(state, "draw").state.purses)
print(match.state.has_quit, game.sample(view, 0).draw_pile, scripted(game).state.discard_pile)

untyped: tr.Game = game
loose: tr.Match = match
print(untyped.start().anything, untyped.rules.anything, untyped.view(state, 0).table.anything)
print(loose.state.anything, tr.load("ouch", players=2).opening().state.anything)
print(tr.Match.loads("").state.anything, tr.load_bot("random", game))
"""
TYPED_SLIPS = {
    "a view's field": ("table.hands", "table.hnads"),
    "a state's field": ("state.round", "state.rond"),
    "a rule": ("rules.card_penalty", "rules.card_penlty"),
    "a step's state": ("state.purses", "state.purse"),
    "a match's state": ("state.has_quit", "state.has_quitted"),
    "a sample": (".draw_pile", ".stock"),
    "a scripted match": ("state.discard_pile", "state.discards"),
    "a default": ("tr.public(0)", 'tr.public("zero")'),
    "a secret's default": ("tr.count_only(tr.Pile())", "tr.count_only(tr.Hand())"),
    "later with a wrong type": ("later(0)", 'later("0")'),
    "later with too few": ("later(0)", "later()"),
    "later with too many": ("deal.later()", "deal.later(1)"),
    "a setting's value": ("hand_size = 7", 'hand_size = "7"'),
    "an own setting's type": ("setting(2,", 'setting("2",'),
    "an override's signature": ("card: LlamaCard)", "card: LlamaCard, seat: int)"),
    "a call of super": ("super().card_penalty(card)", "super().card_penalty(card.value)"),
}

SHORT = (
    Path(short_game.__file__).read_text()
    + """

@tr.variant("house")
class House(Market):
    def pay_up(self, state: Table, seat: int, *, most: int) -> list[tr.Action]:  # theirs
        return [*super().pay_up(state, seat, most=1)]

    def keep(self, state: Table, seat: int) -> Table:  # theirs
        return state

    def worth(self, coin: Coin) -> int:  # theirs
        return 1
"""
)
SHORT_SLIPS = {
    "a misspelt fact": ("ask(seat, most=most)", "ask(seat, mots=most)"),
    "a fact of the wrong type": ("ask(seat, most=most)", "ask(seat, most='2')"),
    "a missing fact": ("ask(seat, most=most)", "ask(seat)"),
    "an offer's override": (", *, most: int) -> list[tr.Action]:  #", ") -> list[tr.Action]:  #"),
    "an answer's override": (", seat: int) -> Table:  #", ") -> Table:  #"),
    "an unmarked rule's override": ("coin: Coin) -> int:  #", "coin: int) -> int:  #"),
}


@pytest.fixture(scope="module")
def faulted(tmp_path_factory):
    """The names of the slips in which mypy finds an error, with "none" for the right rule."""
    pytest.importorskip("mypy")
    folder, right = tmp_path_factory.mktemp("typing"), Path(gentle.__file__).read_text()
    sources = {"none": right} | {name: right.replace(*edit) for name, edit in SLIPS.items()}
    sources |= {"none in a class": TYPED} | {k: TYPED.replace(*v) for k, v in TYPED_SLIPS.items()}
    sources |= {"none in short": SHORT} | {k: SHORT.replace(*v) for k, v in SHORT_SLIPS.items()}
    for number, source in enumerate(sources.values()):
        (folder / f"rule{number}.py").write_text(source)
    command = [sys.executable, "-m", "mypy", "--strict", "."]
    report = subprocess.run(command, cwd=folder, capture_output=True, text=True).stdout
    return {list(sources)[int(n)] for n in re.findall(r"^rule(\d+)\.py:\d+: error", report, re.M)}


@pytest.mark.slow
def test_a_right_house_rule_passes(faulted):
    assert faulted.isdisjoint(["none", "none in a class", "none in short"])


@pytest.mark.slow
@pytest.mark.parametrize("slip", [*SLIPS, *TYPED_SLIPS, *SHORT_SLIPS])
def test_a_slip_is_rejected(faulted, slip):
    assert slip in faulted
