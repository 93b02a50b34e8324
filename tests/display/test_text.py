"""Templates, the facts in a refusal, and typed notation."""

import copy
import json
import pickle
import unicodedata

import attrs
import pytest

import tabletop_rules as tr
from tests.engine.toys import race, variant
from tests.records.stacks import STACKS, load, played, short_game

LLAMA = load("llama")


def said(text, **how):
    return LLAMA.narrate(tr.Refusal("code", text), **how)


@pytest.mark.parametrize(
    ("template", "value", "text"),
    [
        ("{it:and}", "abc", "abc"),
        ("{it:and}", list("abc"), "a, b and c"),
        ("{it:or}", ("a", "b"), "a or b"),
        ("{it:,}", [1, 2, 3], "1, 2, 3"),
        ("{it:and}", (), "nothing"),
        ("|{it:^6}|", "李龍", "| 李龍 |"),
        ("|{it:>3}|{it:<3}|", 7, "|  7|7  |"),
        ("seats {it}", (0, 2), "seats 0 and 2"),
        ("The seat {it}", "cushion", "The seat cushion"),
        ("<{it}>", tr.Text("{n:cat|cats}", n=1), "<1 cat>"),
    ],
)
def test_a_text_is_its_english(template, value, text):
    assert tr.Text(template, it=value) == text


@pytest.mark.parametrize("template", ["{missing}", "{it!r}", "{it:3}", "{it._order}", "{", "{0}"])
def test_a_wrong_template_is_refused(template):
    with pytest.raises(ValueError, match=r"needs a value|write \{field\}|Single"):
        tr.Text(template, it=1)


def test_a_text_stays_translatable_through_adding_and_pickling():
    text = "{" + tr.Text("Seat {seat} passes.", seat=1) + " } yes"
    for each in (text, pickle.loads(pickle.dumps(text)), copy.deepcopy(text)):
        assert said(each, names={1: "Bo"}, language="de") == "{Bo passt. } yes"


def test_a_refusal_has_its_facts_and_is_otherwise_as_it_was():
    refusal = tr.Refusal("no", "you have no {card}", card=LLAMA.deck.card("llama"), secret=1)
    same = tr.Refusal("no", "you have no llama")
    assert (refusal.fields, same.fields) == ({"card": "llama"}, {})
    assert (refusal, hash(refusal), repr(refusal)) == (same, hash(same), repr(same))
    assert attrs.asdict(refusal) == refusal.to_json() == {"code": "no", "message": same.message}
    assert type(refusal.message) is str
    assert pickle.loads(pickle.dumps(tr.IllegalAction(refusal))).refusal.fields == refusal.fields
    assert attrs.evolve(refusal, code="other").message == same.message
    with pytest.raises(attrs.exceptions.FrozenInstanceError):
        refusal.code = "other"


def test_a_message_with_no_facts_is_no_template():
    assert said("write {this", language="uk") == "write {this"


def test_a_subclass_of_refusal_may_add_a_field():
    @attrs.frozen
    class Late(tr.Refusal):
        seconds: int

    assert LLAMA.narrate(Late("late", "the game is over", 3), language="de").startswith("das Spiel")


@pytest.mark.parametrize("stack", STACKS)
def test_what_programs_get_is_plain_text_and_plain_data(stack):
    game = short_game(stack)
    match = played(game, 1)
    assert {type(str(event)) for event in match.all_events()} == {str}
    refusals = [game.explain(match.at(1).state, move) for move in (*game.actions, "nonsense")]
    facts = [refusal.fields for refusal in refusals if refusal]
    assert any(facts)
    assert json.loads(json.dumps(facts)) == facts


def decomposed(text):
    return unicodedata.normalize("NFD", text)


@pytest.mark.parametrize("listed", [True, False])
@pytest.mark.parametrize(
    ("declared", "typed"),
    [
        ("6♠", "6♠\ufe0f"),
        ("6♠\ufe0f", "6♠"),
        ("König", decomposed("KÖNIG")),
        (decomposed("König"), "könig"),
        ("йод", decomposed("ЙОД")),
    ],
)
def test_notation_is_read_in_any_unicode_form(listed, declared, typed):
    choices = (lambda rules: [declared]) if listed else tr.Unlisted([declared])
    game = race(variant(tr.action("zeig", choices=choices)(lambda rules, state, word: state)))
    assert game.parse_action(f"zeig {typed}") == tr.Action("zeig", declared)
    assert tr.Deck([tr.Card(declared)]).card(typed).name == declared
