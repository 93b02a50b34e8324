import pickle

import pytest

import tabletop_rules as tr

CARDS = [tr.Card(name) for name in ["1", "1", "2", "King"]]
DICE = [tr.Die("1 2 3"), tr.Die("1 Star")]


def scripted(*args, **kwargs):
    return tr.Chance(7, script=tr.Script(*args, **kwargs))


def test_a_shuffle_lists_the_cards_top_first():
    first, chance = scripted([["2", "1", "King", "1"], ["1", "2", "1", "King"]]).shuffle(CARDS)
    second, _ = chance.shuffle(CARDS)
    assert (str(first), str(second)) == ("2 1 King 1", "1 2 1 King")


def test_a_name_may_be_a_number_a_card_or_in_another_letter_case():
    pile, _ = scripted([["king", 2, CARDS[0], " 1 "]]).shuffle(CARDS)
    assert pile == tr.Pile(reversed(CARDS))


def test_a_roll_lists_a_face_for_each_die():
    assert scripted(rolls=[[3, "star"]]).roll(DICE)[0] == ("3", "Star")


def test_where_a_list_runs_out_the_seed_takes_over_as_if_it_had_dealt_all_along():
    many = [tr.Card(str(number)) for number in range(20)]
    _, after_script = scripted([many]).shuffle(many)
    _, after_seed = tr.Chance(7).shuffle(many)
    assert after_script.shuffle(many)[0] == after_seed.shuffle(many)[0]


def test_other_streams_are_scripted_by_name():
    chance = scripted(streams={"extra": [["King", 2, 1, 1]]})
    assert str(chance.shuffle(CARDS, stream="extra")[0]) == "King 2 1 1"
    assert chance.shuffle(CARDS)[0] == tr.Chance(7).shuffle(CARDS)[0]


def test_a_script_is_a_value():
    script = tr.Script([[1, 2]], [["a"]])
    same = tr.Script(streams={"rolls": [("a",)], "shuffles": iter([iter("12")]), "unused": []})
    assert {script} == {same, pickle.loads(pickle.dumps(script))}
    assert script.streams == {"shuffles": (("1", "2"),), "rolls": (("a",),)}


def test_a_script_does_not_follow_the_lists_it_was_made_from():
    entry = ["1", "2"]
    script = tr.Script([entry])
    entry.clear()
    script.streams.clear()
    assert script == tr.Script([["1", "2"]])


def test_an_empty_script_is_no_script():
    assert scripted() == tr.Chance(7) != scripted(rolls=[[1]])


def test_no_text_shows_a_scripts_entries():
    script = tr.Script([["hush"]], [["hush"]])
    assert "hush" not in f"{script} {script!r} {tr.Chance(script=script)!r}"


@pytest.mark.parametrize(
    ("entry", "fault"),
    [
        (["1", "2", "King"], "lacks 1 x '1'"),
        (["1", "1", "1", "2", "King"], "too many: 1 x '1'"),
        (["1", "1", "2", "queen"], "too many: 1 x 'queen'.*lacks 1 x 'king'"),
        ([], "lacks"),
    ],
)
def test_a_shuffle_that_the_cards_cannot_give_is_refused(entry, fault):
    with pytest.raises(tr.SetupError, match=f"entry 1 of the script's shuffles.*4 cards.*{fault}"):
        scripted([entry]).shuffle(CARDS)


@pytest.mark.parametrize(
    ("entry", "fault"),
    [([1], "each die: 2, not 1"), ([1, 1, 1], "2, not 3"), ([1, 2], "die 2 shows 1 or Star")],
)
def test_a_roll_that_the_dice_cannot_give_is_refused(entry, fault):
    with pytest.raises(tr.SetupError, match=f"entry 1 of the script's rolls.*{fault}"):
        scripted(rolls=[entry]).roll(DICE)


@pytest.mark.parametrize(
    "arguments",
    [
        {"shuffles": "1 2 3"},
        {"shuffles": ["1", "2"]},
        {"shuffles": [{"1", "2"}]},
        {"shuffles": None},
        {"rolls": [1, 2]},
        {"rolls": [[1.0]]},
        {"rolls": [[True]]},
        {"rolls": [[[1]]]},
        {"streams": [["1"]]},
        {"streams": {1: [["1"]]}},
        {"rolls": [[1]], "streams": {"rolls": [[2]]}},
    ],
)
def test_a_script_of_the_wrong_shape_is_refused(arguments):
    with pytest.raises(tr.SetupError, match="script"):
        tr.Script(**arguments)


def test_bare_lists_are_no_script():
    with pytest.raises(tr.SetupError, match="Script"):
        tr.Chance(7, script=[["1"]])
