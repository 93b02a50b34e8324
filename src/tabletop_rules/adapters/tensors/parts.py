"""The parts of a game's tensor: what every view has, and then each declared field."""

import math
from collections.abc import Iterator, Mapping
from functools import partial
from typing import Any, TypeAlias

from tabletop_rules.adapters.tensors import blocks, values
from tabletop_rules.adapters.tensors.blocks import Block, Lay, Program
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

_Part: TypeAlias = tuple[str, str, str, Lay]
"""Its name, its field and plugin for errors, an expression that reads it, and its layout."""


def lay_out(game: Game, program: Program) -> Iterator[tuple[str, slice, str]]:
    """Add each part to a program, and give its name, its entries and its words in the layout."""
    for name, where, expression, lay in (*_common(game), *_declared(game)):
        start, value = len(program.entries), program.local(expression)
        with program.under("try"):
            about = lay(Block(program, name, value))
        with program.under(f"except {program.constant(_MISFITS)} as error"):
            fault = program.constant(partial(_misfit, where))
            program.line(f"raise {fault}({value}, error) from error")
        yield name, slice(start, len(program.entries)), about


def _misfit(where: str, value: object, error: Exception) -> PluginError:
    return PluginError(
        f"{where} holds {quote(value)}, which does not match its annotation "
        f"({type(error).__name__}: {error}): fix one or the other"
    )


def _common(game: Game) -> list[_Part]:
    rows: list[tuple[str, str, Lay]] = [
        ("to_move", "view.to_move", _mover),
        ("turn", "table.turn", values.seat),
        ("scores", "view.scores", partial(blocks.per_seat, values.number)),
        ("winners", "view.winners", _seats),
    ]
    owners = {cls: each.owner for cls, each in description_of(game).decisions.items()}
    groups = [cls for cls in GROUPS if owners.pop(cls, None)]
    if owners:
        asked = "table.agenda and (view.decision, *table.agenda[1:])" if groups else "table.agenda"
        rows.append(("decision", asked, partial(_agenda, game, owners)))
    if groups:
        rows += [("movers", "view.movers", _seats), ("group", "table", partial(_group, groups))]
    if Together in groups and all(form.has_ids for form in description_of(game).moves.forms):
        rows.append(("answer", "view.answer", partial(values.action, game.actions)))
    return [(name, f"{game!r}: the {name}", expression, lay) for name, expression, lay in rows]


def _mover(block: Block) -> str:
    with block.program.under(f"if {block.value} is not None"):
        return f"{values.seat(block)}, none once over"


def _seats(block: Block) -> str:
    blocks.summed(values.seat, block)
    return "seats"


def _group(groups: list[Any], block: Block) -> str:
    cases = [(cls.kind, partial(_is_a, cls), lambda case: "") for cls in groups]
    return blocks.either(cases, block.converted(_open_group), or_none=True)


def _is_a(cls: type, value: object) -> bool:
    return type(value) is cls


def _open_group(table: State) -> Group | None:
    return head if isinstance(head := awaited(table), Group) else None


def _agenda(game: Game, owners: Mapping[Any, str], block: Block) -> str:
    """The pending decision with its fields, and how many more wait behind it."""
    program, cases = block.program, []
    for cls, owner in owners.items():
        # Its seat is the observer's if that is asked, and else the seat to move.
        reader = ShapeReader(game, f"{owner}: the decision {cls.__name__}")
        fields = partial(reader.fields, class_shape(cls), but="seat")
        cases.append((cls.kind, partial(_is_a, cls), fields))
    with program.under(f"if {block.value}"):
        about = blocks.either(cases, block.part("", f"{block.value}[0]"), or_none=False)
        with program.each(f"{block.value}[1:]") as later:
            is_decision = f"isinstance({later}, {program.constant(Decision)})"
            program.put(block.add(".waiting", high=math.inf), is_decision)
    return f"{about}; number waiting"


def _declared(game: Game) -> Iterator[_Part]:
    first, fields = game.start(0), description_of(game).fields
    for field in fields:
        shown = read = "table"
        if field.piece is not None:
            shown = f"variants.{fields.piece_owners[field.piece]}"
            read = f"table._pieces[{field.piece}]"
        where = f"{field.owner}: the field {field.name}"
        lay = partial(_field, game, field, where, field.read(first))
        yield f"{shown}.{field.name}", where, f"{read}.{field.name}", lay


def _field(game: Game, field: Field, where: str, first: object, block: Block) -> str:
    declared, block = field.visibility, block._replace(samples=[first])
    if declared.shows is Shows.NOTHING:
        return "never seen"
    reader = ShapeReader(game, where, declared.shows in (Shows.BACKS, Shows.TOP_BACK))
    hides = declared.shows is not None and not field.holds_cards
    try:
        if declared.per_seat:
            return reader.entries(field.shape, block, by_seat=True, secret=hides)
        lay = partial(reader.lay, field.shape)
        return blocks.secret(lay, block) if hides else lay(block)
    except _MISFITS as error:
        raise _misfit(where, first, error) from error
