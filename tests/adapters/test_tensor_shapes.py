"""What a stranger's fields become, by their type hints."""

import dataclasses
import enum
import sys
from fractions import Fraction
from typing import Any, Generic, Literal, NamedTuple, NewType, TypeVar

import attrs
import pytest

import tabletop_rules as tr
from tabletop_llama import BLACK, LLAMA, WHITE, LlamaCard, LlamaRules

pytest.importorskip("numpy")

from tabletop_rules.adapters.tensors import Encoder

pytestmark = pytest.mark.filterwarnings("error")

T = TypeVar("T")
Mood = enum.Enum("Mood", "CALM CROSS")
Power = enum.Flag("Power", "FLY SWIM DIG")
Owner = NewType("Owner", tr.Seat)


@attrs.frozen
class Bet:
    on: tr.Seat
    stake: int


@attrs.frozen
class BigBet(Bet):
    bonus: int


@attrs.frozen
class Pair(Generic[T]):
    one: T
    other: T


@attrs.frozen
class Chain:
    link: int
    rest: "Chain | None"


@dataclasses.dataclass(frozen=True)
class Pact:
    bet: Bet
    mood: Mood


class Spot(NamedTuple):
    x: int
    lit: bool


def game_with(hint, start, declare=tr.public):
    body = {"__annotations__": {"odd": hint}, "odd": declare(start)}
    piece = attrs.frozen(type("Odd", (tr.Piece,), body))
    return tr.load("llama", players=3, variants=[tr.Variant("stranger", game="llama", piece=piece)])


def encoded(hint, value, start=None, declare=tr.public):
    """The field's entries that are not zero, as seat 1 sees them."""
    game = game_with(hint, value if start is None else start, declare)
    encoder, state = Encoder(game), game.start(0)
    state = state.with_piece(state._pieces[0].evolve(odd=value))
    tensor, name = encoder.encode(game.view(state, 1)), "variants.stranger.odd"
    assert (encoder.low <= tensor).all()
    assert (tensor <= encoder.high).all()
    pairs = zip(encoder.labels, tensor.tolist(), strict=True)
    return {label.removeprefix(name): n for label, n in pairs if n and label.startswith(name)}


@pytest.mark.parametrize(
    ("hint", "value", "expected"),
    [
        (bool, True, {"": 1}),
        (int, -7, {"": -7}),
        (float, 0.5, {"": 0.5}),
        (Fraction, Fraction(1, 4), {"": 0.25}),
        (tr.Seat, 0, {"=me+2": 1}),
        (Owner, 2, {"=me+1": 1}),
        (Mood, Mood.CROSS, {"=CROSS": 1}),
        (Power, Power.FLY | Power.DIG, {".FLY": 1, ".DIG": 1}),
        (Literal["up", "down"], "down", {"=down": 1}),
        (LlamaCard, LLAMA, {"=llama": 1}),
        (tr.Action, tr.Action("draw"), {"=draw": 1}),
        (tr.Purse, tr.Purse([WHITE], [WHITE] * 2), {".value": 2, ".count[white]": 2}),
        (int | None, None, {}),
        (int | None, 0, {":int.present": 1}),
        (int | bool, True, {":bool.present": 1, ":bool": 1}),
        (float | None, 2, {":float.present": 1, ":float": 2}),
        (tr.Seat | None, 1, {":seat.present": 1, ":seat=me": 1}),
        (int | Literal["all"], "all", {":literal.present": 1, ":literal=all": 1}),
        (tr.PerSeat[int], (5, 6, 7), {"[me]": 6, "[me+1]": 7, "[me+2]": 5}),
        (tr.PerSeat[int], (), {}),
        (tr.PerSeat[tr.Seat], (0, 0, 1), {"[me]=me+2": 1, "[me+1]=me": 1, "[me+2]=me+2": 1}),
        (tuple[int, Mood], (3, Mood.CALM), {"[0]": 3, "[1]=CALM": 1}),
        (tuple[()], (), {}),
        (tuple[tr.Seat, ...], (2, 1), {".length": 2, "[0]=me+1": 1, "[1]=me": 1}),
        (tuple[int, ...], (0,) * 63 + (9,), {".length": 64, "[63]": 9}),
        (tuple[tuple[bool, ...], ...], ((), (True,)), {".length": 2, "[1].length": 1, "[1][0]": 1}),
        (frozenset[tr.Seat], frozenset({0, 1}), {"=me": 1, "=me+2": 1}),
        (frozenset[int], frozenset({10, 9}), {".length": 2, "[0]": 9, "[1]": 10}),
        (Bet, Bet(2, 4), {".on=me+1": 1, ".stake": 4}),
        (Pact, Pact(Bet(1, 0), Mood.CALM), {".bet.on=me": 1, ".mood=CALM": 1}),
        (Spot, Spot(3, True), {".x": 3, ".lit": 1}),
        (Pair[tr.Seat], Pair(1, 2), {".one=me": 1, ".other=me+1": 1}),
        (
            Bet | BigBet,
            BigBet(1, 0, 5),
            {":big-bet.present": 1, ":big-bet.on=me": 1, ":big-bet.bonus": 5},
        ),
    ],
)
def test_a_value_is_encoded_by_its_hint(hint, value, expected):
    assert encoded(hint, value) == expected


@pytest.mark.skipif(sys.version_info < (3, 12), reason="the type statement is new in 3.12")
def test_a_type_statement_is_looked_through():
    scope = {"tr": tr}
    exec("type Who = tr.Seat\ntype Two[T] = tuple[T, T]", scope)
    assert encoded(scope["Two"][scope["Who"]], (1, 2)) == {"[0]=me": 1, "[1]=me+1": 1}


def test_a_purse_of_other_tokens_than_at_the_start_keeps_its_value():
    purse = tr.Purse([WHITE, BLACK]).take(12)
    assert encoded(tr.Purse, purse, tr.Purse([WHITE])) == {".value": 12, ".count[white]": 2}


def test_text_is_hashed_the_same_in_every_process():
    assert encoded(str, "north") == {f".hash[{bit}]": 1 for bit in (1, 4, 7, 8, 10, 13)}
    assert encoded(str, "south") not in ({}, encoded(str, "north"))


def owner_only(start):
    return tr.owner_only(start, resample=lambda rules, state, random: start)


@pytest.mark.parametrize("hint", [tr.PerSeat[int], tuple[int, ...], tuple[int, int, int]])
def test_the_entries_of_other_seats_are_marked_as_hidden(hint):
    expected = {"[me]": 6, "[me+1].hidden": 1, "[me+2].hidden": 1}
    assert encoded(hint, (5, 6, 7), declare=owner_only) == expected


@pytest.mark.parametrize(("knower", "expected"), [(1, {"": 4}), (0, {".hidden": 1})])
def test_a_secret_shows_only_to_who_sees_it(knower, expected):
    def declare(start):
        return tr.seen_by(lambda state, seat: seat == knower, start, resample=lambda *_: 0)

    assert encoded(int, 4, declare=declare) == expected


def test_what_nobody_sees_takes_no_room():
    game = game_with(int, 4, lambda start: tr.nobody(start, resample=lambda *_: 0))
    plain = Encoder(tr.load("llama", players=3))
    assert Encoder(game).labels == plain.labels


@attrs.frozen
class Answer(tr.Decision):
    bet: Bet

    @classmethod
    def actions(cls, rules):
        return [tr.Action("agree")]

    def apply(self, rules, state, action):
        return state


def test_the_fields_of_a_pending_decision_are_included():
    @tr.refine(LlamaRules.deal)
    def ask(rules, previous, state):
        return previous(state).schedule(Answer(2, Bet(0, 3)))

    variant = tr.Variant("asks", game="llama", changes=[ask], decisions=[Answer])
    game = tr.load("llama", players=3, variants=[variant])
    encoder = Encoder(game)
    seen = dict(zip(encoder.labels, encoder.encode(game.view(game.start(0), 2)), strict=True))
    assert (seen["decision:answer.bet.on=me+1"], seen["decision:answer.bet.stake"]) == (1, 3)
    assert (seen["to_move=me"], seen["turn=me+1"]) == (1, 1)


@pytest.mark.parametrize(
    ("hint", "one", "other"),
    [
        (Any, 1, "1"),
        (object, frozenset("ab"), frozenset("ac")),
        (bytes, b"a", b"b"),
        (tuple, (1, 2), (2, 1)),
        (Chain, Chain(1, Chain(2, None)), Chain(1, Chain(3, None))),
    ],
)
def test_a_type_that_says_too_little_is_hashed_with_a_warning(hint, one, other):
    with pytest.warns(UserWarning, match="variant 'stranger': the field odd .* can only hash"):
        assert encoded(hint, one) != encoded(hint, other)


def test_a_tuple_that_outgrows_its_room_warns_and_loses_no_entry():
    with pytest.warns(UserWarning, match="the field odd has more than 8 entries"):
        seen = encoded(tuple[tr.Seat, ...], (1,) * 9 + (2,), start=())
    assert (seen[".length"], seen["[6]=me"], seen["[7]=me"], seen["[7]=me+1"]) == (10, 1, 2, 1)


def test_a_subclass_with_more_fields_warns():
    with pytest.warns(UserWarning, match="the field odd holds a BigBet"):
        assert encoded(Bet, BigBet(1, 2, 3)) == {".on=me": 1, ".stake": 2}


@pytest.mark.parametrize("from_the_start", [False, True])
@pytest.mark.parametrize(
    ("hint", "good", "bad"),
    [
        (int, 0, None),
        (int, 0, "3"),
        (bool, False, 3),
        (tr.Seat, 0, -1),
        (tr.Seat, 0, 3),
        (str, "a", 3),
        (Mood, Mood.CALM, "CALM"),
        (int | None, 0, "none"),
        (LlamaCard, LLAMA, LlamaCard("alpaca", 8)),
        (tr.Purse, tr.Purse([WHITE]), None),
        (tr.PerSeat[int], (), (1, 2)),
        (tr.PerSeat[int], (), None),
        (tuple[int, int], (0, 0), (1,)),
        (frozenset[int], frozenset(), None),
        (Bet, Bet(0, 0), 7),
    ],
)
def test_a_value_of_the_wrong_type_is_an_error_that_names_the_field(
    hint, good, bad, from_the_start
):
    with pytest.raises(
        tr.PluginError,
        match=r"variant 'stranger': the field odd holds .* does not match its annotation",
    ):
        encoded(hint, bad, None if from_the_start else good)


@pytest.mark.skipif(sys.version_info < (3, 12), reason="the type statement is new in 3.12")
def test_the_parameters_of_a_type_statement_keep_their_places_and_it_may_hold_itself():
    scope = {}
    exec("type Swap[A, B] = tuple[B, A]\ntype Tree = int | tuple[Tree, Tree]", scope)
    assert encoded(scope["Swap"][int, tr.Seat], (2, 5)) == {"[0]=me+1": 1, "[1]": 5}
    with pytest.warns(UserWarning, match="a type that holds itself"):
        assert encoded(scope["Tree"], (1, (2, 3))) != encoded(scope["Tree"], ((1, 2), 3))
