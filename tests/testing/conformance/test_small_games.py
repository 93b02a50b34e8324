"""The suite takes what is possible for a seat from its samples, and knows the short forms."""

import pytest

import tabletop_rules as tr
from tabletop_rules.engine.sampling import Sampler
from tabletop_rules.testing import ConformanceError, check, check_moves
from tests.rules.short_game import Market
from tests.testing import small_games as games


@pytest.fixture(autouse=True)
def in_this_process(monkeypatch):
    monkeypatch.setattr("tabletop_rules.testing.conformance.search.first_different", lambda _: None)


def failure(game, **search):
    with pytest.raises(ConformanceError) as caught:
        check(game, effort=0.05, **search)
    return caught.value


@pytest.mark.slow
@pytest.mark.parametrize(
    "game",
    [
        games.DeckBuilder,
        games.Bag,
        games.WatchedBag,
        games.Trump,
        games.Battleship,
        games.TypedSpies,
        games.ShuffledSpies,
        games.Peeking,
    ],
)
def test_an_honest_game_passes_with_no_note(game):
    report = check(game, effort=0.05)
    assert (report.notes, report.never_seen, report.cut_short) == ((), (), ())


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(5))
@pytest.mark.parametrize("game", [games.RarelyMixedSpies, games.OneOfMany])
def test_a_kind_that_is_only_rare_in_a_place_is_no_fault(game, seed):
    assert check(game, effort=0.005, seed=seed).notes == ()


@pytest.mark.parametrize(
    ("game", "expected", "words"),
    [
        (games.HandScores, "secrets", "from the scores"),
        pytest.param(games.LoudDiscards, "secrets", "'It held", marks=pytest.mark.slow),
        (games.MineScores, "secrets", "if mines[a1] were False"),
        (games.TileScores, "secrets", "in tiles[a1]"),
        (games.UnsampledTrump, "secrets", "from the field trump"),
        (games.FactInAQuestion, "secrets", "from the agenda: (look.ask(0, most="),
        (games.TemplateTells, "secrets", "leave it out of say"),
        (games.RareSlip, "events", "say('oops') must give a sentence"),
        (games.MistypedSpies, "cards", "lies in key, whose annotation allows no Word"),
    ],
)
def test_a_fault_fails_the_right_check(game, expected, words):
    error = failure(game)
    assert (error.check, words in error.problem) == (expected, True)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("game", "note"),
    [(games.ForgetfulBattleship, "hidden-fact:shots"), (games.PeekedBag, "hidden-fact:bag")],
)
def test_what_samples_ignore_or_know_unseen_is_noted(game, note):
    assert note in [each.partition(": ")[0] for each in check(game, effort=0.05).notes]


def test_samples_that_put_a_kind_where_play_never_does_fail_with_the_remedy():
    error, pasted = failure(games.MixedSpies), {}
    assert error.check == "samples"
    assert "but play never did" in error.problem
    assert "shuffle_cards" in error.problem
    assert "Pile[Word]" in error.problem
    exec(error.reproduction, pasted)
    with pytest.raises(ConformanceError) as again:
        pasted["test_samples"]()
    assert str(again.value) == str(error)


def test_samples_that_cannot_give_the_true_deal_fail(monkeypatch):
    holdings = Sampler.holdings

    def mixing_up_two_decks(self, view, *, follows=True):
        cards, held = holdings(self, view, follows=follows)
        if follows:  # the first deck is then thought to hold nothing but the first kind
            first = sum(1 << at for at, card in enumerate(cards) if card is cards[0])
            held[0].takes[:] = [first] * len(held[0].takes)
        return cards, held

    monkeypatch.setattr(Sampler, "holdings", mixing_up_two_decks)
    with pytest.raises(ConformanceError, match=r"concludes from what it saw that .* words"):
        check_moves(tr.load(games.ShuffledSpies, players=2), [], seed=0)


@pytest.mark.slow
def test_an_answer_that_never_came_up_is_named_though_a_turn_has_its_verb():
    assert check(games.NeverAsked, effort=0.02).never_seen == (
        "the move play of the decision look",
        "the move resign",
        "the decision give-up",
    )


@pytest.mark.slow
def test_decisions_that_are_methods_pass_in_a_group():
    assert check(Market, effort=0.02).never_seen == ()
