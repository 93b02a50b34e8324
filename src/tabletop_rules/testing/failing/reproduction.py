"""Writes a failure as an error, with a test that shows it again."""

import json
import textwrap
from collections.abc import Iterable
from pathlib import Path

from tabletop_rules.engine.game import Game, internals
from tabletop_rules.errors import PluginError
from tabletop_rules.records.plays import Play
from tabletop_rules.registry.travel import ImportPath, packed
from tabletop_rules.testing.checks import PROMISES
from tabletop_rules.testing.errors import ConformanceError
from tabletop_rules.testing.failing.findings import Finding
from tabletop_rules.testing.play.setups import LoadCall

_WIDTH = 88


def error_for(finding: Finding) -> ConformanceError:
    """What the caller of the suite gets."""
    game, moves = finding.game, tuple(map(str, finding.plays))
    test = _test(finding)
    when = f"After move {len(moves)}, '{moves[-1]}'" if moves else "After setting up"
    if moves and not finding.check:
        when = f"At move {len(moves)}"
    message = (
        f"{game} fails the check '{finding.name}': {PROMISES[finding.name]}.\n\n"
        f"{when}: {finding.problem}.\n\nThis test shows it again:\n\n{test}"
    )
    error = ConformanceError(message, finding.name, finding.problem, moves, test)
    error.__cause__ = finding.cause
    return error


def _test(finding: Finding) -> str:
    game, call = finding.game, LoadCall.of(finding.game)
    imports, plugins = _plugins(game)
    arguments = [_literal(call.name), f"players={game.players}"]
    if call.variants:
        arguments.append(f"variants={_literal(call.variants)}")
    if call.options:
        arguments.append(f"options={call.options!r}")
    if plugins:
        arguments.append(f"plugins=[{', '.join(plugins)}]")
    lines = [
        "import tabletop_rules as tr",
        "from tabletop_rules.testing import check_moves",
        *imports,
        "",
        "",
        f"def test_{finding.name}():",
        _statement("game = tr.load(", arguments, ")"),
        _statement("moves = [", map(_move, finding.plays), "]"),
        f"    check_moves(game, moves, seed={_literal(finding.seed)})",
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
    for plugin in {id(plugin): plugin for plugin in internals(game).origin.plugins}.values():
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
