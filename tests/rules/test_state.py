import pickle
from functools import cached_property

import attrs
import pytest

import tabletop_rules as tr
from tests.engine.toys import Race, RaceState, Secrets, after, fresh_bids, race, secrets, variant

STATE = race().start(7)


@attrs.frozen
class Pot(tr.Piece):
    chips: int = tr.public(0)


@attrs.frozen
class Stash(tr.Piece):
    cards: tr.PerSeat[tr.Hand] = tr.owner_only()
    bids: tr.PerSeat[int] = tr.owner_only(resample=fresh_bids)

    @classmethod
    def initial(cls, rules):
        return cls(cards=(tr.Hand(),) * rules.players, bids=(5,) * rules.players)


def fill_pot(state):
    return state.with_piece(Pot(chips=state.piece(Pot).chips + 1))


def fill_stash(state):
    cards, box = state.box.deal(3, 1)
    return state.evolve(box=box).with_piece(state.piece(Stash).evolve(cards=cards))


POT = variant(after(Race.skip, fill_pot), name="pot", piece=Pot)


def test_evolve_gives_what_attrs_gives_and_leaves_the_original():
    changed = STATE.evolve(turn=2, trail=("x",))
    assert {changed} == {attrs.evolve(STATE, turn=2, trail=("x",))}
    assert (type(changed), changed.points) == (RaceState, (0, 0, 0))
    assert (STATE.turn, STATE.trail) == (0, ())


def test_evolve_refuses_a_misspelt_field():
    with pytest.raises(TypeError, match="trial"):
        STATE.evolve(trial=())


def test_evolve_keeps_the_fields_of_a_subclass_after_its_base_has_evolved():
    @attrs.frozen
    class Longer(RaceState):
        laps: int = tr.public(0)

    STATE.evolve(turn=1)
    assert Longer(points=(), laps=3).evolve(turn=1) == Longer(points=(), laps=3, turn=1)


def test_evolve_runs_the_checks_of_its_class():
    @attrs.frozen
    class Careful(Pot):
        def __attrs_post_init__(self):
            if self.chips < 0:
                raise ValueError("in debt")

    with pytest.raises(ValueError, match="in debt"):
        Careful().evolve(chips=-1)


@pytest.mark.parametrize("slots", [True, False])
def test_evolve_does_not_carry_a_cached_property_over(slots):
    @attrs.frozen(slots=slots)
    class Totalled(RaceState):
        @cached_property
        def total(self):
            return sum(self.points)

    state = Totalled(points=(1, 2))
    assert (state.total, state.evolve(points=(5, 5)).total) == (3, 10)


def test_with_turn_changes_the_turn_alone():
    assert STATE.with_turn(2) == STATE.evolve(turn=2)
    assert race().to_move(STATE.with_turn(2)) == 2


def test_put_changes_one_entry():
    assert tr.put((1, 2, 3), 0, 9) == (9, 2, 3)


def test_a_variant_keeps_its_own_piece_of_state():
    game = race(POT)
    start = game.start()
    state = game.apply(game.apply(start, "pass"), "pass")
    assert (start.piece(Pot), state.piece(Pot)) == (Pot(chips=0), Pot(chips=2))
    assert state.with_piece(Pot(chips=0)) != state == pickle.loads(pickle.dumps(state))


def test_a_piece_is_in_views_json_samples_and_renderings():
    game = race(POT, variant(piece=Stash))
    view = game.view(game.apply(game.start(), "pass"), None)
    assert view.table.piece(Pot) == game.sample(view, 1).piece(Pot) == Pot(chips=1)
    assert view.to_json()["variants"]["pot"] == {"chips": 1}
    assert "Chips: 1" in game.render(view)


def test_a_pieces_secrets_are_hidden_and_sampled_like_the_games():
    game = secrets(variant(after(Secrets.set_up, fill_stash), game="secrets", piece=Stash))
    state = game.start(7)
    view = game.view(state, 0)
    real, seen = state.piece(Stash), view.table.piece(Stash)
    assert (seen.cards[0], seen.bids) == (real.cards[0], (5, tr.HIDDEN, tr.HIDDEN))
    assert list(seen.cards[1]) == [tr.Unseen(back=card.back) for card in real.cards[1]]
    samples = [game.sample(view, seed) for seed in range(10)]
    assert {game.view(sample, 0) for sample in samples} == {view}
    assert len({sample.piece(Stash).cards for sample in samples}) > 1
    assert len({sample.piece(Stash).bids for sample in samples}) == 10


def test_a_piece_of_a_variant_that_is_not_loaded_says_what_to_load():
    for call in (lambda: STATE.piece(Pot), lambda: STATE.with_piece(Pot())):
        with pytest.raises(tr.SetupError, match="piece=Pot"):
            call()


def test_a_states_own_check_runs_on_moves_but_not_on_the_stand_ins_of_a_view():
    @attrs.frozen
    class Checked(tr.State):
        secret: int = tr.nobody(1, resample=lambda rules, state, random: 1)

        def __attrs_post_init__(self):
            if self.secret > 2:
                raise ValueError("too large")

    class Growing(tr.Rules[Checked]):
        name, player_counts = "growing", (2,)

        def empty_table(self):
            return Checked()

        def legal_actions(self, state):
            return [tr.Action("grow")]

        @tr.action("grow")
        def grow(self, state):
            return state.evolve(secret=state.secret + 1).schedule(Growing.set_up.later())

        def scores(self, state):
            return (0, 0)

    game = tr.load("growing", players=2, plugins=[Growing])
    state = game.step(game.start(), "grow").state
    assert (state.turn, game.view(state, 0).table.secret) == (1, tr.HIDDEN)
    assert game.sample(game.view(state, 0), 0).secret == 1
    with pytest.raises(ValueError, match="too large"):
        game.apply(state, "grow")


@pytest.mark.parametrize("slots", [True, False])
def test_evolve_works_with_a_cached_hash(slots):
    @attrs.frozen(cache_hash=True, slots=slots)
    class Hashed(RaceState):
        pass

    state = Hashed(points=(1,))
    assert hash(state) != hash(state.evolve(points=(2,))) == hash(Hashed(points=(2,)))
    assert hash(state.with_turn(1)) == hash(Hashed(points=(1,), turn=1))


@pytest.mark.parametrize("checks", [{}, {"validator": attrs.validators.instance_of(int)}])
def test_evolve_takes_a_field_by_its_alias_or_its_name(checks):
    @attrs.frozen
    class Aliased(tr.Piece):
        _secret: int = tr.public(0)
        chips: int = attrs.field(default=0, alias="coins", **checks)

    wanted = Aliased(secret=1, coins=2)
    assert Aliased().evolve(secret=1, coins=2) == Aliased().evolve(_secret=1, chips=2) == wanted


def test_an_override_keeps_its_class_and_fields_after_its_base_has_been_copied():
    @attrs.frozen
    class Lapped(RaceState):
        laps: int = tr.public(0)

        def evolve(self, **changes):
            return super().evolve(**changes, laps=self.laps + 1)

        def with_turn(self, seat):
            return super().with_turn(seat + 1)

    STATE.evolve(turn=1).with_turn(2)
    assert Lapped(points=()).evolve(points=(1,)).with_turn(1) == Lapped(points=(1,), laps=1, turn=2)


def test_an_override_of_evolve_stays_in_force():
    @attrs.frozen
    class Counted(Pot):
        def evolve(self, **changes):
            return super().evolve(**{**changes, "chips": self.chips + 1})

    assert Counted().evolve().evolve() == Counted(chips=2)


def test_a_field_may_have_a_name_that_the_copying_code_might_use():
    @attrs.frozen
    class Drafting(tr.Piece):
        _draft: int = tr.public(0)
        _copy: int = tr.public(0)
        _cls: int = tr.public(0)

    assert Drafting().evolve(copy=1) == Drafting(copy=1)
