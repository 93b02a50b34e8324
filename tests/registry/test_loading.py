import pytest

import tabletop_llama
import tabletop_rules as tr
from tests.engine.toys import Race, race, variant
from tests.registry import gentle


class Hooks:
    """A plugin that is an object."""

    def __init__(self, games=(), variants=(), bots=()):
        self._games, self._variants, self._bots = games, variants, bots
        self.calls = 0

    @tr.hookimpl
    def tabletop_games(self):
        self.calls += 1
        return self._games

    @tr.hookimpl
    def tabletop_variants(self):
        yield from self._variants

    @tr.hookimpl
    def tabletop_bots(self):
        return self._bots


def first(game, view, random):
    return view.legal_actions[0]


def last(game, view, random):
    return view.legal_actions[-1]


def test_a_module_that_is_not_installed_is_passed_in_plugins():
    game = tr.load("llama", players=2, variants=["gentle"], plugins=[gentle])
    assert (game.rules.card_penalty(tabletop_llama.LLAMA), len(game.start().hands[0])) == (5, 7)


def test_an_object_with_hooks_offers_what_the_bare_parts_would():
    house = variant()
    game = tr.load("race", players=3, variants=["house"], plugins=[Hooks([Race], [house])])
    assert game == race(house)


def test_a_plugin_passed_twice_or_installed_too_counts_once():
    plugins = [gentle, gentle, tabletop_llama, tabletop_llama.LlamaRules]
    assert tr.load("llama", players=2, variants=["gentle"], plugins=plugins).variants == ("gentle",)


def test_a_passed_plugin_is_forgotten_after_the_load():
    tr.load("llama", players=2, variants=["gentle"], plugins=[gentle])
    with pytest.raises(tr.SetupError, match="'gentle'"):
        tr.load("llama", players=2, variants=["gentle"])


def test_a_plugin_does_not_change_a_game_that_does_not_name_it():
    game = tr.load("llama", players=2, plugins=[gentle])
    assert game.start(7) == tr.load("llama", players=2).start(7)
    assert game.rules.card_penalty(tabletop_llama.LLAMA) == 10


def test_no_hook_is_called_during_play():
    plugin = Hooks([Race])
    game, calls = tr.load("race", players=2, plugins=[plugin]), plugin.calls
    state = game.sample(game.view(game.start(7), 0), 1)
    game.step(game.apply(state, "add 1"), "pass")
    assert plugin.calls == calls > 0


def test_the_catalog_lists_the_newest_of_each_offer_with_its_origin():
    found = tr.catalog(plugins=[Race, Hooks(variants=[variant(revision=2), variant()])])
    games = {offer.name: offer.distribution for offer in found.games}
    assert (games["llama"], games["race"]) == ("tabletop-rules", "local")
    assert [(o.name, o.revision) for o in found.variants if o.game == "race"] == [("house", 2)]


def test_the_newest_revision_is_loaded():
    class Revised(Race):
        revision = 2
        goal = tr.setting(7, "The points that end the game.")

    assert tr.load("race", players=2, plugins=[Hooks([Revised, Race])]).rules.goal == 7


def test_variant_names_are_scoped_by_game():
    plugins = [Race, variant(tr.replace(Race.goal, 9)), variant(game="llama")]
    assert tr.load("race", players=2, variants=["house"], plugins=plugins).rules.goal == 9
    assert tr.load("llama", players=2, variants=["house"], plugins=plugins).variants == ("house",)


@pytest.mark.parametrize("name", ["lama", "LLAMA", "llama "])
def test_an_unknown_game_lists_the_valid_ones_and_suggests_the_nearest(name):
    with pytest.raises(tr.SetupError, match=r"unknown game .*did you mean 'llama'.*llama.*race"):
        tr.load(name, players=2, plugins=[Race])


def test_an_unknown_variant_lists_the_valid_ones_and_suggests_the_nearest():
    with pytest.raises(tr.SetupError, match=r"'hose'.*did you mean 'house'.*from house or other$"):
        tr.load(
            "race", players=2, variants=["hose"], plugins=[Race, variant(), variant(name="other")]
        )


@pytest.mark.parametrize("by_name", [True, False])
def test_a_variant_of_another_game_is_refused(by_name):
    house = variant()
    with pytest.raises(tr.SetupError, match="'house' is a variant of race, not of llama"):
        tr.load("llama", players=2, variants=["house" if by_name else house], plugins=[house])


def test_a_variant_asked_for_as_a_game_says_which_game_it_changes():
    with pytest.raises(tr.SetupError, match=r"'gentle'.*variant.*llama"):
        tr.load("gentle", players=2, plugins=[gentle])


def test_a_variant_listed_twice_is_refused():
    with pytest.raises(tr.SetupError, match="'gentle' is listed twice"):
        tr.load("llama", players=2, variants=["gentle", "local:gentle"], plugins=[gentle])


@pytest.mark.parametrize("players", [0, 5, -1, True, 2.0, "2", None], ids=repr)
def test_a_wrong_player_count_gives_the_range(players):
    with pytest.raises(tr.SetupError, match="race is for 1 to 4 players"):
        race(players=players)


def test_player_counts_with_gaps_are_listed():
    class Teams(Race):
        player_counts = (2, 4, 6)

    with pytest.raises(tr.SetupError, match="for 2, 4 or 6 players, not 3"):
        tr.load("race", players=3, plugins=[Teams])


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ({"name": None}, "by its name"),
        ({"name": Race.empty_table}, "by its name"),
        ({"name": ":llama"}, "unknown game"),
        ({"variants": "gentle"}, "a list of names"),
        ({"variants": None}, "a list of names"),
        ({"variants": [gentle]}, "by its name"),
        ({"options": [("hand_size", 3)]}, "maps names to values"),
        ({"options": {3: 3}}, "unknown option 3"),
        ({"plugins": gentle}, "a list of modules"),
        ({"plugins": ["gentle"]}, "pass the module"),
    ],
)
def test_arguments_of_the_wrong_shape_are_refused(arguments, words):
    with pytest.raises(tr.SetupError, match=words):
        tr.load(**{"name": "llama", "players": 2, **arguments})


def test_a_bot_for_this_game_comes_before_one_of_that_name_for_all_games():
    bots = [tr.Bot("keen", first), tr.Bot("keen", last, game="race")]
    chosen = []
    for game in (race(), tr.load("llama", players=2)):
        view = game.view(game.start(7), 0)
        move = tr.load_bot("keen", game, plugins=bots)(game, view, None)
        chosen.append(view.legal_actions.index(move))
    assert chosen == [2, 0]


def test_a_bot_is_found_among_the_plugins_of_its_game_and_set_up_after_a_colon():
    keen = tr.Bot("keen", first, configure={"late": last}.__getitem__)
    game = tr.load("race", players=2, plugins=[Hooks([Race], bots=[keen])])
    bot = tr.load_bot("keen:late", game)
    assert (bot.name, str(bot(game, game.view(game.start(), 0), None))) == ("keen:late", "pass")


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("randon", "did you mean 'random'"),
        ("random:5", "takes nothing after a colon"),
        ("keen", "a bot of llama, not of race"),
        (None, "by its name"),
    ],
)
def test_a_bot_that_does_not_fit_is_refused(name, words):
    with pytest.raises(tr.SetupError, match=words):
        tr.load_bot(name, race(), plugins=[tr.Bot("keen", first, game="llama")])


def test_a_bot_needs_a_loaded_game():
    with pytest.raises(tr.SetupError, match="game"):
        tr.load_bot("random", "llama")


def test_a_number_too_large_to_print_still_gets_a_message():
    with pytest.raises(tr.SetupError, match="1 to 4 players"):
        race(players=10**5000)
