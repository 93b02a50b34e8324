"""Annotations that are aliases, text, or names that only a type checker has."""

import sys

import attrs
import pytest

import tabletop_rules as tr
from tabletop_llama import LlamaRules
from tests.engine.toys import race, variant


@attrs.frozen
class Bag:
    cards: "tr.Pile"  # as `from __future__ import annotations` leaves it


def with_field(hint, field):
    body = {"__annotations__": {"it": hint}, "it": field}
    return race(variant(piece=attrs.frozen(type("Odd", (tr.Piece,), body))))


def test_a_pile_inside_a_class_is_found_behind_an_annotation_in_quotes():
    with pytest.raises(tr.PluginError, match="nests a Pile or a Hand"):
        with_field(Bag, tr.public(Bag(tr.Pile())))


@pytest.mark.skipif(sys.version_info < (3, 12), reason="the type statement is new in 3.12")
def test_a_generic_alias_may_hold_hands_and_an_alias_may_hold_itself():
    scope = {}
    exec("type Each[X] = tuple[X, ...]\ntype Nest = tuple[Nest, ...]", scope)
    game = with_field(scope["Each"][tr.Hand], tr.owner_only((tr.Hand(),) * 3))
    assert game.view(game.start(), 0).to_json()["variants"] == {"house": {"it": [[], [], []]}}
    game = with_field(scope["Nest"], tr.public(((),)))
    assert game.json_schema()["$defs"]["view"]["properties"]["variants"]["required"] == ["house"]


@pytest.mark.skipif(sys.version_info < (3, 14), reason="annotations are lazy from 3.14")
def test_a_rule_may_be_annotated_with_a_name_that_only_a_type_checker_has():
    @tr.variant("typed")
    class Typed(LlamaRules):
        def card_penalty(self, card: Missing) -> Missing:  # noqa: F821
            return self._flat(card)

        @tr.rule(cached=True)
        def _flat(self, card: Missing) -> int:  # noqa: F821
            return 1

    game = tr.load("llama", players=2, variants=[Typed])
    assert game.rules.card_penalty(game.deck.kinds[3]) == 1


def test_a_name_that_is_defined_after_a_failed_load_is_found(monkeypatch):
    body = {"__annotations__": {"it": "Later"}, "it": tr.public(0), "__module__": __name__}
    piece = attrs.frozen(type("Odd", (tr.Piece,), body))
    with pytest.raises(tr.PluginError, match="name 'Later' is not defined"):
        race(variant(piece=piece))
    monkeypatch.setitem(globals(), "Later", int)
    assert race(variant(piece=piece)).start().piece(piece).it == 0
