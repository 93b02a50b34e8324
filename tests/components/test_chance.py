import hashlib
import io
import pickle
import random
from collections import Counter
from itertools import permutations, product

import pytest
from hypothesis import given
from hypothesis import strategies as st

import tabletop_rules as tr
from tests.components.uniformity import is_uniform

CARDS = [tr.Card(str(number)) for number in range(20)]
D6 = tr.Die(range(1, 7))
texts = st.text("a7: é🦙")
seeds = st.integers() | texts


def documented_draw(seed, stream, number):
    """The algorithm as its documentation words it, sharing no code with the library."""
    text = f"{len(stream)}:{stream}:{number}:{seed}"
    return io.BytesIO(hashlib.shake_128(text.encode()).digest(10_000))


def pick(draw, things):
    return int.from_bytes(draw.read(8), "little") % things


def documented_shuffle(cards, seed, stream, number):
    draw = documented_draw(seed, stream, number)
    holders = {draw.read(1): index for index in range(min(len(cards), 255))}
    pile = [cards[holders[slot]] for slot in sorted(holders)]
    for index in sorted(set(range(len(cards))) - set(holders.values())):
        pile.insert(pick(draw, len(pile) + 1), cards[index])
    return pile


@pytest.mark.parametrize("size", [0, 1, 2, 20, 56, 100, 168, 169, 254, 255, 256, 400])
def test_shuffles_of_any_size_follow_the_documented_algorithm(size):
    cards, chance = [tr.Card(str(number)) for number in range(size)], tr.Chance(size)
    for number in range(20):
        pile, chance = chance.shuffle(cards)
        assert list(pile) == documented_shuffle(cards, size, "shuffles", number)


@given(seeds, texts)
def test_any_seed_and_stream_follow_the_documented_algorithm(seed, stream):
    pile, _ = tr.Chance(seed).shuffle(tr.Deck(CARDS), stream=stream)
    assert list(pile) == documented_shuffle(CARDS, seed, stream, 0)


@given(seeds)
def test_rolls_follow_the_documented_algorithm(seed):
    dice, chance = [D6, tr.Die("a b"), tr.Die("x x y")], tr.Chance(seed)
    for number in range(3):
        faces, chance = chance.roll(dice)
        draw = documented_draw(seed, "rolls", number)
        assert list(faces) == [die.faces[pick(draw, len(die.faces))] for die in dice]


def test_a_fixed_seed_gives_these_results_for_good():
    assert str(tr.Chance(7).shuffle(CARDS[:10])[0]) == "7 5 3 0 4 1 9 6 2 8"
    assert " ".join(tr.Chance(7).roll([D6] * 8)[0]) == "5 2 2 2 2 3 2 4"


def test_every_order_is_as_likely_over_consecutive_seeds():
    orders = Counter(tr.Chance(seed).shuffle(CARDS[:4])[0].cards for seed in range(6000))
    assert is_uniform(orders, list(permutations(CARDS[:4])))


def test_every_card_is_as_likely_in_every_position_along_one_stream():
    chance, places = tr.Chance("uniform"), Counter()
    for _ in range(2000):
        pile, chance = chance.shuffle(CARDS)
        places.update(enumerate(pile))
    assert is_uniform(places, list(product(range(len(CARDS)), CARDS)))


def test_the_first_and_the_last_card_of_a_large_deck_land_anywhere():
    cards = [tr.Card(str(number)) for number in range(300)]
    piles = [tr.Chance(seed).shuffle(cards)[0].cards for seed in range(600)]
    for card in (cards[0], cards[-1]):
        assert is_uniform(Counter(pile.index(card) // 30 for pile in piles), range(10))


def test_two_dice_are_fair_and_independent():
    rolls = Counter(tr.Chance(seed).roll([D6, D6])[0] for seed in range(6000))
    assert is_uniform(rolls, list(product(D6.faces, repeat=2)))


def test_the_uniformity_test_catches_the_classic_biased_shuffle():
    generator, orders = random.Random(0), Counter()
    for _ in range(6000):
        cards = list(range(4))
        for at in range(4):
            other = generator.randrange(4)
            cards[at], cards[other] = cards[other], cards[at]
        orders[tuple(cards)] += 1
    assert not is_uniform(orders, list(permutations(range(4))))


def test_using_chance_leaves_it_as_it_was():
    chance = tr.Chance(7)
    first, after = chance.shuffle(CARDS)
    assert chance.shuffle(CARDS) == (first, after)
    assert after != chance == tr.Chance(7)
    assert after.shuffle(CARDS)[0] != first


def test_each_stream_has_its_own_counter():
    _, busy = tr.Chance(7).roll([D6])
    _, busy = busy.shuffle(CARDS, stream="reshuffles")
    assert busy.shuffle(CARDS)[0] == tr.Chance(7).shuffle(CARDS)[0]


def test_the_order_in_which_streams_were_used_leaves_no_trace():
    one = tr.Chance(7).roll([D6])[1].shuffle(CARDS)[1]
    other = tr.Chance(7).shuffle(CARDS)[1].roll([D6])[1]
    assert {one} == {other}


def test_a_seed_and_a_stream_cannot_be_mistaken_for_another_pair():
    one, _ = tr.Chance("0:b").shuffle(CARDS, stream="a")
    other, _ = tr.Chance("b").shuffle(CARDS, stream="a:0")
    assert one != other


def test_a_number_and_its_text_are_one_seed():
    assert tr.Chance(7) == tr.Chance("7") != tr.Chance("07")


def test_no_seed_takes_128_bits_from_secrets(monkeypatch):
    assert tr.Chance() != tr.Chance()
    monkeypatch.setattr("secrets.randbits", lambda bits: 1000 + bits)
    assert tr.Chance() == tr.Chance(1128)


@pytest.mark.parametrize("seed", [7.0, True, b"7", [7], random.Random(7)], ids=type)
def test_a_seed_is_a_whole_number_or_text(seed):
    with pytest.raises(tr.SetupError, match="a seed is"):
        tr.Chance(seed)


def test_the_global_generator_is_left_alone():
    before = random.getstate()
    tr.Chance().shuffle(CARDS)[1].roll([D6])
    assert random.getstate() == before


def test_no_text_shows_the_seed():
    chance = tr.Chance("hush-hush")
    assert "hush" not in f"{chance} {chance!r} {chance.shuffle(CARDS)}"


def test_chance_goes_on_where_it_was_after_pickling():
    _, chance = tr.Chance(7).shuffle(CARDS)
    assert pickle.loads(pickle.dumps(chance)).shuffle(CARDS) == chance.shuffle(CARDS)


def test_a_shuffle_makes_everyone_lose_track():
    pile = tr.Pile(CARDS)
    assert tr.Chance(7).shuffle(pile.shown_to(0, None)) == tr.Chance(7).shuffle(pile)


def test_a_set_is_not_shuffled_since_its_order_differs_between_runs():
    with pytest.raises(tr.SetupError):
        tr.Chance(7).shuffle(set(CARDS))


def test_a_roll_takes_a_list_of_dice():
    with pytest.raises(tr.SetupError, match="dice"):
        tr.Chance(7).roll(D6)
