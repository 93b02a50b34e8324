"""A member with the name of one of the core's rules is that rule, or is refused."""

import functools

import pytest

import tabletop_rules as tr
from tabletop_rules.rules.class_bodies import marked
from tabletop_rules.rules.decorators import Rule
from tests.engine.toys import Race, play, race

CORE = [*marked(tr.Rules, Rule), "empty_table"]
CLASHES = {
    "value": (lambda: 7, "a method that takes self"),
    "none": (lambda: None, "a method that takes self"),
    "property": (lambda: property(lambda self: 7), "a method that takes self"),
    "static": (lambda: staticmethod(lambda *args: 7), "a method that takes self"),
    "class": (lambda: dict, "a method that takes self"),
    "setting": (lambda: tr.setting(7, "Its own."), "rename it, and pass name="),
    "action": (lambda: tr.action("own")(lambda self, state: state), "rename the method"),
    "more": (lambda: lambda self, a, b, c, d: 7, r"\(self"),
    "keyword": (lambda: lambda self, *args, how: 7, r"\(self"),
    "fewer": (lambda: lambda: 7, r"\(self"),
}


@pytest.mark.parametrize("clash", CLASHES)
def test_a_games_member_that_cannot_be_the_rule_is_refused(clash):
    member, remedy = CLASHES[clash]
    for name in CORE:
        with pytest.raises(tr.PluginError, match=rf"game 'race': Own\.{name} .*{remedy}"):
            tr.load(type("Own", (Race,), {name: member()}), players=2)


@pytest.mark.parametrize("clash", CLASHES)
def test_a_variants_member_that_cannot_be_the_rule_is_refused(clash):
    member, remedy = CLASHES[clash]
    for name in marked(tr.Rules, Rule):
        with pytest.raises(tr.PluginError, match=rf"variant 'own'.*\.{name} .*{remedy}"):
            race(tr.variant("own")(type("Own", (Race,), {name: member()})))


def test_a_member_of_a_mixin_is_refused_too():
    with pytest.raises(tr.PluginError, match=r"Own\.teams is a rule"):
        tr.load(type("Own", (type("Mixin", (), {"teams": 2}), Race), {}), players=2)


@pytest.mark.parametrize("is_variant", [False, True])
@pytest.mark.parametrize(
    "payoffs",
    [
        lambda self, st: (7, 7, -7),
        lambda *args: (7, 7, -7),
        lambda rules, s, stake=7: (stake, stake, -stake),
        functools.cache(lambda self, st: (7, 7, -7)),
    ],
)
def test_the_names_of_a_rules_parameters_do_not_matter(payoffs, is_variant):
    own = type("Own", (Race,), {"payoffs": payoffs, "teams": lambda self, s: [[0, 1], [2]]})
    game = race(tr.variant("own")(own)) if is_variant else tr.load(own, players=3)
    end = play(game, game.start(), *["add 2"] * 7)
    assert (game.teams(end), game.payoffs(end)) == (((0, 1), (2,)), (7, 7, -7))
