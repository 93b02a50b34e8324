import pytest

import tabletop_rules as tr
from tabletop_rules.rules.settings import OptionText
from tests.engine.toys import Race, race, variant


def value_of(setting, *given):
    """What the rules read for a variant's setting, with the caller's value if one is given."""
    options = {"house.it": given[0]} if given else {}
    game = race(variant(settings={"it": setting}), options=options)
    assert game.options["house.it"] == game.rules.option(setting)
    return game.rules.option(setting)


def sorted_words(value):
    if not isinstance(value, tuple):
        raise tr.SetupError("give a list of words")
    return sorted(value)


def test_an_option_sets_what_the_rules_read_in_that_game_alone():
    short, usual = race(options={"goal": 1}), race()
    assert (short.rules.goal, usual.rules.goal) == (1, 5)
    assert short.is_over(short.apply(short.start(), "add 1"))


def test_an_unknown_option_lists_the_valid_ones_and_suggests_the_nearest():
    with pytest.raises(tr.SetupError, match=r"'gaol'.*did you mean 'goal'.*choose from goal"):
        race(options={"gaol": 1})


def test_a_variants_option_needs_its_prefix():
    with pytest.raises(tr.SetupError, match=r"did you mean 'house\.loud'"):
        race(variant(settings={"loud": tr.setting(False, "Shout.")}), options={"loud": True})


def test_the_option_of_a_variant_that_is_not_loaded_is_refused():
    with pytest.raises(tr.SetupError, match=r"unknown option 'house\.loud'"):
        race(options={"house.loud": True})


@pytest.mark.parametrize("value", [0, 100, "5", 5.0, True, None, [5]], ids=repr)
def test_a_value_of_the_wrong_type_or_out_of_range_is_refused_with_the_range(value):
    with pytest.raises(tr.SetupError, match="option goal: expected a whole number from 1 to 99"):
        race(options={"goal": value})


@pytest.mark.parametrize("value", [1, 99])
def test_the_ends_of_a_range_are_in_it(value):
    assert race(options={"goal": value}).options["goal"] == value


@pytest.mark.parametrize("value", [1, 0, "true", None])
def test_a_switch_takes_only_true_or_false(value):
    with pytest.raises(tr.SetupError, match=r"house\.it: expected true or false"):
        value_of(tr.setting(False, "A switch."), value)


def test_a_value_outside_the_choices_lists_them():
    side = tr.setting("left", "A side.", choices=["left", "right"])
    assert (value_of(side), value_of(side, "right")) == ("left", "right")
    with pytest.raises(tr.SetupError, match="'left' or 'right', not 'up'"):
        value_of(side, "up")


def test_a_whole_number_serves_for_a_fraction():
    assert repr(value_of(tr.setting(0.5, "A share."), 1)) == "1.0"


def test_an_optional_limit_takes_none_or_a_number_in_range():
    limit = tr.setting(None, "A limit, if any.", minimum=1)
    assert (value_of(limit), value_of(limit, 3), value_of(limit, None)) == (None, 3, None)
    for wrong in (0, "many"):
        with pytest.raises(tr.SetupError, match=r"option house\.it"):
            value_of(limit, wrong)


def test_lists_and_mappings_are_frozen_copies():
    given = {"row": [1, [2]]}
    value = value_of(tr.setting({}, "A table."), given)
    given["row"].clear()
    assert value == {"row": (1, (2,))}
    with pytest.raises(TypeError):
        value["row"] = ()


def test_the_order_of_a_mappings_keys_does_not_make_another_game():
    house = variant(settings={"it": tr.setting({}, "A table.")})
    one, other = ({"house.it": value} for value in ({"a": 1, "b": 2}, {"b": 2, "a": 1}))
    assert race(house, options=one) == race(house, options=other)


def test_a_value_that_a_record_could_not_hold_is_refused(tmp_path):
    endless = []
    endless.append(endless)
    for value in (tmp_path, {1}, {1: 2}, b"x", float("nan"), 2**53, tr.Card("a"), endless):
        with pytest.raises(tr.SetupError, match=r"option house\.it"):
            value_of(tr.setting((), "A list."), [value])


def test_a_check_gives_the_canonical_value_or_refuses():
    words = tr.setting((), "Some words.", check=sorted_words)
    assert value_of(words, ["b", "a"]) == ("a", "b")
    with pytest.raises(tr.SetupError, match=r"option house\.it: give a list of words"):
        value_of(words, 3)


def test_a_setting_may_go_by_another_name_than_its_attribute():
    class Valued(Race):
        usual_worth = tr.setting(1, "What a move scores.", name="worth")

    game = tr.load("race", players=2, options={"worth": 4}, plugins=[Valued])
    assert (game.rules.usual_worth, game.options) == (4, {"goal": 5, "worth": 4})


def test_load_never_reads_text_as_a_path():
    def read(path):
        raise AssertionError("only the command line may read a file")

    assert value_of(tr.setting("", "A text.", from_text=read), "deck.csv") == "deck.csv"


def test_only_a_typed_path_reaches_the_reader_of_files(tmp_path):
    path = tmp_path / "motto.txt"
    path.write_bytes(b"onward")
    motto = tr.setting("", "A text.", from_file=lambda data: (data.decode(), "a word", ["short"]))
    assert value_of(motto, str(path)) == str(path)
    typed = OptionText(str(path))
    with pytest.warns(UserWarning, match=r"motto\.txt: short"):
        assert value_of(motto, typed) == "onward"
    assert typed.summaries == ["a word"]


def test_a_file_that_is_missing_or_wrong_is_refused_by_its_name(tmp_path):
    number = tr.setting(0, "A number.", from_file=lambda data: (int(data), "", []))
    typed = OptionText(str(tmp_path / "n.txt"))
    with pytest.raises(tr.SetupError, match=r"cannot read the file .*n\.txt"):
        value_of(number, typed)
    (tmp_path / "n.txt").write_text("ten")
    with pytest.raises(tr.SetupError, match=r"option house\.it: .*n\.txt: invalid literal"):
        value_of(number, typed)


def test_a_variant_changes_the_default_and_the_callers_option_overrides_it():
    long = variant(tr.replace(Race.goal, 9))
    assert (race(long).rules.goal, race(long, options={"goal": 5}).rules.goal) == (9, 5)


def test_a_variant_may_change_the_default_of_another_variants_setting():
    loud = tr.setting(False, "Shout.")
    game = race(variant(settings={"loud": loud}), variant(tr.replace(loud, True), name="party"))
    assert game.options["house.loud"] is True


def test_variants_may_agree_on_a_value():
    one, other = (variant(tr.replace(Race.goal, 9), name=name) for name in "ab")
    assert race(one, other).rules.goal == 9


def test_variants_that_disagree_on_a_value_fail_unless_the_caller_chooses():
    rivals = (
        variant(tr.replace(Race.goal, 8), name="a"),
        variant(tr.replace(Race.goal, 9), name="b"),
    )
    with pytest.raises(tr.PluginError, match=r"'a' and 'b'.*goal"):
        race(*rivals)
    assert race(*rivals, options={"goal": 7}).rules.goal == 7


def test_a_plain_value_in_a_subclass_is_a_new_default_that_variants_can_still_change():
    class Long(Race):
        goal = 9

    short = variant(tr.replace(Race.goal, 3))
    assert tr.load("race", players=2, plugins=[Long]).options == {"goal": 9}
    assert tr.load("race", players=2, variants=[short], plugins=[Long]).rules.goal == 3
