"""Sentences from templates, the stock events, and a field that one seat may not see."""

import attrs
import pytest

import tabletop_rules as tr
from tabletop_llama import LlamaRules, events
from tabletop_rules.testing import check
from tests.engine.toys import Vote, race, variant
from tests.rules.test_events import step_emitting

QUEEN, TWO = map(tr.standard_deck().card, ["qs", "2c"])


def event(sentence, base=tr.Event, **fields):
    body = {"__annotations__": dict.fromkeys(fields, object), "sentence": sentence, **fields}
    return attrs.frozen(type("Told", (base,), body))


@pytest.mark.parametrize(
    ("sentence", "value", "text"),
    [
        ("Seat {it} wins.", 0, "Seat 0 wins."),
        ("It is {it}, of {it.suit}.", QUEEN, "It is qs, of spades."),
        ("{it:point|points}!", 1, "1 point!"),
        ("{it:card|cards}!", tr.Hand([TWO]), "1 card!"),
        ("Shows {it}.", [TWO, QUEEN], "Shows 2c qs."),
        ("{it:point|points}!", 0, "0 points!"),
        ("Shows {it}.", tr.Hand([QUEEN, TWO]), "Shows 2c qs."),
        ("Shows {it}.", tr.Hand(), "Shows nothing."),
        ("Rolls {it}.", ("3", "4"), "Rolls 3 4."),
        ("Has {it}.", frozenset("cab"), "Has a b c."),
        ("Says {it} {{twice}}.", "{it}", "Says {it} {twice}."),
        (("To {it}.", "To nobody."), 0, "To 0."),
        (("To {it}.", "To nobody."), None, "To nobody."),
        ("To {it}.", None, "Told."),
    ],
)
def test_a_template_is_filled_in(sentence, value, text):
    told = event(sentence, it=attrs.field())(value)
    assert str(told) == told.to_json()["text"] == text


def test_a_template_may_name_a_property_and_a_decision_has_one_too():
    @attrs.frozen
    class Double(Vote):
        sentence = "Seat {seat}: pay {twice}?"
        stake: int

        @property
        def twice(self):
            return 2 * self.stake

    assert Double(1, 3).to_json()["text"] == "Seat 1: pay 6?"


@pytest.mark.parametrize(
    ("sentence", "words"),
    [
        ("Seat {saet}.", "did you mean 'seat'"),
        ("Seat {seat.", "expected '}'"),
        ("Seat {}.", "write {field}"),
        ("Seat {seat!r}.", "write {field}"),
        ("Seat {seat:3}.", "write {field}"),
        ("Seat {seat.__class__}.", "write {field}"),
        ("Seat {seat} draws {card}.", "names the private field card"),
    ],
)
def test_a_wrong_template_is_refused_at_load(sentence, words):
    wrong = event(sentence, seat=attrs.field(), card=tr.private())
    with pytest.raises(tr.PluginError, match="variant 'house': the sentence of Told") as caught:
        race(variant(events=[wrong]))
    assert words in str(caught.value)


@pytest.mark.parametrize("wrong", ["card.siut", "card.name.frist", "seat.name", "best.siut"])
def test_an_attribute_that_no_such_value_has_is_refused_at_load(wrong):
    def told(path):
        @attrs.frozen
        class Told(tr.Event):
            sentence = f"It is {{{path}}}."
            seat: tr.Seat
            card: tr.Card | None

            @property
            def best(self) -> tr.PlayingCard:
                return QUEEN

        race(variant(events=[Told]))
        return Told(0, TWO)

    assert [str(told(path)) for path in ("card.suit", "best.rank")] == ["It is clubs.", "It is q."]
    with pytest.raises(tr.PluginError, match=f"{wrong}}} names an unknown attribute"):
        told(wrong)


def test_a_sentence_that_would_be_passed_over_is_refused():
    @attrs.frozen
    class Jailed(tr.Event):
        sentence: str = "Off to jail."

    @attrs.frozen
    class Sorted(Vote):
        any_order: bool = False

    with pytest.raises(tr.PluginError, match=r"sentence of Jailed .* drop its annotation"):
        race(variant(events=[Jailed]))
    with pytest.raises(tr.PluginError, match=r"any_order of Sorted .* drop its annotation"):
        race(variant(decisions=[Sorted]))
    with pytest.raises(tr.PluginError, match="sentence of Told gives a plain str: give Text"):
        str(attrs.frozen(type("Told", (tr.Event,), {"sentence": property(lambda self: "Hi.")}))())


def test_an_event_with_its_own_str_needs_no_template():
    @attrs.frozen
    class Own(tr.Event):
        sentence = "%s {"

        def __str__(self):
            return self.sentence % "Own"

    assert str(step_emitting(Own).events(0)[0]) == "Own {"


@pytest.mark.parametrize(
    ("stock", "args", "own", "others"),
    [
        (tr.Dealt, (1, tr.Hand([TWO])), "Seat 0 is dealt 2c.", "Seat 0 is dealt 1 card."),
        (tr.Drew, (TWO,), "Seat 0 draws 2c.", "Seat 0 draws a card."),
        (tr.Played, (TWO,), "Seat 0 plays 2c.", None),
        (tr.Discarded, (TWO,), "Seat 0 discards 2c.", None),
        (tr.Revealed, (tr.Hand([TWO, QUEEN]),), "Seat 0 reveals 2c qs.", None),
    ],
)
def test_the_stock_events(stock, args, own, others):
    step = step_emitting(stock, 0, *args)
    told = [str(step.events(seat)[0]) for seat in (0, 1, None)]
    assert told == [own, others or own, others or own]


@pytest.mark.slow
@pytest.mark.parametrize("listed", [[], [tr.Played]])
def test_a_stock_event_needs_no_listing_and_clashes_with_no_games_own(listed):
    @tr.variant("echo", events=listed)
    class Echo(LlamaRules):
        def play(self, state, card):
            return super().play(state, card).emit(tr.Played, state.turn, card)

    assert events.Played.kind == tr.Played.kind
    report = check("llama", variants=[Echo], players=2, effort=0.02)
    assert "the event played" not in report.never_seen


def test_a_field_may_be_for_every_seat_but_one():
    drew = event(
        ("Seat {seat} draws {card}.", "Seat {seat} draws."),
        seat=attrs.field(),
        card=tr.private(all_but="seat"),
    )
    step = step_emitting(drew, 1, TWO)
    assert [step.events(seat)[0].card for seat in (0, 1, 2, None)] == [TWO, None, TWO, None]


def test_all_but_must_name_a_field_and_stand_alone():
    with pytest.raises(tr.PluginError, match="'holder', but there is none"):
        race(variant(events=[event((), card=tr.private(all_but="holder"))]))
    with pytest.raises(tr.PluginError, match="not both"):
        tr.private("seat", all_but="seat")
