"""A fault in what a plugin offers gets a PluginError that names the plugin and the fix."""

from collections import deque
from types import ModuleType

import pytest

import tabletop_rules as tr
from tests.engine.toys import Race, RaceState, Vote, variant


def module(**names):
    made = ModuleType("acme")
    vars(made).update(names)
    return made


def hook(result):
    return tr.hookimpl(lambda: result)


def refused(plugin):
    with pytest.raises(tr.PluginError) as caught:
        tr.load("llama", players=2, plugins=[plugin])
    assert "plugin 'acme'" in str(caught.value)
    return str(caught.value)


def test_a_misspelt_hook_suggests_the_right_one():
    message = refused(module(tabletop_games=hook([]), tabletop_variant=hook([])))
    assert "'tabletop_variant' (did you mean 'tabletop_variants'?)" in message


def test_a_misspelt_specname_blames_its_own_function():
    good = tr.hookimpl(specname="tabletop_games")(lambda: [Race])
    bad = tr.hookimpl(specname="tabletop_variant")(lambda: [variant()])
    message = refused(module(a_good_one=good, my_variants=bad))
    assert "the specname of its my_variants is an unknown hook 'tabletop_variant'" in message


@pytest.mark.parametrize("kind", [iter, set, deque, lambda items: dict(enumerate(items)).values()])
def test_a_hook_may_return_any_iterable(kind):
    plugin = module(tabletop_games=hook(kind([Race])))
    assert tr.load("race", players=2, plugins=[plugin]).name == "race"


def test_a_hook_without_its_decorator():
    assert "needs the decorator" in refused(module(tabletop_variants=lambda: [variant()]))


def test_a_module_without_hooks():
    assert "no hook" in refused(module())


def test_a_hook_with_parameters():
    assert "tabletop_variants" in refused(module(tabletop_variants=tr.hookimpl(lambda game: [])))


@pytest.mark.parametrize(
    ("name", "result", "wanted"),
    [
        ("tabletop_variants", None, "Variant objects"),
        ("tabletop_variants", variant(), "Variant objects"),
        ("tabletop_variants", [variant(), Race], "Variant objects"),
        ("tabletop_variants", {"house": variant()}, "Variant objects"),
        ("tabletop_games", "", "Rules subclasses"),
        ("tabletop_games", Race, "Rules subclasses"),
        ("tabletop_games", [Race()], "the classes themselves"),
        ("tabletop_bots", [print], "Bot objects"),
    ],
)
def test_a_hook_returning_the_wrong_thing(name, result, wanted):
    message = refused(module(**{name: hook(result)}))
    assert f"{name} must return a list of" in message
    assert wanted in message


def test_a_name_claimed_twice_by_one_plugin():
    assert "'house' twice: rename" in refused(
        module(tabletop_variants=hook([variant(), variant()]))
    )


def test_a_name_claimed_by_two_passed_plugins_fails_only_when_it_is_asked_for():
    plugins = [Race, variant(), variant()]
    assert tr.load("race", players=2, plugins=plugins).variants == ()
    with pytest.raises(tr.PluginError, match="'house': rename one"):
        tr.load("race", players=2, variants=["house"], plugins=plugins)


@pytest.mark.parametrize(
    ("fields", "words"),
    [
        *[({"name": name}, "lower-case words") for name in ("My Rule", "a.b", "a:b", "", None)],
        ({"game": Race}, "its game by name"),
        ({"revision": 0}, "revision"),
        ({"revision": "2"}, "revision"),
    ],
)
def test_a_variant_with_a_bad_name_game_or_revision(fields, words):
    assert words in refused(module(tabletop_variants=hook([variant(**fields)])))


@pytest.mark.parametrize("counts", [None, 2, (), [0], "24"], ids=repr)
def test_a_game_without_proper_player_counts(counts):
    class Odd(Race):
        player_counts = counts

    assert "player_counts, such as" in refused(module(tabletop_games=hook([Odd])))


def test_a_game_without_the_rules_that_every_game_needs():
    class Bare(tr.Rules):
        name = "bare"
        player_counts = (2,)

    message = refused(module(tabletop_games=hook([Bare])))
    assert all(name in message for name in ("legal_actions", "scores"))


def test_a_game_that_is_made_only_of_decisions_needs_no_legal_actions():
    class Voting(tr.Rules[RaceState]):
        name, player_counts, decisions = "voting", (1,), (Vote,)
        empty_table, note, scores = Race.empty_table, vars(Race)["note"], vars(Race)["scores"]

        def set_up(self, state):
            return state.schedule(Vote(0), Vote(0))

    game = tr.load(Voting, players=1)
    state = game.apply(game.start(), "yes")
    assert state.trail == ("0:yes",)
    with pytest.raises(tr.PluginError, match=r"offers no action, .* schedule a decision"):
        game.apply(state, "no")
