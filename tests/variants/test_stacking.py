from itertools import permutations

import attrs
import pytest

import tabletop_rules as tr
from tabletop_llama import LLAMA, LlamaRules
from tests.engine.toys import CARDS, Race, Secrets, after, race, secrets, texts, variant


def signing(name, **order):
    """A variant whose refinement leaves its name on the trail after those that it wraps."""
    sign = after(Race.set_up, lambda state: state.evolve(trail=(*state.trail, name)))
    return variant(sign, name=name, **order)


def order_of(*variants):
    """The order of the refinements, innermost first, however the caller lists the variants."""
    games = [race(*listed) for listed in permutations(variants)]
    (game,) = set(games)
    assert {each.start().trail for each in games} == {game.variants}
    return " ".join(game.variants)


def score_for_adding_two(*variants):
    game = race(*variants, options={"goal": 99})
    return game.scores(game.apply(game.start(), "add 2"))[0]


@tr.refine(Race.worth)
def double(rules, previous, number):
    return 2 * previous(number)


@tr.replace(Race.worth)
def ten(rules, number):
    return 10


def test_the_function_form_changes_a_shipped_game():
    extra = tr.setting(1, "What each card costs on top.")

    @tr.refine(LlamaRules.card_penalty)
    def dearer(rules, previous, card):
        return previous(card) + rules.option(extra)

    changes = [dearer, tr.replace(LlamaRules.hand_size, 3), tr.redeclare("hands", tr.public())]
    house = tr.Variant("house", game="llama", changes=changes, settings={"extra": extra})
    game = tr.load("llama", players=2, variants=[house], options={"house.extra": 2})
    state = game.start(1)
    assert (game.rules.card_penalty(LLAMA), len(state.hands[0])) == (12, 3)
    assert game.view(state, None).table.hands == state.hands


def test_a_refinement_wraps_the_rule_wherever_the_game_calls_it():
    assert score_for_adding_two(variant(double)) == 4


def test_a_replacement_stands_in_for_the_rule():
    assert score_for_adding_two(variant(ten)) == 10


@pytest.mark.parametrize("names", ["ab", "ba"])
def test_replacements_apply_first_and_refinements_wrap_them(names):
    assert score_for_adding_two(variant(double, name=names[0]), variant(ten, name=names[1])) == 20


def test_two_variants_may_share_one_replacement():
    assert score_for_adding_two(variant(ten, name="a"), variant(ten, name="b")) == 10


def test_a_variants_own_refinements_stack_in_the_order_listed():
    assert score_for_adding_two(variant(after(Race.worth, lambda points: points + 1), double)) == 6


def test_a_variant_leaves_other_games_of_the_same_rules_alone():
    plain = race()
    race(variant(ten, tr.replace(Race.goal, 9)))
    assert (plain.rules.worth(2), race().rules.worth(2), race().rules.goal) == (2, 2, 5)


def test_without_a_declared_order_a_later_name_wraps_an_earlier_one():
    assert order_of(signing("c"), signing("a"), signing("b")) == "a b c"


def test_after_and_before_come_before_the_name():
    assert order_of(signing("a", after=["c"]), signing("b"), signing("c")) == "b c a"
    assert order_of(signing("a"), signing("b", before=["a"]), signing("c", before=["b"])) == "c b a"


def test_after_and_before_ignore_absent_variants():
    assert order_of(signing("a", after=["gone"]), signing("b", before=["gone"])) == "a b"


def test_requires_and_conflicts_are_content_with_the_right_company():
    assert order_of(signing("a"), signing("b", requires=["a"], conflicts=["gone"])) == "a b"


def test_the_order_in_which_variants_are_listed_changes_no_state_and_no_action_id():
    one, other = (
        variant(tr.action(name)(lambda rules, state: state), name=name) for name in ("hop", "jump")
    )
    assert race(one, other).actions == race(other, one).actions
    assert race(one, other).start(7) == race(other, one).start(7)


def test_a_rule_of_the_core_may_be_named_through_its_base_class():
    game = race(variant(after(tr.Rules.scores, lambda scores: tuple(n + 1 for n in scores))))
    assert game.scores(game.start()) == (1, 1, 1)


def test_a_variant_fits_a_subclass_that_overrides_the_rule_and_the_setting():
    class Sprint(Race):
        goal = tr.setting(3, "The points that end the game.")

        def worth(self, number):
            return super().worth(number) + 1

    house = variant(double, tr.replace(Race.goal, 9))
    rules = tr.load("race", players=2, variants=[house], plugins=[Sprint]).rules
    assert (rules.worth(2), rules.goal) == (6, 9)


def test_a_rule_with_a_keyword_only_parameter_can_be_refined():
    class Loud(Race):
        @tr.rule
        def cheer(self, word, *, times=1):
            return word * times

    @tr.refine(Loud.cheer)
    def shout(rules, previous, word, *, times=1):
        return previous(word, times=times).upper()

    game = tr.load("race", players=2, variants=[variant(shout)], plugins=[Loud])
    assert game.rules.cheer("ha", times=2) == "HAHA"


def test_a_cached_rule_remembers_its_refined_result_for_each_game_apart():
    asked = []

    class Cached(Race):
        @tr.rule(cached=True)
        def worth(self, number):
            asked.append(number)
            return number + self.players

    two, three = (
        tr.load("race", players=n, variants=[variant(double)], plugins=[Cached]) for n in (2, 3)
    )
    assert [game.rules.worth(1) for game in (two, three, two)] == [6, 8, 6]
    assert asked == [1, 1]


def adding(card, name):
    return variant(after(Secrets.deck, lambda deck: deck.add(card)), name=name, game="secrets")


def test_the_actions_follow_from_the_final_deck():
    name_it = tr.action("name", choices=lambda rules: rules.deck().kinds)(lambda r, s, card: s)
    game = secrets(variant(name_it, name="a", game="secrets"), adding(tr.Card("joker"), "z"))
    assert list(game.deck) == [*CARDS, tr.Card("joker")]
    assert texts(game.actions)[-1] == "name joker"


def test_two_variants_may_both_add_copies_of_a_card_of_the_game():
    assert secrets(adding(CARDS[0], "a"), adding(CARDS[0], "b")).deck.cards.count(CARDS[0]) == 3


def test_doubling_the_deck_does_not_claim_another_variants_cards():
    twice = variant(after(Secrets.deck, lambda deck: deck.add(*deck)), name="z", game="secrets")
    assert len(secrets(adding(tr.Card("joker"), "a"), twice).deck) == 50


@pytest.mark.parametrize("rival", [tr.Card("joker"), tr.Card("Joker", back="red")], ids=repr)
def test_two_variants_cannot_claim_one_card_name(rival):
    with pytest.raises(tr.PluginError, match=r"'a' and 'b'.*'joker'"):
        secrets(adding(tr.Card("joker"), "a"), adding(rival, "b"))


def test_two_variants_cannot_claim_one_notation():
    one = variant(tr.action("hop")(lambda rules, state: state), name="a")
    other = variant(tr.action("HOP")(lambda rules, state: state), name="b")
    with pytest.raises(tr.PluginError, match=r"'a'.*'b'.*notation 'HOP'"):
        race(one, other)


def test_a_variant_cannot_claim_a_notation_of_the_game():
    with pytest.raises(tr.PluginError, match=r"'race'.*'house'.*notation 'pass'"):
        race(variant(tr.action("pass")(lambda rules, state: state)))


def test_two_variants_cannot_claim_one_event_kind():
    one, other = (attrs.frozen(type("Cheered", (tr.Event,), {})) for _ in range(2))
    with pytest.raises(tr.PluginError, match=r"'a'.*'b'.*'cheered'"):
        race(variant(name="a", events=[one]), variant(name="b", events=[other]))
    assert race(variant(name="a", events=[one]), variant(name="b", events=[one])).variants


def test_two_variants_cannot_redeclare_one_field_differently():
    one = variant(tr.redeclare("bag", tr.public()), name="a", game="secrets")
    other = variant(tr.redeclare("bag", tr.backs_only()), name="b", game="secrets")
    with pytest.raises(tr.PluginError, match=r"'a' and 'b'.*bag"):
        secrets(one, other)
