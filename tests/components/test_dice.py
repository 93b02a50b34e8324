import pytest

import tabletop_rules as tr


def test_faces_are_names_in_the_order_given_and_may_repeat():
    assert tr.Die("2 1 star star").faces == ("2", "1", "star", "star")


def test_a_die_is_the_same_from_numbers_names_or_text():
    assert {tr.Die(range(1, 4)), tr.Die(["1", 2, "3"])} == {tr.Die("1 2 3")}


def test_a_die_is_frozen():
    with pytest.raises(AttributeError):
        tr.Die("a b").faces = ()


@pytest.mark.parametrize("faces", [[], "", ["two words"], [""], 6], ids=repr)
def test_a_die_needs_a_list_of_one_word_faces(faces):
    with pytest.raises(tr.SetupError, match="face"):
        tr.Die(faces)
