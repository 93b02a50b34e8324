"""Every kind of shape, in a field, an event and a decision, through each layer that reads it."""

import dataclasses
import enum
import json
import sys
import warnings
from collections.abc import Mapping
from decimal import Decimal
from fractions import Fraction
from types import SimpleNamespace
from typing import Any, Generic, Literal, NamedTuple, TypeVar

import attrs
import jsonschema
import pytest

import tabletop_rules as tr
from tabletop_llama import LLAMA, WHITE, LlamaCard, LlamaRules
from tabletop_rules.engine.game import picture_of
from tabletop_rules.rules.settings import FixedDict
from tabletop_rules.shapes.tree import Kind, shape_of
from tabletop_rules.testing.conformance.states import deeply_immutable

T = TypeVar("T")
NAMES = ["Ann", "Bo", "Cy"]
Mood = enum.Enum("Mood", {"CALM": "calm", "CROSS": "cross"})
Power = enum.Flag("Power", "FLY SWIM DIG")


@attrs.frozen
class AttrsBet:
    on: tr.Seat
    stake: int


@dataclasses.dataclass(frozen=True)
class DataBet:
    on: "tr.Seat"
    stake: int


class TupleBet(NamedTuple):
    on: tr.Seat
    stake: int


@dataclasses.dataclass(frozen=True, slots=True)
class Pair(Generic[T]):
    one: T
    other: T


BETS = [AttrsBet, DataBet, TupleBet]


class Case(NamedTuple):
    annotation: Any
    value: Any
    as_json: Any
    said: str
    """Part of what a sentence and a picture say of it."""
    is_hashed: bool = False
    """Whether tensors can only hash it, and warn of that."""


CASES = [
    Case(None, None, None, ""),
    Case(bool, True, True, ""),
    Case(int, 417, 417, "417"),
    Case(float, 0.25, 0.25, "0.25"),
    Case(Fraction, Fraction(1, 4), 0.25, "1/4"),
    Case(Decimal, Decimal("0.25"), 0.25, "0.25"),
    Case(str, "north", "north", "north"),
    Case(tr.Seat, 2, 2, "Cy"),
    Case(Mood, Mood.CROSS, "cross", "ross|ROSS"),
    Case(Literal["up", "down"], "down", "down", "down"),
    Case(Power, Power.FLY | Power.DIG, 5, ""),
    Case(int | type(tr.HIDDEN), tr.HIDDEN, {"hidden": True}, ""),
    Case(LlamaCard, LLAMA, "llama", "llama"),
    Case(tr.Token, WHITE, "white", "white"),
    Case(tr.Action, tr.Action("draw"), "draw", "draw"),
    Case(tr.Purse, tr.Purse([WHITE]).take(2), {"value": 2, "tokens": {"white": 2}}, "white"),
    Case(tr.Pile[LlamaCard], tr.Pile([LLAMA]), ["llama"], "llama"),
    Case(tr.Hand[LlamaCard], tr.Hand([LLAMA]), ["llama"], "llama"),
    Case(tuple[int, tr.Seat], (417, 2), [417, 2], "Cy"),
    Case(tuple[tr.Seat, ...], (2, 1), [2, 1], "Cy"),
    Case(tr.PerSeat[int], (5, 417, 7), [5, 417, 7], "417"),
    Case(frozenset[tr.Seat], frozenset({2, 1}), [1, 2], "Cy"),
    Case(tr.Cell, tr.Cell(2, 3), "c4", "c4"),
    Case(tr.Grid[int], tr.Grid.of([5, 417, 7, 1], 2), [[5, 417], [7, 1]], "417"),
    Case(tr.Seat | None, 2, 2, "Cy"),
    Case(Mapping[str, int], FixedDict({"north": 417}), {"north": 417}, "417", is_hashed=True),
    Case(AttrsBet, AttrsBet(2, 417), {"on": 2, "stake": 417}, "Cy"),
    Case(DataBet, DataBet(2, 417), {"on": 2, "stake": 417}, "Cy"),
    Case(TupleBet, TupleBet(2, 417), [2, 417], "Cy"),
    Case(Pair[tr.Seat], Pair(1, 2), {"one": 1, "other": 2}, "Cy"),
    Case(tuple[DataBet, ...], (DataBet(2, 4),), [{"on": 2, "stake": 4}], "Cy"),
    Case(Pair[TupleBet], Pair(*[TupleBet(2, 4)] * 2), {"one": [2, 4], "other": [2, 4]}, "Cy"),
    Case(Any, 417, 417, "417", is_hashed=True),
]
if sys.version_info >= (3, 12):
    exec("type Tree = int | tuple[Tree, Tree]", scope := {})
    CASES.append(Case(scope["Tree"], (1, (2, 417)), [1, [2, 417]], "417", is_hashed=True))

each_case = pytest.mark.parametrize("case", CASES, ids=lambda case: str(case.annotation))


def opened(annotation, value, sentence="It is {it}."):
    """A game and its opening, with the value in a piece, in an event and in a decision."""

    def holder(name, base, **body):
        return attrs.frozen(type(name, (base,), {"__annotations__": {"it": annotation}, **body}))

    told = holder("Told", tr.Event, sentence=sentence)
    asked = holder(
        "Asked",
        tr.Decision,
        sentence=sentence,
        actions=classmethod(lambda cls, rules: [tr.Action("agree")]),
        apply=lambda self, rules, state, action: state,
    )

    @tr.refine(LlamaRules.deal)
    def deal(rules, previous, state):
        return previous(state).with_piece(piece()).emit(told, value).schedule(asked(0, value))

    piece = holder("Odd", tr.Piece, it=tr.public(value))
    parts = {"changes": [deal], "piece": piece, "events": [told], "decisions": [asked]}
    game = tr.load("llama", players=3, variants=[tr.Variant("odd", game="llama", **parts)])
    step = game.opening(0)
    return game, game.view(step.state, 0), next(e for e in step.events(0) if type(e) is told)


def test_every_kind_has_a_case():
    covered = {inner.kind for case in CASES for inner in shape_of(case.annotation).walk()}
    # An unseen card is what a view makes of a card, and every view of the game above has some.
    expected = set(Kind) - {Kind.UNSEEN} - ({Kind.LOOP} if sys.version_info < (3, 12) else set())
    assert covered == expected


@each_case
def test_json_is_as_the_schema_says(case):
    game, view, event = opened(case.annotation, case.value)
    data, told = json.loads(json.dumps([view.to_json(), event.to_json()]))
    holders = [(data, data["variants"]["odd"]), (data, data["decision"]), (told, told)]
    validator = jsonschema.Draft202012Validator(game.json_schema())
    for whole, holder in holders:
        assert holder["it"] == case.as_json
        validator.validate(whole)
        holder["it"] = {"of another": "shape"}
        assert validator.is_valid(whole) == (case.annotation is Any)
        holder["it"] = case.as_json


@each_case
def test_a_tensor_has_it_in_the_field_and_in_the_decision(case):
    tensors = pytest.importorskip("tabletop_rules.adapters.tensors", exc_type=ImportError)
    game, view, _ = opened(case.annotation, case.value)
    with warnings.catch_warnings(record=True) as warned:
        warnings.simplefilter("always")
        encoder = tensors.Encoder(game)
        entries = dict(zip(encoder.labels, encoder.encode(view).tolist(), strict=True))

    def under(name):
        return {key.removeprefix(name): n for key, n in entries.items() if key.startswith(name)}

    assert bool(warned) == case.is_hashed
    assert any(under("variants.odd.it").values()) == (case.value is not None)
    if not isinstance(case.value, tr.Purse):  # whose tokens only a first state can tell
        assert under("variants.odd.it") == under("decision:asked.it")


@each_case
def test_sentences_text_and_pictures_say_it(case):
    game, view, event = opened(case.annotation, case.value)
    for each in (event, view.decision):
        assert count(case.said, game.narrate(each, names=NAMES))
    # The same table without the variant, so that what the game itself shows does not count.
    other = tr.load("llama", players=3)
    bare = other.view(other.start(0), 0)
    for draw in (picture_of, lambda game, view, names: game.render(view, names=names)):
        shown, without = draw(game, view, NAMES), draw(other, bare, NAMES)
        is_wordless = not case.said or case.value == 2  # a lone seat is a badge in front of it
        assert is_wordless or count(case.said, shown) > count(case.said, without)
        assert "Bet(" not in shown


def count(pattern, text):
    return sum(map(text.count, pattern.split("|")))


@each_case
def test_the_checker_takes_it_as_frozen(case):
    game, _, _ = opened(case.annotation, case.value)
    if not isinstance(case.value, Mapping):  # which only an event or an option may hold
        deeply_immutable(SimpleNamespace(state=game.start(0)))


def test_the_checker_looks_inside_a_dataclass():
    game, _, _ = opened(Pair[Any], Pair(1, 2))
    state = game.start(0)
    state = state.with_piece(state._pieces[0].evolve(it=Pair(1, [2])))
    with pytest.raises(Exception, match=r"it\.other is a list"):
        deeply_immutable(SimpleNamespace(state=state))


@pytest.mark.parametrize("bet", BETS)
def test_a_sentence_reads_the_fields_of_any_record(bet):
    game, view, event = opened(bet, bet(2, 1), "{it.stake:chip|chips} on seat {it.on}.")
    for each in (event, view.decision):
        assert game.narrate(each, names=NAMES) == "1 chip on Cy."
    with pytest.raises(tr.PluginError, match="unknown attribute 'steak'"):
        opened(bet, bet(2, 1), "{it.steak}.")


@dataclasses.dataclass(frozen=True)
class DataBag:
    cards: tr.Pile


class TupleBag(NamedTuple):
    cards: tr.Hand


@pytest.mark.parametrize("bag", [DataBag(tr.Pile()), TupleBag(tr.Hand())])
def test_no_record_in_a_field_may_hold_a_pile(bag):
    with pytest.raises(tr.PluginError, match="nests a Pile or a Hand"):
        opened(type(bag), bag)
