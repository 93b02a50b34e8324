import copy
import pickle

import attrs
import pytest

import tabletop_rules as tr

ACE, KING, QUEEN = map(tr.Card, ["ace", "king", "queen"])


@attrs.frozen
class Suited(tr.Card):
    suit: str


def test_a_card_has_a_face_and_a_back():
    card = tr.Card("ace", back="red")
    assert (card.name, card.back, str(card)) == ("ace", "red", "ace")
    assert ACE.back == ""


def test_copies_of_a_card_are_equal_and_hash_alike():
    assert {tr.Card("ace"), tr.Card(name="ace", back="")} == {ACE}


def test_cards_differ_by_face_back_class_or_a_field_of_their_own():
    cards = [ACE, KING, tr.Card("ace", back="red"), Suited("ace", "cups"), Suited("ace", "wands")]
    assert [cards.count(card) for card in cards] == [1] * 5
    assert ACE != "ace"


@pytest.mark.parametrize("card", [ACE, Suited("ace", "cups", back="red"), tr.Unseen(back="red")])
def test_a_card_survives_pickling_and_copying(card):
    assert pickle.loads(pickle.dumps(card)) == copy.copy(card) == copy.deepcopy(card) == card


def test_a_card_is_frozen():
    with pytest.raises(AttributeError):
        ACE.name = "king"


def test_a_changed_copy_of_a_card_equals_one_made_afresh():
    assert attrs.evolve(Suited("ace", "cups"), suit="wands") == Suited("ace", "wands")


@pytest.mark.parametrize("name", ["", "two words", " ace", "ace\n", 3, None])
def test_a_cards_name_is_one_word(name):
    with pytest.raises(tr.SetupError, match="one word"):
        tr.Card(name)


def test_a_cards_back_is_text():
    with pytest.raises(tr.SetupError, match="back"):
        tr.Card("ace", back=3)


def test_an_unseen_card_shows_only_its_back():
    card = tr.Unseen(back="red")
    assert (card.back, str(card)) == ("red", "?red")
    assert card != tr.Unseen()
    with pytest.raises(AttributeError, match="unseen"):
        _ = card.suit


def test_a_deck_takes_cards_or_counts_and_keeps_their_order():
    deck = tr.Deck({KING: 2, QUEEN: 0, ACE: 1})
    assert deck == tr.Deck([KING, KING, ACE]) != tr.Deck([ACE, KING, KING])
    assert (len(deck), list(deck), deck.kinds) == (3, [KING, KING, ACE], (KING, ACE))


def test_a_deck_finds_a_card_by_name_in_any_letter_case():
    assert tr.Deck([ACE, KING]).card("King") == KING


def test_an_unknown_card_lists_the_valid_ones_and_suggests_the_nearest():
    with pytest.raises(tr.SetupError, match=r"'kin'.*did you mean 'king'.*ace or king"):
        tr.Deck([ACE, KING]).card("kin")


def test_changing_a_deck_gives_a_new_one():
    deck = tr.Deck([ACE, KING, ACE])
    assert deck.add(QUEEN, ACE).cards == (ACE, KING, ACE, QUEEN, ACE)
    assert deck.remove(ACE).cards == (KING, ACE)
    assert deck.where(lambda card: card != KING).cards == (ACE, ACE)
    assert deck.cards == (ACE, KING, ACE)


def test_a_deck_cannot_lose_more_copies_than_it_has():
    with pytest.raises(tr.SetupError, match="no king left"):
        tr.Deck([ACE, KING]).remove(KING, KING)


@pytest.mark.parametrize("twin", [tr.Card("ace", back="red"), tr.Card("ACE"), Suited("ace", "x")])
def test_two_different_cards_of_a_deck_cannot_share_a_name(twin):
    with pytest.raises(tr.SetupError, match="both named"):
        tr.Deck([ACE, twin])


@pytest.mark.parametrize(
    "cards", [{ACE: -1}, {ACE: 1.5}, {ACE: True}, {"ace": 1}, ["ace"], 5, [tr.Unseen()]], ids=repr
)
def test_a_deck_holds_only_whole_numbers_of_cards(cards):
    with pytest.raises(tr.SetupError):
        tr.Deck(cards)


@attrs.frozen(cache_hash=True)
class Illustrated(tr.Card):
    art: object = attrs.field(eq=False)


def test_a_field_that_is_not_compared_is_kept_but_makes_no_other_card():
    old, new = Illustrated("a", ["old"]), Illustrated("a", ["new"])
    assert (old.art, new.art) == (["old"], ["new"])
    assert {old} == {new} == {pickle.loads(pickle.dumps(old))} != {Illustrated("b", None)}
    assert tr.Deck([old, new]).kinds == (old,)
    assert tr.Hand([old]).remove(new) == tr.Hand()
    assert tr.Action("play", old) == tr.Action("play", new)


def test_the_standard_deck_has_each_rank_in_each_suit():
    deck = tr.standard_deck()
    assert len(deck) == len({(card.rank, card.suit) for card in deck}) == 52
    assert [str(card) for card in deck.cards[:5]] == ["2c", "2d", "2h", "2s", "3c"]
    assert (deck.card("10D").rank, deck.card("10d").suit) == ("10", "diamonds")
    assert [deck.card(name).value for name in ("2c", "10c", "jc", "ac")] == [2, 10, 11, 14]


def test_a_hand_of_playing_cards_is_in_the_order_of_their_values():
    deck = tr.standard_deck(jokers=3)
    assert str(tr.Pile(deck.cards[52:])) == "black-joker black-joker red-joker"
    assert tr.Hand(reversed(deck.cards)).cards == deck.cards
    assert pickle.loads(pickle.dumps(deck.card("qs"))) is deck.card("qs")


@pytest.mark.parametrize("jokers", [-1, 1.5, True, "2"])
def test_the_number_of_jokers_is_checked(jokers):
    with pytest.raises(tr.SetupError, match="whole number from 0"):
        tr.standard_deck(jokers=jokers)


def test_by_suit_the_deck_has_the_same_cards_in_another_order():
    deck = tr.standard_deck(jokers=1, by_suit=True)
    assert set(deck) == set(tr.standard_deck(jokers=1))
    assert [str(deck.cards[at]) for at in (0, 1, 12, 13, 51)] == ["2c", "3c", "ac", "2d", "as"]
