"""`move_cards`, and what each seat knows afterwards."""

from collections import Counter

import attrs
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import tabletop_rules as tr
from tests.engine.toys import variant

A, B, C, D, E, F, G, H = CARDS = [tr.Card(name) for name in "abcdefgh"]
EVERYONE = (0, 1, 2, None)


@attrs.frozen
class Table(tr.State):
    hands: tr.PerSeat[tr.Hand] = tr.owner_only((tr.Hand([A, B]), tr.Hand([C]), tr.Hand()))
    stock: tr.Pile = tr.count_only(tr.Pile([D, E, F]))
    discards: tr.Pile = tr.public(tr.Pile([G]))
    racks: tr.PerSeat[tr.Pile] = tr.each_seen_by(
        lambda state, seat, owner: seat not in (owner, None), (tr.Pile([H]), tr.Pile(), tr.Pile())
    )
    grid: tuple[tuple[tr.Pile, ...], ...] = tr.count_only(((tr.Pile(), tr.Pile()),))
    # Face up only while it is empty, so nobody sees a card arrive.
    chute: tr.Pile = tr.seen_by(lambda state, seat: not state.chute, tr.Pile())
    box: tr.Pile = tr.nobody(tr.Pile())
    count: int = tr.public(0)


@attrs.frozen
class Bags(tr.Piece):
    bags: tr.PerSeat[tr.Hand] = tr.owner_only((tr.Hand(),) * 3)


class Places(tr.Rules[Table]):
    name, player_counts = "places", (3,)

    def deck(self):
        return tr.Deck(CARDS)

    def empty_table(self):
        return Table()

    def legal_actions(self, state):
        return [tr.Action("wait")]

    @tr.action("wait")
    def wait(self, state):
        return state

    def scores(self, state):
        return (0, 0, 0)


def load(*changes):
    return tr.load(Places, players=3, variants=[variant(*changes, game="places", piece=Bags)])


GAME = load()
START, move = GAME.start(0), GAME.rules.move_cards


def seen(state, read, game=GAME):
    """A place as each seat and a spectator sees it."""
    return [str(read(game.view(state, seat).table)) for seat in EVERYONE]


def test_playing_and_drawing_give_what_evolve_gives():
    hands = (tr.Hand([B]), *START.hands[1:])
    assert move(START, A, ("hands", 0), "discards") == START.evolve(
        hands=hands, discards=tr.Pile([A, G])
    )
    assert move(START, 1, "stock", ("hands", 2)) == START.evolve(
        hands=(*START.hands[:2], tr.Hand([D])), stock=tr.Pile([E, F])
    )


@pytest.mark.parametrize(
    ("cards", "source", "more", "discards"),
    [
        (2, "stock", {}, "d e g"),
        (1, "stock", {"at": 1}, "e g"),
        (1, "stock", {"at": -1, "under": True}, "g f"),
        (0, "stock", {}, "g"),
        (F, "stock", {}, "f g"),
        ([B, A], ("hands", 0), {}, "b a g"),
        (START.hands[0], ("hands", 0), {"under": True}, "g a b"),
    ],
)
def test_cards_are_chosen_by_name_number_or_position(cards, source, more, discards):
    assert str(move(START, cards, source, "discards", **more).discards) == discards


def test_a_pile_may_be_its_own_target():
    assert move(START, 1, "stock", "stock", under=True).stock == tr.Pile([E, F, D])


def test_a_passed_card_is_known_to_its_giver_and_its_taker_alone():
    state = move(START, A, ("hands", 0), ("hands", 1))
    assert seen(state, lambda table: table.hands[1]) == ["a ?", "a c", "? ?", "? ?"]
    assert all(A in GAME.sample(GAME.view(state, 0), seed).hands[1] for seed in range(20))


def test_everyone_remembers_a_card_that_was_taken_from_a_public_place():
    state = move(START, 1, "discards", ("hands", 1))
    assert seen(state, lambda table: table.hands[1]) == ["g ?", "c g", "g ?", "g ?"]


def test_seen_by_names_further_witnesses():
    state = move(START, 1, "stock", ("hands", 2), seen_by=[0, None])
    assert seen(state, lambda table: table.hands[2]) == ["d", "?", "d", "d"]


def test_a_seat_loses_track_of_a_hand_only_when_a_card_leaves_it_unseen():
    shown = START.evolve(hands=tr.put(START.hands, 0, START.hands[0].shown_to(2)))
    assert GAME.view(move(shown, A, ("hands", 0), "discards"), 2).table.hands[0] == (
        tr.Hand([B]).shown_to(2)
    )
    passed = [move(shown, card, ("hands", 0), ("hands", 1)) for card in (A, B)]
    assert GAME.view(passed[0], 2) == GAME.view(passed[1], 2)


def test_knowledge_goes_along_with_a_whole_hand_and_with_the_top_of_a_pile():
    shown = START.evolve(hands=tr.put(START.hands, 0, START.hands[0].shown_to(2, only=B)))
    state = move(shown, shown.hands[0], ("hands", 0), ("hands", 1))
    assert str(GAME.view(state, 2).table.hands[1]) == "b ? ?"
    state = move(move(START, A, ("hands", 0), "stock"), 1, "stock", ("hands", 1))
    assert seen(state, lambda table: table.hands[1]) == ["a ?", "a c", "? ?", "? ?"]


def test_a_card_that_all_but_its_holder_see_stays_known_to_them():
    state = move(START, 1, ("racks", 0), ("grid", 0, 1))
    assert seen(state, lambda table: table.grid[0][1]) == ["?", "h", "h", "?"]


def test_who_sees_the_target_is_judged_after_the_move():
    assert seen(move(START, 1, "stock", "chute"), lambda table: table.chute) == ["?"] * 4


def test_cards_move_into_and_out_of_a_piece():
    state = move(START, A, ("hands", 0), (Bags, "bags", 0))
    assert seen(state, lambda table: table.piece(Bags).bags[0]) == ["a", "?", "?", "?"]
    assert move(state, A, (Bags, "bags", 0), ("hands", 0)) == START


def test_a_variants_redeclaration_counts():
    game = load(tr.redeclare("stock", tr.public()))
    state = game.rules.move_cards(game.start(0), 1, "stock", ("hands", 2))
    assert seen(state, lambda table: table.hands[2], game) == ["d"] * 4


def test_a_public_place_that_a_variant_hides_stays_hidden():
    game = load(tr.redeclare("discards", tr.count_only()))
    state = game.rules.move_cards(game.start(0), A, ("hands", 0), "discards")
    assert seen(state, lambda table: table.discards, game) == ["? ?"] * 4


def test_a_states_own_checks_run():
    @attrs.frozen
    class Careful(Table):
        def __attrs_post_init__(self):
            if len(self.discards) > 1:
                raise ValueError("too many")

    class Checked(Places):
        def empty_table(self):
            return Careful()

    game = tr.load(Checked, players=3)
    with pytest.raises(ValueError, match="too many"):
        game.rules.move_cards(game.start(), 1, "stock", "discards")


@pytest.mark.parametrize(
    ("arguments", "more", "words"),
    [
        ((1, "stok", "discards"), {}, "did you mean 'stock'"),
        ((1, "count", "discards"), {}, "unknown field of cards 'count'"),
        ((1, "stock", "hands"), {}, r"write \('hands', seat\)"),
        ((1, "stock", ("hands", 3)), {}, r"has nothing at \('hands', 3\)"),
        ((1, "stock", ("hands", -1)), {}, "indices from 0"),
        ((1, "stock", ("stock", 0)), {}, "has nothing at"),
        ((1, "stock", ("discards", 0)), {}, "has nothing at"),
        ((1, ("discards", 0), "box"), {}, "has nothing at"),
        ((1, "stock", ("grid", 0)), {}, "needs a further index"),
        ((1, "stock", ["hands", 0]), {}, "name a place as"),
        ((1, "stock", START.discards), {}, "unknown field of cards"),
        ((1, "stock", (Table, "stock")), {}, "no piece of this game"),
        ((4, "stock", "discards"), {}, "cannot take 4 cards from a pile of 3"),
        ((3, ("hands", 0), "discards"), {}, "cannot take 3 cards from a hand of 2"),
        ((1, ("hands", 0), "discards"), {"at": 1}, "a hand has no top"),
        ((True, "stock", "discards"), {}, "expected a list of cards"),
        ((C, ("hands", 0), "discards"), {}, "no c in this hand"),
        (([A, A], ("hands", 0), "discards"), {}, "no a in this hand"),
        (("a", ("hands", 0), "discards"), {}, "not its name"),
        ((D, "stock", "discards"), {"at": 1}, "needs a number of cards"),
        ((1, "stock", "discards"), {"at": 9}, "no position 9"),
        ((1, "stock", "discards"), {"seen_by": 1}, "a list of seats"),
        ((1, "stock", "discards"), {"seen_by": 0}, "a list of seats"),
    ],
)
def test_a_wrong_call_says_what_is_wrong(arguments, more, words):
    with pytest.raises(tr.TabletopError, match=words):
        move(START, *arguments, **more)


PLACES = ["stock", "discards", "box", "chute", ("grid", 0, 0), (Bags, "bags", 1)]
PLACES += [(field, seat) for field in ("hands", "racks") for seat in range(3)]


def read(state, where):
    words = [where] if isinstance(where, str) else [*where]
    value = getattr(state.piece(words.pop(0)) if words[0] is Bags else state, words.pop(0))
    for index in words:
        value = value[index]
    return value


def sees(state, seat, where):
    place = read(GAME.view(state, seat).table, where)
    return place is not tr.HIDDEN and tr.Unseen() not in place


@pytest.mark.slow
@settings(max_examples=150)
@given(st.data())
def test_no_card_is_lost_and_a_secret_choice_changes_no_other_seats_view(data):
    state = START
    for _ in range(10):
        source = data.draw(st.sampled_from([each for each in PLACES if read(state, each)]))
        target, place = data.draw(st.sampled_from(PLACES)), read(state, source)
        by_position = isinstance(place, tr.Pile) and data.draw(st.booleans())
        choices = [1] if by_position else place.cards
        results = [move(state, card, source, target) for card in choices]
        # Any seen_by takes the general path, which the quick one must agree with.
        assert results[0] == move(state, choices[0], source, target, seen_by=iter(()))
        for seat in EVERYONE:
            was_unseen = not sees(forget(state), seat, source)
            stays_unseen = not any(sees(forget(each), seat, target) for each in results)
            if was_unseen and stays_unseen:
                assert len({GAME.view(each, seat) for each in results}) == 1
        state = data.draw(st.sampled_from(results))
        assert Counter(card for where in PLACES for card in read(state, where)) == Counter(CARDS)
        for seat in EVERYONE:
            view = GAME.view(state, seat)
            assert GAME.view(GAME.sample(view, 1), seat) == view


def forget(state):
    """The state with no card marked as known."""

    def bare(value):
        if isinstance(value, tuple):
            return tuple(map(bare, value))
        return type(value)(value.cards)

    fields = ("hands", "stock", "discards", "racks", "grid", "chute", "box")
    state = state.evolve(**{name: bare(getattr(state, name)) for name in fields})
    return state.with_piece(Bags(bags=bare(state.piece(Bags).bags)))


def test_a_secret_reordering_of_a_whole_pile_does_not_show():
    state = START.evolve(stock=tr.Pile([E, F]).add(tr.Pile([D]).shown_to(2)))
    ends = [
        move(state, tr.Pile(order), "stock", ("grid", 0, 0)) for order in ([D, E, F], [D, F, E])
    ]
    assert GAME.view(ends[0], 2) == GAME.view(ends[1], 2)


def test_a_seat_that_knew_where_a_named_card_lay_keeps_track_of_the_pile():
    stock = tr.Pile([E, F]).shown_to(0, 1).add(tr.Pile([D]).shown_to(0))
    state = move(START.evolve(stock=stock), E, "stock", "discards")
    assert seen(state, lambda table: table.stock) == ["d f", "? ?", "? ?", "? ?"]


def test_a_seat_remembers_a_card_in_a_place_that_it_no_longer_sees():
    game = load(tr.redeclare("chute", tr.seen_by(lambda state, seat: seat == state.turn)))
    state = game.rules.move_cards(game.start(0), 1, "stock", "chute").with_turn(1)
    assert seen(state, lambda table: table.chute, game) == ["d", "d", "?", "?"]


def test_check_setup_may_move_cards():
    class Trying(Places):
        def check_setup(self):
            self.move_cards(self.empty_table(), 9, "stock", "discards")

    with pytest.raises(tr.SetupError, match="cannot take 9 cards"):
        tr.load(Trying, players=3)


HANDS = [("hands", seat) for seat in range(3)]
rotate = GAME.rules.rotate_cards


def test_hands_that_are_passed_round_are_remembered_by_each_seat_that_held_them():
    once = rotate(START, *HANDS)
    assert [str(hand) for hand in once.hands] == ["", "a b", "c"]
    assert seen(once, lambda table: table.hands[1]) == ["a b", "a b", "? ?", "? ?"]
    twice = rotate(once, *HANDS)
    assert seen(twice, lambda table: table.hands[2]) == ["a b", "a b", "a b", "? ?"]
    assert seen(twice, lambda table: table.hands[0]) == ["c", "c", "c", "?"]
    assert all(GAME.sample(GAME.view(once, 0), n).hands[1] == once.hands[1] for n in range(10))


def test_a_passed_hand_stays_known_as_cards_leave_it_face_up_but_not_face_down():
    passed = rotate(START, *HANDS)
    played, boxed = [move(passed, A, ("hands", 1), target) for target in ("discards", "box")]
    assert seen(played, lambda table: table.hands[1]) == ["b", "b", "?", "?"]
    assert seen(boxed, lambda table: table.hands[1]) == ["?", "b", "?", "?"]


def test_a_card_from_a_public_place_is_known_to_all_after_its_hand_is_passed():
    state = rotate(move(START, 1, "discards", ("hands", 1)), *HANDS)
    assert seen(state, lambda table: table.hands[2]) == ["g ?", "c g", "c g", "g ?"]


def test_two_places_are_swapped_and_each_keeps_its_type():
    state = rotate(START, ("hands", 0), "stock")
    assert (type(state.hands[0]), str(state.hands[0])) == (tr.Hand, "d e f")
    assert (type(state.stock), str(state.stock)) == (tr.Pile, "a b")
    assert seen(state, lambda table: table.stock) == ["a b", "? ?", "? ?", "? ?"]


def test_a_blind_swap_shows_nothing():
    state = rotate(move(START, 1, "stock", ("grid", 0, 0)), ("grid", 0, 0), ("grid", 0, 1))
    assert state.grid == ((tr.Pile(), tr.Pile([D])),)
    assert seen(state, lambda table: table.grid[0][1]) == ["?"] * 4


def test_rotating_takes_each_place_once():
    assert rotate(START) == START
    with pytest.raises(tr.SetupError, match="each pile or hand once"):
        rotate(START, ("hands", 0), ("hands", 1), ("hands", 0))
    with pytest.raises(tr.PluginError, match="name a place as 'field'"):
        rotate(START, HANDS)


def test_who_sees_rotated_cards_arrive_goes_by_the_state_afterwards():
    state = rotate(START, ("hands", 0), "chute")
    assert seen(state, lambda table: table.chute) == ["a b", "? ?", "? ?", "? ?"]
