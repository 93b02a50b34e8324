"""Writes a failure as an error, with a test that shows it again."""

import json
import re
import textwrap
from collections.abc import Iterable, Mapping
from pathlib import Path

from tabletop_rules.engine.game import Game, description_of
from tabletop_rules.errors import PluginError
from tabletop_rules.records.plays import Play
from tabletop_rules.registry.pickling import ImportPath, packed
from tabletop_rules.testing.checks import PROMISES
from tabletop_rules.testing.errors import ConformanceError
from tabletop_rules.testing.failing.findings import Finding
from tabletop_rules.testing.play.setups import LoadCall

_WIDTH = 88
_MOVES_SHOWN = 6


def error_for(finding: Finding, search: Mapping[str, object] | None = None) -> ConformanceError:
    """What the caller of the suite gets. A note on many games needs the arguments of its search."""
    game, moves, name = finding.game, tuple(map(str, finding.plays)), finding.name
    when = f"After move {len(moves)}, '{moves[-1]}'" if moves else "After setting up"
    if not finding.check and (moves or finding.is_note):
        when = "Over all games" if finding.is_note else f"At move {len(moves)}"
    test, promise = _test(finding, search or {}), PROMISES[name.partition(":")[0]]
    fix = f" If that is intended, add {_literal(name)} to the plugin's `intends`." * finding.is_note
    message = (
        f"{game} fails the {'strict ' * finding.is_note}check '{name}': {promise}.\n\n"
        f"{when}: {finding.problem}.{fix}\n\nThis test reproduces it:\n\n{test}"
    )
    error = ConformanceError(message, name, finding.problem, moves, test)
    error.__cause__ = finding.cause
    return error


def note_for(finding: Finding) -> str:
    """A note as the report has it."""
    game, plays = finding.game, finding.plays
    if not finding.check:
        return f"{finding.name}: {finding.problem}."
    moves = ", ".join([f"'{play}'" for play in plays[-_MOVES_SHOWN:]])
    moves = f"{len(plays)} moves that end in {moves}" if plays[_MOVES_SHOWN:] else moves
    options = "".join([f", {name}={value!r}" for name, value in LoadCall.of(game).options.items()])
    where = f"players={game.players}{options}, seed {finding.seed}"
    return f"{finding.name}: after {moves or 'setting up'} ({where}), {finding.problem}."


def _test(finding: Finding, search: Mapping[str, object]) -> str:
    game, call = finding.game, LoadCall.of(finding.game)
    imports, plugins = _plugins(game)
    is_of_many_games = finding.is_note and not finding.check
    given = search if is_of_many_games else {"players": game.players, "options": call.options}
    arguments = [_literal(call.name)]
    if given["players"]:
        arguments.append(f"players={given['players']}")
    if call.variants:
        arguments.append(f"variants={_literal(call.variants)}")
    if given["options"]:
        arguments.append(f"options={call.options!r}")
    if plugins:
        arguments.append(f"plugins=[{', '.join(plugins)}]")
    header = [*imports, "", "", f"def test_{re.sub(r'[^0-9A-Za-z]', '_', finding.name)}():"]
    if is_of_many_games:
        arguments += [f"effort={search['effort']}", f"seed={search['seed']!r}", "strict=True"]
        call_line = _statement("check(", arguments, ")")
        return "\n".join(["from tabletop_rules.testing import check", *header, call_line, ""])
    strict = ", strict=True" * finding.is_note
    lines = [
        "import tabletop_rules as tr",
        "from tabletop_rules.testing import check_moves",
        *header,
        _statement("game = tr.load(", arguments, ")"),
        _statement("moves = [", map(_move, finding.plays), "]"),
        f"    check_moves(game, moves, seed={_literal(finding.seed)}{strict})",
    ]
    return "\n".join(lines) + "\n"


def _move(play: Play) -> str:
    text = _literal(str(play.action))
    return text if play.seat is None else f"({play.seat}, {text})"


def _literal(value: object) -> str:
    return json.dumps(value, ensure_ascii=False)


def _statement(opening: str, items: Iterable[str], closing: str) -> str:
    rows = [""]
    for item in items:
        if rows[-1] and len(rows[-1]) + len(item) > _WIDTH - 10:
            rows.append("")
        rows[-1] += f"{item}, "
    if len(rows) == 1:
        return f"    {opening}{rows[0].removesuffix(', ')}{closing}"
    body = textwrap.indent("\n".join([row.rstrip() for row in rows]), " " * 8)
    return f"    {opening}\n{body}\n    {closing}"


def _plugins(game: Game) -> tuple[list[str], list[str]]:
    """The import lines and the names of the plugins that are not installed."""
    imports, names = [], []
    for plugin in {id(plugin): plugin for plugin in description_of(game).origin.plugins}.values():
        path = _path(plugin)
        if path is None:
            label = getattr(plugin, "__name__", None) or getattr(plugin, "name", "plugin")
            names.append(str(label).replace("-", "_"))
            imports.append(f"# Define {names[-1]} here: it has no import path.")
        elif path.file and Path(path.file).stem != path.module:
            names.append(path.module)
            imports.append(f"# Give {path.file} a name that can be imported, as {path.module}.")
        elif path.attribute is None:
            names.append(path.module)
            imports.append(f"import {path.module}")
        else:
            names.append(path.attribute)
            imports.append(f"from {path.module} import {path.attribute}")
    return imports, names


def _path(plugin: object) -> ImportPath | None:
    try:
        parcel = packed(plugin)
    except PluginError:
        return None
    if isinstance(parcel, type):
        return ImportPath(parcel.__module__, parcel.__qualname__)
    return parcel if isinstance(parcel, ImportPath) else None
