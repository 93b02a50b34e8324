"""A cache never changes what a rule gives."""

import copy
import dataclasses
import enum
import itertools
import pickle
from collections import Counter, defaultdict, deque
from typing import NamedTuple

import attrs
import pytest

import tabletop_rules as tr
from tests.engine.toys import Race, after, race, secrets, variant


class Suit(enum.StrEnum):
    HEARTS = "hearts"


class Pair(NamedTuple):
    first: object


@attrs.frozen
class Box:
    inside: object


@dataclasses.dataclass(frozen=True)
class Crate:
    inside: object


@attrs.define
class Open:
    inside: object = 1


@attrs.frozen(repr=False)
class Valued(tr.Card):
    value: object


ACE = tr.Card("ace")
EQUAL = [(1, True, 1.0), ("hearts", Suit.HEARTS), ((ACE,), Pair(ACE))]
NESTINGS = [
    lambda value: value,
    lambda value: (value,),
    lambda value: (ACE, ((((value,),),),)),
    lambda value: frozenset([value, 5]),
    Pair,
    Box,
    lambda value: (Crate(Box(value)),),
]


def cached(function):
    return tr.load(
        type("Own", (Race,), {"own": tr.rule(function, cached=True)}), players=2
    ).rules.own


def lookalikes(nest):
    """Each order of each group of equal values."""
    return [list(map(nest, order)) for group in EQUAL for order in itertools.permutations(group)]


@pytest.mark.parametrize("nest", NESTINGS)
def test_a_cached_rule_tells_equal_arguments_of_other_types_apart(nest):
    for values in lookalikes(nest):
        calls = []
        spelt = cached(lambda self, it, more=0, calls=calls: calls.append(it) or repr(it))
        for call in (spelt, lambda it, spelt=spelt: spelt(it, 0), lambda it, f=spelt: f(it=it)):
            assert [call(value) for value in values * 2] == list(map(repr, values * 2))
            calls.clear()
            assert [call(value) for value in values] == list(map(repr, values))
            assert calls == []


def test_an_argument_that_cannot_be_hashed_is_named():
    with pytest.raises(TypeError, match=r"rule own takes hashable values, not \[1\]"):
        cached(lambda self, it: it)([1])


@pytest.mark.parametrize("nest", NESTINGS)
def test_an_action_and_a_card_keep_the_types_that_they_were_given(nest):
    for values in lookalikes(nest):
        actions = [tr.Action("say", value) for value in values]
        cards = [Valued("one", value) for value in values]
        assert [repr(action.args[0]) for action in actions] == list(map(repr, values))
        assert [repr(card.value) for card in cards] == list(map(repr, values))
        assert pickle.loads(pickle.dumps([actions, cards])) == [actions, cards]


def test_an_equal_action_is_offered_and_played_as_the_one_that_was_declared():
    name = tr.action("name", choices=lambda rules: Suit)(lambda r, s, suit: r.note(s, suit.name))
    game = race(variant(name, after(Race.legal_actions, lambda _: [tr.Action("name", "hearts")])))
    assert game.legal_actions(game.start())[0].args[0] is Suit.HEARTS
    assert game.apply(game.start(), tr.Action("name", "hearts")).trail == ("HEARTS",)


def test_unlisted_arguments_keep_their_types():
    kinds = tr.Unlisted([0, 1], [False, True], [1, True])
    game = race(variant(tr.action("set", choices=kinds)(lambda rules, state, *args: state)))
    for last in ("1", "True"):
        assert repr(game.parse_action(f"set 1 true {last}").args) == f"(1, True, {last})"


@pytest.mark.parametrize("index", [True, 1.0])
def test_a_place_is_the_same_whether_or_not_its_route_is_remembered(index):
    game = secrets()
    first, usual = [
        game.rules.move_cards(game.start(1), 1, "bag", ("hands", i)) for i in (index, 1)
    ]
    assert first == usual


def yielding(self):
    yield from (1, 2)


@pytest.mark.parametrize(
    "rule",
    [
        lambda self: (n for n in (1, 2)),
        lambda self: map(int, "12"),
        lambda self: {1: 0, 2: 0}.keys(),
        yielding,
    ],
)
def test_a_result_is_not_used_up(rule):
    numbers = cached(rule)
    assert [sum(numbers()), sum(numbers())] == [3, 3]


def test_a_variant_may_refine_a_cached_rule_with_a_generator_or_cache_its_own():
    @tr.variant("lazy")
    class Lazy(Race):
        @tr.rule(cached=True)
        def _points(self):
            return (n for n in (11, 24, 0))

        def scores(self, state):
            return tuple(self._points())

        def streams(self):
            return {"dice": (tr.Die("a b") for _ in range(2))}

    game = race(Lazy)
    assert [game.scores(game.start()) for _ in range(2)] == [(11, 24, 0)] * 2
    assert [len([*game.rules.streams()["dice"]]) for _ in range(2)] == [2, 2]


@pytest.mark.parametrize(
    ("make", "change"),
    [
        (lambda: [2, 1], lambda it: it.append(3)),
        (lambda: [2, 1], lambda it: it.sort()),
        (lambda: [2, 1], lambda it: it.__iadd__([3])),
        (lambda: {1}, lambda it: it.add(2)),
        (lambda: {"a": 1}, lambda it: it.pop("a")),
        (lambda: Counter("aab"), lambda it: it.subtract("a")),
        (lambda: ([1],), lambda it: it[0].clear()),
        (lambda: {"a": [[1]]}, lambda it: it["a"][0].pop()),
        (lambda: Pair([1]), lambda it: it.first.pop()),
        (lambda: Box([1]), lambda it: it.inside.pop()),
        (lambda: Crate({1: 2}), lambda it: it.inside.clear()),
    ],
)
def test_a_result_cannot_be_changed_and_still_equals_what_the_rule_gave(make, change):
    rule = cached(lambda self: make())
    with pytest.raises((tr.PluginError, AttributeError), match=r"copy\(\) it|has no attribute"):
        change(rule())
    assert rule() == make()


def test_a_copy_of_a_result_is_the_callers_own():
    numbers, counts = cached(lambda self: [1]), cached(lambda self: Counter("aab"))
    for mine in (numbers().copy(), copy.deepcopy(numbers()), numbers() + numbers()[:0]):
        mine.append(2)
        assert (mine, numbers()) == ([1, 2], [1])
    for mine in (counts().copy(), copy.copy(counts()), counts() + Counter()):
        mine["z"] += 1
        assert (mine["z"], counts()["z"], counts().most_common(1)) == (1, 0, [("a", 2)])


@pytest.mark.parametrize("make", [deque, bytearray, Open, defaultdict, type("Plain", (), {})])
def test_any_other_result_that_could_be_changed_is_refused(make):
    with pytest.raises(tr.PluginError, match=f"rule own gives a {make.__name__}.*drop cached=True"):
        cached(lambda self: (make(),))()


def test_a_result_with_no_end_is_refused():
    with pytest.raises(tr.PluginError, match="rule own gives over"):
        cached(lambda self: itertools.count())()
