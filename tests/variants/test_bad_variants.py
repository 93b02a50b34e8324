"""A variant that cannot work fails at load, with a PluginError that names it and the fix."""

import attrs
import pytest

import tabletop_rules as tr
from tests.engine.toys import (
    Race,
    RaceState,
    Secrets,
    Vote,
    after,
    fresh_code,
    race,
    secrets,
    variant,
)


def refused(*variants, load=race):
    with pytest.raises(tr.PluginError) as caught:
        load(*variants)
    for each in variants:
        assert repr(each.name) in str(caught.value)
    return str(caught.value)


def with_field(base, hint, field, name="extra"):
    return attrs.frozen(type("Extra", (base,), {"__annotations__": {name: hint}, name: field}))


@pytest.mark.parametrize(
    "function", [lambda rules, number: 1, lambda rules, previous, number, more: 1, 5]
)
def test_a_refinement_with_the_wrong_parameters(function):
    assert "(rules, previous, number)" in refused(variant(tr.refine(Race.worth)(function)))


@pytest.mark.parametrize("function", [lambda rules, previous, number: 1, 5])
def test_a_replacement_with_the_wrong_parameters(function):
    assert "(rules, number)" in refused(variant(tr.replace(Race.worth, function)))


def test_an_action_with_the_wrong_parameters():
    hop = tr.action("hop", choices=lambda rules: [1, 2])(lambda rules, state: state)
    assert "(state, choice)" in refused(variant(hop))


@pytest.mark.parametrize("rule", [Secrets.wait, Secrets.scores], ids=["marked", "unmarked"])
def test_a_rule_of_another_game(rule):
    assert "another game: use the rules of Race" in refused(variant(after(rule, print)))


def test_a_setting_of_another_game():
    house = variant(tr.replace(Race.goal, 9), game="secrets")
    assert "goal, a setting of another game" in refused(house, load=secrets)


def test_two_replacements_of_one_rule():
    one = variant(tr.replace(Race.worth, lambda rules, number: 1), name="a")
    other = variant(tr.replace(Race.worth, lambda rules, number: 2), name="b")
    assert "the rule worth" in refused(one, other)
    assert refused(one, other) == refused(other, one)


def test_a_cycle_in_after_names_only_the_variants_on_it():
    cycle = [variant(name="a", after=["b"], before=["c"]), variant(name="c", before=["b"])]
    with pytest.raises(tr.PluginError, match=r"variants 'a', 'b' and 'c' have no order.*cycle"):
        race(*cycle, variant(name="b"), variant(name="d", after=["a"]))


def test_a_missing_requires():
    assert "requires 'other': load that too" in refused(variant(requires=["other"]))


def test_a_conflict_declared_on_either_side():
    assert "leave one out" in refused(variant(name="a", conflicts=["b"]), variant(name="b"))
    assert "leave one out" in refused(variant(name="a"), variant(name="b", conflicts=["a"]))


def test_a_conflict_written_with_its_distribution_is_not_ignored():
    with pytest.raises(tr.PluginError, match="other"):
        race(variant(conflicts=["local:other"]), variant(name="other"))


@pytest.mark.parametrize("value", [0, "9"])
def test_a_value_that_the_setting_does_not_allow(value):
    assert "from 1 to 99" in refused(variant(tr.replace(Race.goal, value)))


@pytest.mark.parametrize(
    "change", [print, tr.refine(Race.worth), tr.rule(lambda rules: 1)], ids=type
)
def test_a_change_that_is_none(change):
    assert "refine, replace, redeclare, action or decision" in refused(variant(change))


def test_a_deck_that_is_no_deck():
    assert "must return a Deck" in refused(variant(after(Race.deck, list)))


def test_an_exception_at_load_names_the_variants_and_keeps_its_cause():
    with pytest.raises(tr.PluginError, match=r"race \+ house.*ZeroDivisionError") as caught:
        race(variant(after(Race.deck, lambda deck: 1 / 0)))
    assert isinstance(caught.value.__cause__, ZeroDivisionError)


@pytest.mark.parametrize(
    ("hint", "field", "words"),
    [
        (int, 0, "does not say who sees it"),
        (int, tr.private(), "does not say who sees it"),
        (int, tr.nobody(0), "pass resample="),
        (int, tr.owner_only(0, resample=fresh_code), "an entry for each seat"),
        (int, tr.count_only(0), "holds no pile or hand"),
        (tr.Pile, tr.nobody(tr.Pile(), resample=fresh_code), "leave out resample="),
        (tuple[tr.Pile, ...], tr.nobody(()), "only one pile may hide its size"),
        (tr.Pile | None, tr.public(None), "nests a Pile or a Hand"),
        (tuple[tr.Pile, int], tr.public(()), "nests a Pile or a Hand"),
    ],
)
def test_a_field_whose_declaration_could_not_work(hint, field, words):
    message = refused(variant(piece=with_field(tr.Piece, hint, field)))
    assert "the field extra" in message
    assert words in message


def test_a_second_pile_of_unknown_size():
    house = variant(game="secrets", piece=with_field(tr.Piece, tr.Pile, tr.nobody(tr.Pile())))
    assert "count_only()" in refused(house, load=secrets)


def test_an_undeclared_field_of_a_games_state():
    class Leaky(Race):
        def empty_table(self):
            return with_field(RaceState, int, 0)(points=(0, 0))

    with pytest.raises(tr.PluginError, match="game 'race': the field extra of Extra does not say"):
        tr.load("race", players=2, plugins=[Leaky])


def test_a_field_of_the_engine_cannot_be_declared_secret():
    class Shy(Race):
        def empty_table(self):
            secret = tr.nobody(0, resample=fresh_code)
            return with_field(RaceState, int, secret, name="turn")(points=(0, 0))

    with pytest.raises(tr.PluginError, match="turn"):
        tr.load("race", players=2, plugins=[Shy])


@pytest.mark.parametrize("body", [{"players": tr.setting(3, "The seats.")}, {"__init__": print}])
def test_rules_cannot_define_what_the_engine_sets_up(body):
    with pytest.raises(tr.PluginError, match=f"Odd cannot define {next(iter(body))}"):
        type("Odd", (Race,), body)


@pytest.mark.parametrize("piece", [type("Bare", (tr.Piece,), {}), Vote, tr.Piece()], ids=repr)
def test_a_piece_that_is_no_frozen_piece_class(piece):
    assert "subclass of Piece with @attrs.frozen" in refused(variant(piece=piece))


def test_two_variants_with_one_piece():
    piece = with_field(tr.Piece, int, tr.public(0))
    assert "of its own" in refused(variant(name="a", piece=piece), variant(name="b", piece=piece))


def test_redeclaring_a_field_that_is_not_there():
    assert "did you mean 'points'" in refused(variant(tr.redeclare("pionts", tr.public())))


@pytest.mark.parametrize(
    ("event", "words"),
    [
        (with_field(tr.Event, int, tr.owner_only()), "use private()"),
        (with_field(tr.Event, int, tr.private()), "the field 'seat', but there is none"),
        (with_field(tr.Event, str, "", name="text"), "rename it"),
        (type("Bare", (tr.Event,), {"__annotations__": {"seat": int}}), "@attrs.frozen"),
        (type("GameOver", (tr.Event,), {}), "'game-over'"),
        (Vote, "list Event classes"),
    ],
)
def test_an_event_that_could_not_work(event, words):
    assert words in refused(variant(events=[event]))


@pytest.mark.parametrize(
    ("decision", "words"),
    [
        (with_field(Vote, int, tr.private()), "cannot be secret"),
        (with_field(Vote, int, tr.nobody()), "cannot be secret"),
        (type("Idle", (tr.Decision,), {"actions": Vote.actions}), "must define apply"),
        (type("Mute", (tr.Decision,), {"apply": Vote.apply}), "must define actions"),
        (type("Wordy", (Vote,), {"actions": lambda rules: ["yes"]}), "write Action("),
        (Vote(0), "list Decision classes"),
    ],
)
def test_a_decision_that_could_not_work(decision, words):
    assert words in refused(variant(decisions=[decision]))


def test_two_decisions_of_one_kind():
    twin = type("Vote", (Vote,), {"actions": lambda rules: [tr.Action("aye")]})
    assert "'vote'" in refused(variant(name="a", decisions=[Vote]), variant(decisions=[twin]))


@pytest.mark.parametrize(
    ("write", "words"),
    [
        (lambda: tr.refine(Race._closed), "Race._closed is not open to variants"),
        (lambda: tr.replace(Race.move_cards, print), "not open to variants"),
        (lambda: tr.refine("worth"), "name a public method"),
        (lambda: tr.refine(Race.goal), "use replace"),
        (lambda: tr.replace(Race.goal), "replace(setting, value)"),
        (lambda: tr.redeclare("points", tr.public), "such as public()"),
        (lambda: tr.rule(cached=True)(lambda self, state: 0), "cannot be cached"),
        (lambda: tr.action(print), '@action("verb")'),
        (lambda: variant(after="other"), "add brackets"),
        (lambda: variant(conflicts=[variant()]), "by name"),
        (lambda: variant(settings={"loud": True}), "setting(...)"),
        (lambda: variant(settings={"a=b": tr.setting(1, "A number.")}), "one word"),
    ],
)
def test_a_slip_that_shows_at_once_fails_on_the_line_that_makes_it(write, words):
    with pytest.raises(tr.PluginError) as caught:
        write()
    assert words in str(caught.value)


def test_a_field_whose_type_cannot_be_found():
    assert "importable" in refused(variant(piece=with_field(tr.Piece, "Missing", tr.public(0))))


def test_a_deck_change_that_the_deck_cannot_take_names_the_variant():
    with pytest.raises(tr.SetupError, match=r"'house'.*no joker left"):
        race(variant(after(Race.deck, lambda deck: deck.remove(tr.Card("joker")))))
