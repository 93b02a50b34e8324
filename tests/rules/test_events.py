import json

import attrs
import pytest

import tabletop_rules as tr
from tests.engine.toys import Added, Race, Vote, after, race, scheduling, variant

ACE = tr.Card("ace")
EVERYONE = (0, 1, 2, None)


@attrs.frozen
class PeekedAt(tr.Event):
    seat: tr.Seat
    card: tr.Card | None = tr.private()


@attrs.frozen
class Passed(tr.Event):
    kind = "handed-over"

    giver: tr.Seat
    taker: tr.Seat | None
    card: tr.Card | None = tr.private("giver", "taker")


@attrs.frozen
class Told(tr.Event):
    seats: tuple[tr.Seat, ...]
    card: tr.Card | None = tr.private("seats")


@attrs.frozen
class Whispered(tr.Event):
    seat: tr.Seat

    def as_seen_by(self, seat):
        return self if seat == self.seat else None


@attrs.frozen
class Showed(tr.Event):
    cards: tr.Hand


def step_emitting(event, *args):
    emit = after(Race.skip, lambda state: state.emit(event, *args))
    game = race(variant(emit, events=[event]))
    return game.step(game.start(), "pass")


def test_a_step_reports_the_events_of_its_own_move_alone():
    game = race()
    first = game.step(game.start(), "add 1")
    second = game.step(game.apply(first.state, "add 1"), "add 2")
    assert (first.events(None), second.events(None)) == ((Added(0, 1),), (Added(2, 2),))
    assert game.step(first.state, "pass").events(0) == ()


def test_events_come_in_order_and_those_after_a_decision_belong_to_its_move():
    changes = scheduling(
        Race.skip, Race.add.later(1), Vote(1), Race.add.later(2), Race.add.later(1)
    )
    game = race(variant(changes, decisions=[Vote]))
    first = game.step(game.start(), "pass")
    assert first.events(0) == (Added(0, 1),)
    assert game.step(first.state, "yes").events(0) == (Added(0, 2), Added(0, 1))


def test_the_opening_reports_the_events_of_setting_up():
    game = race(variant(scheduling(Race.set_up, Race.add.later(2))))
    assert game.opening().events(1) == (Added(0, 2),)


def test_the_last_event_of_a_game_gives_the_result():
    game = race(options={"goal": 2})
    events = game.step(game.start(), "add 2").events(None)
    assert events == (Added(0, 2), tr.GameOver((2, 0, 0), (0,)))


@pytest.mark.parametrize(
    ("winners", "words"), [((1,), "seat 1 wins"), ((0, 2), "seats 0 and 2 share"), ((), "nobody")]
)
def test_the_result_reads_as_a_sentence(winners, words):
    assert words in str(tr.GameOver((1, 1, 1), winners))


def test_an_event_that_nobody_will_read_is_never_built():
    built = []

    @attrs.frozen
    class Costly(tr.Event):
        def __attrs_post_init__(self):
            built.append(self)

    game = race(variant(after(Race.skip, lambda state: state.emit(Costly)), events=[Costly]))
    state = game.step(game.start(), "add 1").state
    game.apply(state, "pass")
    assert built == []
    game.step(state, "pass")
    assert built


@pytest.mark.parametrize(
    ("event", "args", "knowing"),
    [
        (PeekedAt, (1,), [1]),
        (Passed, (0, 2), [0, 2]),
        (Passed, (0, None), [0]),
        (Told, ((1, 2),), [1, 2]),
    ],
)
def test_a_private_field_is_none_for_all_but_its_seats(event, args, knowing):
    step = step_emitting(event, *args, ACE)
    for seat in EVERYONE:
        (seen,) = step.events(seat)
        assert seen == event(*args, ACE if seat in knowing else None)
        assert ("ace" in f"{seen} {seen!r} {seen.to_json()}") == (seat in knowing)


def test_a_referee_sees_everything_but_a_steps_repr_nothing():
    step = step_emitting(PeekedAt, 1, ACE)
    assert step.all_events == (PeekedAt(1, ACE),)
    assert "ace" not in repr(step)


def test_an_event_may_hide_altogether():
    step = step_emitting(Whispered, 2)
    assert [len(step.events(seat)) for seat in EVERYONE] == [0, 0, 1, 0]


def test_an_event_does_not_tell_who_else_knew_its_cards():
    step = step_emitting(Showed, tr.Hand([ACE]).shown_to(1))
    assert step.events(2) == step.events(None) == (Showed(tr.Hand([ACE])),)


def test_an_events_json_has_its_kind_its_fields_and_its_sentence():
    event = PeekedAt(1, ACE)
    assert json.loads(json.dumps(event.to_json())) == {
        "kind": "peeked-at",
        "seat": 1,
        "card": "ace",
        "text": "Peeked at: seat 1, card ace.",
    }


def test_an_event_is_narrated_as_its_sentence_unless_the_rules_draw_it():
    event = PeekedAt(1, ACE)
    drawn = race(variant(after(Race.narrate, lambda lines: [*lines, [ACE]])))
    assert (race().narrate(event), drawn.narrate(event)) == (str(event), f"{event}\n[ace]")


def test_an_event_may_set_its_own_kind():
    assert Passed(0, 1, ACE).to_json()["kind"] == "handed-over"
