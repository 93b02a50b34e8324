"""The parts of a game's tensor: what every view has, and then each declared field."""

import math
from collections.abc import Iterator, Mapping
from functools import partial
from typing import Any

import attrs

from tabletop_rules.adapters.tensors import blocks, values
from tabletop_rules.adapters.tensors.blocks import Block, Entry
from tabletop_rules.adapters.tensors.program import Program
from tabletop_rules.adapters.tensors.reader import ShapeReader
from tabletop_rules.description.fields import Field
from tabletop_rules.engine.game import Game, description_of
from tabletop_rules.errors import PluginError, quote
from tabletop_rules.rules.agenda import Decision
from tabletop_rules.rules.groups import GROUPS, Group, Together
from tabletop_rules.rules.state import State, awaited
from tabletop_rules.rules.visibility import Shows
from tabletop_rules.shapes.tree import class_shape

_MISFITS = (ArithmeticError, AttributeError, LookupError, TypeError, ValueError)


@attrs.frozen
class Part:
    """One row of the layout."""

    name: str
    where: str
    """The field and its plugin, for errors."""
    value: str
    """An expression that reads it from a view."""
    block: Block

    def emit(self, program: Program, at: int) -> None:
        """Add the statements that write this part, and that blame it if they fail."""
        value = program.local(self.value)
        with program.under("try"):
            self.block.emit(program, at, value)
        with program.under(f"except {program.constant(_MISFITS)} as error"):
            fault = program.constant(partial(_misfit, self.where))
            program.line(f"raise {fault}({value}, error) from error")


def _misfit(where: str, value: object, error: Exception) -> PluginError:
    return PluginError(
        f"{where} holds {quote(value)}, which does not match its annotation "
        f"({type(error).__name__}: {error}): fix one or the other"
    )


def parts_of(game: Game) -> list[Part]:
    """All the parts, in their order."""
    return [*_common(game), *_declared(game)]


def _common(game: Game) -> Iterator[Part]:
    seat = values.seat(game.players)

    def emit_mover(program: Program, at: int, value: str) -> None:
        with program.under(f"if {value} is not None"):
            seat.emit(program, at, value)

    rows = [
        ("to_move", "view.to_move", Block("seat, none once over", seat.entries, emit_mover)),
        ("turn", "table.turn", seat),
        ("scores", "view.scores", blocks.per_seat(values.NUMBER, game.players)),
        ("winners", "view.winners", attrs.evolve(blocks.summed(seat), about="seats")),
    ]
    owners = {cls: each.owner for cls, each in description_of(game).decisions.items()}
    groups = [cls for cls in GROUPS if owners.pop(cls, None)]
    if owners:
        asked = "table.agenda and (view.decision, *table.agenda[1:])" if groups else "table.agenda"
        rows.append(("decision", asked, _agenda(game, owners)))
    if groups:
        cases = [(cls.kind, partial(_is_a, cls), values.NOTHING) for cls in groups]
        kinds = blocks.either(cases, or_none=True)
        rows += [
            ("movers", "view.movers", attrs.evolve(blocks.summed(seat), about="seats")),
            ("group", "table", blocks.converted(kinds, _open_group)),
        ]
    if Together in groups and all(form.has_ids for form in description_of(game).moves.forms):
        rows.append(("answer", "view.answer", values.action(game.actions)))
    return (Part(name, f"{game!r}: the {name}", value, block) for name, value, block in rows)


def _is_a(cls: type, value: object) -> bool:
    return type(value) is cls


def _open_group(table: State) -> Group | None:
    return head if isinstance(head := awaited(table), Group) else None


def _agenda(game: Game, owners: Mapping[Any, str]) -> Block:
    """The pending decision with its fields, and how many more wait behind it."""
    cases = []
    for cls, owner in owners.items():
        # Its seat is the observer's if that is asked, and else the seat to move.
        reader = ShapeReader(game, f"{owner}: the decision {cls.__name__}")
        block = reader.fields(class_shape(cls), but="seat")
        cases.append((cls.kind, partial(_is_a, cls), block))
    pending = blocks.either(cases, or_none=False)

    def emit(program: Program, at: int, value: str) -> None:
        with program.under(f"if {value}"):
            pending.emit(program, at, f"{value}[0]")
            with program.each(f"{value}[1:]") as later:
                is_decision = f"isinstance({later}, {program.constant(Decision)})"
                program.put(at + len(pending.entries), is_decision)

    entries = [*pending.entries, Entry(".waiting", math.inf)]
    return Block(f"{pending.about}; number waiting", entries, emit)


def _declared(game: Game) -> Iterator[Part]:
    first, fields = game.start(0), description_of(game).fields
    for field in fields:
        shown = read = "table"
        if field.piece is not None:
            shown = f"variants.{fields.piece_owners[field.piece]}"
            read = f"table._pieces[{field.piece}]"
        where = f"{field.owner}: the field {field.name}"
        try:
            block = _field_block(game, field, where, field.read(first))
        except _MISFITS as error:
            raise _misfit(where, field.read(first), error) from error
        yield Part(f"{shown}.{field.name}", where, f"{read}.{field.name}", block)


def _field_block(game: Game, field: Field, where: str, first: object) -> Block:
    declared, samples = field.visibility, [first]
    if declared.shows is Shows.NOTHING:
        return attrs.evolve(values.NOTHING, about="never seen")
    reader = ShapeReader(game, where, declared.shows in (Shows.BACKS, Shows.TOP_BACK))
    hides = declared.shows is not None and not field.holds_cards
    if declared.per_seat:
        return reader.entries(field.shape, samples, by_seat=True, secret=hides)
    block = reader.block(field.shape, samples)
    return blocks.secret(block) if hides else block
