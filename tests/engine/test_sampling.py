from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

import tabletop_rules as tr
from tests.components.uniformity import is_uniform
from tests.engine.toys import CARDS, Secrets, secrets, variant

GAME = secrets()
STATE = GAME.start(7)
VIEW = GAME.view(STATE, 0)
seats = st.sampled_from([0, 1, 2, None])


@pytest.fixture(scope="module")
def samples():
    return [GAME.sample(VIEW, seed) for seed in range(600)]


def cards_of(state):
    piles = (state.face_up, state.dossier, state.row, state.stock, state.bag, state.box)
    return Counter(card for place in (*state.hands, *state.racks, *piles) for card in place)


def with_backs(*backs):
    cards = [tr.Card(card.name, back=backs[n % len(backs)]) for n, card in enumerate(CARDS)]
    return secrets(variant(tr.replace(Secrets.deck, lambda rules: tr.Deck(cards)), game="secrets"))


@pytest.mark.parametrize(
    "game",
    [GAME, with_backs(""), with_backs("red"), with_backs("", "", "gold")],
    ids=["three backs", "plain backs", "one back", "plain and gold backs"],
)
@given(st.integers(), seats, st.integers())
def test_a_sample_agrees_with_its_view_and_holds_every_card_once(game, deal, seat, seed):
    view = game.view(game.start(deal), seat)
    sample = game.sample(view, seed)
    assert game.view(sample, seat) == view
    assert cards_of(sample) == Counter(game.deck)


def test_a_sample_is_a_function_of_the_view_and_the_seed_alone():
    twin = STATE.evolve(bag=tr.Pile(STATE.bag.cards[::-1]), code=1, chance=tr.Chance(1))
    assert GAME.sample(GAME.view(twin, 0), 5) == GAME.sample(VIEW, "5") == secrets().sample(VIEW, 5)


def test_a_sample_can_be_played_on():
    sample = GAME.sample(GAME.view(STATE, 2), 1)
    assert GAME.legal_actions(sample) == GAME.legal_actions(STATE)
    assert GAME.to_move(GAME.apply(sample, "wait")) == 1


def test_future_chance_is_drawn_afresh_even_from_the_games_own_seed(samples):
    futures = [state.chance.shuffle(CARDS)[0] for state in (STATE, *samples[:20])]
    assert len({*futures, tr.Chance(7).shuffle(CARDS)[0]}) == 22


def test_a_sample_knows_nothing_of_the_script():
    scripted = GAME.start(7, script=tr.Script([CARDS, CARDS]))
    sample = GAME.sample(GAME.view(scripted, 0), 7)
    assert list(scripted.chance.shuffle(CARDS)[0]) == CARDS != list(sample.chance.shuffle(CARDS)[0])


def test_a_place_that_shows_a_back_gets_each_unseen_card_with_that_back_as_often(samples):
    seen = {*STATE.face_up, *STATE.hands[0], *STATE.racks[1], *STATE.racks[2]}
    fitting = [card for card in CARDS if card.back == STATE.stock.top.back and card not in seen]
    tops = Counter(sample.stock.top for sample in samples)
    assert set(tops) == set(fitting)
    assert is_uniform(tops, fitting)


def test_where_no_back_shows_each_unseen_card_is_as_likely_in_each_place():
    game = with_backs("")
    state = game.start(7)
    view = game.view(state, None)
    unseen = [card for card in game.deck if card not in state.face_up]
    samples = [game.sample(view, seed) for seed in range(600)]
    assert is_uniform(Counter(card for each in samples for card in each.hands[0]), unseen)
    assert is_uniform(Counter(each.bag.top for each in samples), unseen)
    assert is_uniform(Counter(each.box.cards[-1] for each in samples), unseen)


def test_a_resampler_fills_in_only_what_the_view_hides(samples):
    assert {sample.bids[0] for sample in samples} == {7001}
    for drawn in ({sample.bids[1] for sample in samples}, {sample.code for sample in samples}):
        assert len(drawn) > 300
        assert drawn <= set(range(1000, 2000))


def test_two_resamplers_do_not_draw_the_same_numbers():
    view = GAME.view(STATE, None)
    samples = [GAME.sample(view, seed) for seed in range(20)]
    assert sum(sample.code == sample.bids[0] for sample in samples) < 3


def test_a_resampler_sees_the_cards_of_its_sample():
    own_top = tr.nobody(resample=lambda rules, state, random: CARDS.index(state.bag.top))
    game = secrets(variant(tr.redeclare("code", own_top), game="secrets"))
    sample = game.sample(game.view(game.start(7), 0), 1)
    assert CARDS[sample.code] == sample.bag.top


def test_a_resampler_must_return_an_entry_for_each_seat():
    short = tr.owner_only(resample=lambda rules, state, random: (1,))
    game = secrets(variant(tr.redeclare("bids", short), game="secrets"))
    with pytest.raises(tr.PluginError, match=r"'house'.*bids.*each seat"):
        game.sample(game.view(game.start(7), 0), 1)


def test_a_view_with_a_duplicated_card_is_not_sampled():
    view = GAME.view(STATE.evolve(face_up=STATE.face_up.add(STATE.face_up)), 0)
    with pytest.raises(tr.PluginError, match="secrets has lost or gained a card"):
        GAME.sample(view, 1)


def test_a_sample_needs_a_proper_seed():
    with pytest.raises(tr.SetupError, match="a seed is"):
        GAME.sample(VIEW, 1.5)
