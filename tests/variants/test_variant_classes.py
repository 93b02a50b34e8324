"""Variants written as classes."""

import functools
import pickle
import re

import attrs
import pytest

import tabletop_rules as tr
from tabletop_llama import LLAMA, LlamaRules
from tabletop_llama_party import PINK_LLAMA, PartyRules
from tabletop_ouch import OuchRules
from tabletop_rules.testing import check
from tests.engine.toys import Race, RaceState, play, race, texts, variant


@tr.variant("gentle")
class Gentle(LlamaRules):
    """Llamas cost 5, and each seat gets seven cards.

    This paragraph is no part of the summary.
    """

    hand_size = 7

    def card_penalty(self, card):
        return 5 if card.is_llama else super().card_penalty(card)


def writing(name, **arguments):
    """A variant that leaves its name on the trail, after those below it."""

    @tr.variant(name, **arguments)
    class Writer(Race):
        def skip(self, state):
            return self.note(super().skip(state), name)

    return Writer


def trail(game, *moves):
    return play(game, game.start(), *moves).trail


def test_a_class_overrides_a_setting_and_a_rule():
    game = tr.load("llama", players=4, variants=[Gentle, "party"])
    assert len(game.start().hands[0]) == 7
    assert [game.rules.card_penalty(card) for card in (LLAMA, PINK_LLAMA)] == [5, 20]
    assert tr.load("llama", players=4).rules.card_penalty(LLAMA) == 10


def test_its_game_and_summary_come_from_the_class():
    made = tr.Variant.of(Gentle)
    assert (made.name, made.game) == ("gentle", "llama")
    assert made.summary == "Llamas cost 5, and each seat gets seven cards."
    assert tr.Variant.of(writing("plain")).summary == ""


def test_the_class_goes_wherever_a_variant_goes():
    class Hooks:
        @tr.hookimpl
        def tabletop_variants(self):
            return [Gentle]

    game = tr.load("llama", players=2, variants=[Gentle])
    for plugin in (Gentle, Hooks(), tr.Variant.of(Gentle)):
        assert tr.load("llama", players=2, variants=["gentle"], plugins=[plugin]) == game
    match = tr.Match.start(game, 1).play("draw")
    assert tr.Match.loads(match.dumps(), plugins=[Gentle]) == match
    assert pickle.loads(pickle.dumps(match)) == match
    assert check(LlamaRules, variants=[Gentle], players=2, effort=0.02).moves


def test_classes_and_functions_stack_in_the_one_order():
    noted = tr.refine(Race.skip)(lambda rules, previous, state: rules.note(previous(state), "b"))
    a, b, c = writing("a"), variant(noted, name="b"), writing("c")
    assert trail(race(c, a, b), "pass") == trail(race(b, c, a), "pass") == ("a", "b", "c")
    assert trail(race(writing("a", after=["c"]), b, c), "pass") == ("b", "c", "a")


def test_one_class_serves_games_with_different_stacks_at_once():
    top = writing("z")
    alone, stacked = race(top), race(top, writing("a"))
    assert (trail(alone, "pass"), trail(stacked, "pass")) == (("z",), ("a", "z"))


def scaling(name, factor):
    @tr.variant(name)
    class Scaled(Race):
        def worth(self, number):
            return factor * super().worth(number)

    return Scaled


def test_super_is_the_stack_below_and_self_the_whole_stack_for_any_rule():
    @tr.variant("m")
    class Middle(Race):
        def skip(self, state):
            return self.note(super().skip(state), f"{super().worth(1)} {self.worth(1)}")

    assert trail(race(scaling("a", 2), Middle, scaling("z", 5)), "pass") == ("2 10",)


def passed_through(method):
    def wrapper(*args):
        return method(*args)

    return wrapper


def wrapping_overrides():
    class Comprehension(Race):
        def worth(self, number):
            return sum([super(Comprehension, self).worth(number) for _ in "ab"])

    class Helper(Race):
        def worth(self, number):
            return self._twice(number)

        def _twice(self, number):
            return 2 * super().worth(number)

    class Kept(Race):
        def worth(self, number):
            below = super()
            return 2 * below.worth(number)

    class Decorated(Race):
        @passed_through
        def worth(self, number):
            return 2 * super().worth(number)

    class Memoised(Race):
        @functools.cache  # noqa: B019
        def worth(self, number):
            return 2 * super().worth(number)

    class Marked(Race):
        @tr.rule
        def worth(self, number):
            return 2 * super().worth(number)

    class Doubling:
        def worth(self, number):
            return 2 * super().worth(number)

    class Mixed(Doubling, Race):
        pass

    return [Comprehension, Helper, Kept, Decorated, Memoised, Marked, Mixed]


@pytest.mark.parametrize("cls", wrapping_overrides(), ids=lambda cls: cls.__name__)
def test_an_override_that_reaches_super_in_any_way_wraps_the_stack_below(cls):
    other = variant(tr.replace(Race.worth, lambda rules, number: 7), name="zz")
    assert race(tr.variant("z")(cls), scaling("a", 3), other).rules.worth(1) == 42


def flat(name, points):
    @tr.variant(name)
    class Flat(Race):
        value = tr.setting(points, "What every number is worth.")

        def worth(self, number):
            return self.value

        def add(self, state, number):
            self.worth(number)
            return super().add(state, number)

    return Flat


def test_an_override_with_no_super_is_a_replacement_that_refinements_wrap():
    assert race(flat("z", 4), scaling("a", 3)).rules.worth(1) == 12


def test_two_replacements_are_refused_by_name():
    with pytest.raises(tr.PluginError, match=r"'a' and 'b' both replace the rule worth.*super\(\)"):
        race(flat("a", 1), flat("b", 2))


def owning(name, default):
    """Its setting, its helpers and its action have names that the game and its twin use too."""

    @tr.variant(name)
    class Owner(Race):
        goal = tr.setting(default, "Its own goal.")

        def _word(self):
            return f"{name}{self.goal}"

        def legal_actions(self, state):
            return [*super().legal_actions(state), tr.Action(name, self.goal)]

        @tr.action(name, choices=lambda rules: [rules.goal])
        def skip(self, state, number):
            return self.note(state, self._word())

    return Owner


def test_settings_helpers_and_actions_are_a_variants_own():
    first = owning("a", 1)
    game = race(first, owning("b", 2), options={"b.goal": 3})
    assert dict(game.options) == {"goal": 5, "a.goal": 1, "b.goal": 3}
    assert texts(game.actions[-2:]) == ["a 1", "b 3"]
    assert trail(game, "a 1", "b 3", "pass") == ("a1", "b3")
    assert (game.rules.goal, game.rules.option(first.goal)) == (5, 1)


def test_another_variants_default_for_the_games_setting_leaves_an_own_one_alone():
    game = race(owning("a", 1), variant(tr.replace(Race.goal, 9)))
    assert dict(game.options) == {"goal": 9, "a.goal": 1}


def test_the_games_helpers_never_see_a_variants():
    class Secretive(Race):
        name = "secretive"

        def _word(self):
            return "game"

        @tr.rule(cached=True)
        def _cached_word(self):
            return "cached"

        @property
        def motto(self):
            return f"{self._word()} {self._cached_word()}"

        def closed(self):
            return self._word()

    @tr.variant("loud")
    class Loud(Secretive):
        def _word(self):
            return f"loud {super()._word()}"

        def _cached_word(self):
            return "mine"

        def skip(self, state):
            words = (self._word(), self._cached_word(), self.motto, self.closed())
            return super().skip(state).evolve(trail=words)

    game = tr.load(Secretive, players=2, variants=[Loud])
    assert trail(game, "pass") == ("loud game", "mine", "game cached", "game")


def test_a_variant_reads_the_callers_value_of_a_setting_that_it_overrides():
    @tr.variant("far")
    class Far(Race):
        goal = 50

        def worth(self, number):
            return self.goal

    assert (race(Far).rules.worth(1), race(Far, options={"goal": 8}).rules.worth(1)) == (50, 8)


def test_a_variants_own_rule_can_be_scheduled_and_cached():
    calls = []

    @tr.variant("late")
    class Late(Race):
        @tr.rule
        def closed(self, state, word, *, times=1):
            return self.note(state, word * self._times(times))

        @tr.rule(cached=True)
        def _times(self, times):
            calls.append(times)
            return times

        def skip(self, state):
            return super().skip(state).schedule(Late.closed.later("x", times=2))

    assert (trail(race(Late), "pass", "pass"), calls) == (("xx", "xx"), [2])
    with pytest.raises(tr.PluginError, match=r"Late\.closed, which is that variant's own"):
        race(Late, variant(tr.refine(Late.closed)(print)))


def test_a_new_revision_may_be_a_subclass_of_the_old():
    old = owning("a", 1)

    @tr.variant("a", revision=2)
    class New(old):
        goal = 4

        def skip(self, state, number):
            return self.note(super().skip(state, number), "new")

    assert trail(race(New), "a 4") == ("a4", "new")
    assert trail(race(old), "a 1") == ("a1",)
    assert race(New).rules.option(old.goal) == 4

    @tr.variant("gentler")
    class Gentler(Gentle):
        def card_penalty(self, card):
            return super().card_penalty(card) - 1

    game = tr.load("llama", players=2, variants=[Gentler])
    assert (game.rules.card_penalty(LLAMA), game.options["hand_size"]) == (4, 7)


def test_a_class_of_the_rules_that_all_games_have_names_its_game():
    @tr.variant("handicap", game="race")
    class Handicap(tr.Rules[tr.State]):
        def scores(self, state):
            return (-self.goal, *super().scores(state)[1:])

    game = race(Handicap)
    assert game.scores(game.start()) == (-5, 0, 0)


def test_a_class_takes_changes_of_the_function_form_too():
    @tr.variant("open", changes=[tr.redeclare("hands", tr.public())])
    class Open(LlamaRules):
        pass

    game = tr.load("llama", players=2, variants=[Open])
    assert game.view(state := game.start(), None).table.hands == state.hands


def test_a_classs_changes_can_be_used_under_another_name():
    renamed = attrs.evolve(tr.Variant.of(owning("a", 1)), name="b")
    assert trail(race(renamed, options={"b.goal": 2}), "a 2") == ("a2",)


def test_a_variant_may_not_keep_anything_on_itself():
    @tr.variant("forgetful")
    class Counting(Race):
        def skip(self, state):
            self._count = 1

    with pytest.raises(AttributeError, match="keep it in the state"):
        trail(race(Counting), "pass")


@pytest.mark.parametrize(
    ("body", "words"),
    [
        ({"card_penlty": lambda self, card: 1}, "did you mean 'card_penalty'"),
        ({"helper": lambda self: 1}, "A helper's name starts with _"),
        ({"helper": property(lambda self: 1)}, "A helper's name starts with _"),
        ({"hand_sise": 7}, "did you mean 'hand_size'"),
        ({"move_cards": lambda self: None}, "not open to variants"),
        ({"low_score_wins": False}, "not open to variants"),
        ({"events": ()}, "pass it to @variant as events="),
        ({"hand_size": lambda self: 7}, "is a setting"),
        ({"card_penalty": 5}, "override it with a method"),
        ({"card_penalty": staticmethod(lambda card: 5)}, "override it with a method"),
        ({"hand_penalty": tr.rule(lambda self, hand: 5, cached=True)}, "not cached in the game"),
    ],
)
def test_a_slip_in_the_class_is_refused_where_it_is_written(body, words):
    with pytest.raises(tr.PluginError, match=f"variant 'slip': Slip.{next(iter(body))}") as caught:
        tr.variant("slip")(type("Slip", (LlamaRules,), body))
    assert words in str(caught.value)


@pytest.mark.parametrize(
    ("write", "words"),
    [
        (lambda: tr.variant(type("Bare", (Race,), {})), "with the name in brackets"),
        (lambda: tr.variant("x")(RaceState), "a subclass of its game's rules"),
        (lambda: tr.variant("x")(type("Any", (tr.Rules,), {})), "needs game="),
        (lambda: tr.variant("x", after="party"), "add brackets"),
        (lambda: tr.Variant.of(Race), "needs @tr.variant"),
    ],
)
def test_a_slip_in_the_decorator(write, words):
    with pytest.raises(tr.PluginError, match=words):
        write()


def written(base, name="slip", game=None, **body):
    return tr.variant(name, game=game)(type("Slip", (base,), body))


@pytest.mark.parametrize(
    ("cls", "words"),
    [
        (written(Race, worth=lambda self: 1), r"must be a function of \(self, number\)"),
        (written(Race, goal=0), "from 1 to 99"),
        (written(Race, skip=tr.action("pass")(lambda self, state: state)), "with no @action"),
        (written(OuchRules, game="race", stop=lambda self, state: state), "rule of another game"),
        (type("Bare", (Race,), {}), "Bare is not a variant"),
        (type("Heir", (Gentle,), {}), "Heir is not a variant"),
        (Gentle, "a variant of llama, not of race"),
    ],
)
def test_a_class_that_does_not_fit_is_refused_at_load(cls, words):
    with pytest.raises(tr.TabletopError, match=words):
        race(cls)


def test_a_variant_is_no_game():
    with pytest.raises(tr.SetupError, match="load llama with it in variants="):
        tr.load(Gentle, players=2)


def test_two_classes_that_bring_one_card_are_refused_and_super_is_left_as_it_was():
    def bringing(name, card):
        @tr.variant(name)
        class Bringing(Race):
            def deck(self):
                return super().deck().add(tr.Card(card))

            def worth(self, number):
                return super().worth(number) + len(super().deck())

        return Bringing

    with pytest.raises(tr.PluginError, match="both bring a card named 'x'"):
        race(bringing("a", "x"), bringing("b", "x"))
    ace = tr.refine(Race.deck)(lambda rules, previous: previous().add(tr.Card("ace")))
    game = race(variant(ace, name="a"), bringing("b", "x"))
    assert (texts(game.deck), game.rules.worth(0)) == (["ace", "x"], 1)


def test_a_subclass_of_a_variant_has_what_its_methods_rely_on():
    @tr.variant("open", changes=[tr.redeclare("hands", tr.public())], conflicts=["no-drama"])
    class Open(PartyRules):
        pass

    @tr.variant("big")
    class Big(Open):
        hand_size = 7

    game = tr.load("llama", players=2, variants=[Big])
    assert game.view(state := game.start(), None).table.hands == state.hands
    assert tr.Variant.of(Big).events == tr.Variant.of(PartyRules).events
    with pytest.raises(tr.PluginError, match="conflicts with 'no-drama'"):
        tr.load("llama", players=2, variants=[Big, "no-drama"])


class Charging(Race):
    """A base for variants, which is none itself."""

    fee = tr.setting(1, "A fee.")

    def _usual(self, number):
        return super().worth(number)

    @tr.rule
    def _stamp(self, state):
        return self.note(state, f"fee {self.fee}")


def charging(name, points):
    @tr.variant(name)
    class Charge(Charging):
        fee = points

        def worth(self, number):
            return self._usual(number) + self.fee

        def skip(self, state):
            return super().skip(state).schedule(Charging._stamp.later(), Charge.worth_noted.later())

        @tr.rule
        def worth_noted(self, state):
            return state.schedule(Charge.note.later(name))

        def note(self, state, word):
            return super().note(state, word)

    return Charge


def test_variants_of_one_base_class_each_keep_their_own_setting():
    game = race(charging("a", 10), charging("b", 100))
    assert (game.options["a.fee"], game.options["b.fee"], game.rules.worth(1)) == (10, 100, 111)


def test_variants_of_one_base_class_each_tell_and_look_up_their_own_value():
    def tolling(name, points):
        @tr.variant(name)
        class Toll(Charging):
            """It costs {fee}."""

            fee = points

            def worth(self, number):
                return super().worth(number) + self.option(Charging.fee)

        return Toll

    game = race(tolling("a", 10), tolling("b", 100))
    assert game.rules.worth(1) == 111
    assert re.findall(r"It costs (\d+)", game.how_to_play()) == ["10", "100"]
    with pytest.raises(tr.PluginError, match=r"the options a\.fee and b\.fee share a setting"):
        game.rules.option(Charging.fee)
    assert race(tolling("a", 7), tolling("b", 7)).rules.option(Charging.fee) == 7


def test_an_inherited_rule_is_scheduled_unless_two_variants_have_it():
    assert trail(race(charging("a", 10)), "pass") == ("fee 10", "a")
    with pytest.raises(tr.PluginError, match="two variants of this game have the rule _stamp"):
        trail(race(charging("a", 10), charging("b", 100)), "pass")


def test_a_cached_rule_that_lacks_self_is_named_when_it_is_called():
    class Forgetful(LlamaRules):
        @tr.rule(cached=True)
        def bonus():
            return 1

    with pytest.raises(TypeError, match=r"bonus\(\) takes 0 positional"):
        tr.load(Forgetful, players=2).rules.bonus()


def test_a_rule_can_be_asked_about_a_table_whose_draw_pile_is_hidden():
    blind = tr.Variant("blind", game="llama", changes=[tr.redeclare("draw_pile", tr.nobody())])
    game = tr.load("llama", players=2, variants=[blind])
    table = game.view(game.start(0), 0).table
    assert table.draw_pile is tr.HIDDEN
    assert game.rules.may_draw(table)


def test_calling_a_rule_through_its_class_points_to_super():
    direct = written(Race, worth=lambda self, number: Race.worth(self, number))
    with pytest.raises(tr.PluginError, match=r"write super\(\)\.worth"):
        race(direct).rules.worth(1)


def test_an_action_with_arguments_and_no_choices_is_told_so():
    with pytest.raises(
        tr.PluginError, match=r"takes far, which has no annotation.*or give choices="
    ):
        race(written(Race, hop=tr.action("hop")(lambda self, state, far: state)))
