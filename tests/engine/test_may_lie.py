"""Samples obey `may_lie`, find a deal wherever there is one, and are uniform among the deals."""

from collections import Counter
from itertools import permutations
from random import Random

import attrs
import pytest
from hypothesis import given
from hypothesis import strategies as st

import tabletop_rules as tr
from tabletop_rules.engine.sampling import dealing
from tests.engine.toys import CARDS, Secrets, secrets, variant


@attrs.frozen
class RowState(tr.State):
    row: tr.Pile = tr.count_only(tr.Pile())


def row_view(names, allowed):
    """A game with one face-down row, in which `allowed[index]` may lie at each index."""

    class Row(tr.Rules[RowState]):
        name, player_counts = "row", (1,)

        def deck(self):
            return tr.Deck(map(tr.Card, names))

        def empty_table(self):
            return RowState(row=tr.Pile(self.deck()))

        def legal_actions(self, state):
            return [tr.Action("wait")]

        @tr.action("wait")
        def wait(self, state):
            return state

        def scores(self, state):
            return (0,)

        def may_lie(self, view, spot, card):
            return card.name in allowed[spot.index]

    game = tr.load(Row, players=1)
    return game, game.view(game.start(0), 0)


def rows(names, allowed, count):
    game, view = row_view(names, allowed)
    return [[card.name for card in game.sample(view, seed).row] for seed in range(count)]


def fitting(names, allowed):
    return [row for row in permutations(names) if all(map(lambda a, n: n in a, allowed, row))]


def chances(deals):
    counts = Counter([pair for deal in deals for pair in enumerate(deal)])
    return {pair: count / len(deals) for pair, count in counts.items()}


@pytest.fixture(params=["counted", "walked"])
def method(request, monkeypatch):
    if request.param == "walked":
        monkeypatch.setattr(dealing, "MOST_STEPS", 0)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("names", "allowed"),
    [
        # Dealing spot by spot would give the first an a half of the time, where a third is right.
        ("abc", ["ab", "abc", "bc"]),
        ("aabbcd", ["ab", "abc", "abcd", "abcd", "cd", "ad"]),
        ("abcdefg", ["abcdefg"[: n + 2] for n in range(7)]),
        # No two cards can change places here.
        ("abcde", ["ab", "bc", "cd", "de", "ea"]),
    ],
)
def test_each_cards_chance_of_each_place_is_that_of_exact_enumeration(method, names, allowed):
    exact, drawn = chances(fitting(names, allowed)), chances(rows(names, allowed, 6000))
    assert drawn.keys() == exact.keys()
    assert drawn == pytest.approx(exact, abs=0.02)


@given(st.data(), st.text("abcd", min_size=1, max_size=6), st.booleans())
def test_a_deal_is_found_exactly_where_one_exists(data, names, is_walked):
    allowed = [data.draw(st.sets(st.sampled_from("abcd"))) for _ in names]
    possible = fitting(names, allowed)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(dealing, "MOST_STEPS", 0 if is_walked else dealing.MOST_STEPS)
        if possible:
            assert {tuple(row) for row in rows(names, allowed, 5)} <= set(possible)
        else:
            with pytest.raises(tr.PluginError, match="may_lie"):
                rows(names, allowed, 1)


def test_the_only_deal_of_two_hundred_cards_is_found(method):
    names = [f"c{n}" for n in range(200)]
    assert rows(names, [names[n:] for n in range(200)], 2) == [names, names]


def test_limits_that_are_too_many_to_count_still_give_deals_that_fit_and_vary():
    names, random = [f"c{n}" for n in range(60)], Random(0)
    allowed = [{name, *random.sample(names, 8)} for name in names]
    drawn = rows(names, allowed, 20)
    assert all(name in each for row in drawn for name, each in zip(row, allowed, strict=True))
    assert {tuple(sorted(row)) for row in drawn} == {tuple(sorted(names))}
    assert len(set(map(tuple, drawn))) == 20


def test_limits_that_no_deal_fits_name_the_rule_and_the_spot():
    words = "the rule may_lie of row leaves no card for index 2 of row, in the view of seat 0"
    with pytest.raises(tr.PluginError, match=words):
        rows("abc", ["abc", "a", "a"], 1)


def test_a_sample_is_a_function_of_the_view_and_the_seed(method):
    allowed = ["ab", "abc", "abcd", "abcd", "cd", "ad"]
    assert rows("aabbcd", allowed, 20) == rows("aabbcd", allowed, 20)


def limited(test, **more):
    def refined(rules, previous, view, spot, card):
        return previous(view, spot, card) and test(spot, card)

    return variant(tr.refine(Secrets.may_lie)(refined), game="secrets", **more)


def test_the_rule_is_asked_about_each_unseen_spot_and_no_other():
    asked = set()
    game = secrets(limited(lambda spot, card: not asked.add(attrs.astuple(spot))))
    game.sample(game.view(game.start(1), 1), 0)
    by_seat = [("hands", 0), ("hands", 2), ("racks", 1)]
    piles = {"row": 2, "stock": 2, "bag": 2, "box": 3}
    assert asked == {
        *[(name, seat, at, (name, seat)) for name, seat in by_seat for at in (0, 1)],
        *[(name, None, at, name) for name, size in piles.items() for at in range(size)],
    }


def test_a_spot_in_a_piece_has_that_piece_in_its_place():
    @attrs.frozen
    class Bags(tr.Piece):
        bags: tr.PerSeat[tr.Pile] = tr.count_only((tr.Pile(),) * 3)

    asked = set()
    game = secrets(limited(lambda spot, card: not asked.add(spot), piece=Bags))
    state = game.rules.move_cards(game.start(1), 1, "bag", (Bags, "bags", 2))
    game.sample(game.view(state, 0), 0)
    assert tr.Spot("bags", 2, 0, (Bags, "bags", 2)) in asked


def test_two_variants_limits_hold_together_with_the_backs_that_show(method):
    truth = secrets().start(1)
    boxed, bagged = truth.box[2], truth.bag.top
    game = secrets(
        limited(lambda spot, card: card != boxed or spot.field == "box", name="one"),
        limited(lambda spot, card: (spot.place, spot.index) != ("bag", 0) or card == bagged),
    )
    view = game.view(game.start(1), 0)
    samples = [game.sample(view, seed) for seed in range(30)]
    assert all(boxed in each.box and each.bag.top == bagged for each in samples)
    assert {game.view(each, 0) for each in samples} == {view}
    assert len({each.hands for each in samples}) > 10


def test_a_rule_that_rules_nothing_out_leaves_the_samples_as_they_were():
    no_backs = tr.replace(Secrets.deck, lambda rules: tr.Deck([tr.Card(c.name) for c in CARDS]))
    alike = variant(no_backs, name="alike", game="secrets")
    plain, asking = secrets(alike), secrets(alike, limited(lambda spot, card: True))
    one, other = [game.sample(game.view(game.start(1), 0), 5) for game in (plain, asking)]
    assert (one.hands, one.box) == (other.hands, other.box)
