"""From a failed check to an error, with the shortest and plainest test that shows it again."""

import json
import re
import textwrap
from collections import deque
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

import attrs

from tabletop_rules.engine.game import Game, description_of
from tabletop_rules.errors import PluginError, TabletopError
from tabletop_rules.records.plays import Play
from tabletop_rules.registry.pickling import ImportPath, packed
from tabletop_rules.shapes.values import plain
from tabletop_rules.testing.conformance.checks import PROMISES, Finding, moves_of, run
from tabletop_rules.testing.conformance.moves import Move, Seed
from tabletop_rules.testing.conformance.setups import names_of, with_default
from tabletop_rules.testing.conformance.styles import offers

_QUICK_TRIES = 400
_OTHER_SEEDS = 5
_WIDTH = 88
_MOVES_SHOWN = 6


@attrs.define(eq=False, repr=False, slots=False)
class ConformanceError(TabletopError, AssertionError):
    """A game breaks a property that every game must have.

    If a rule raised an exception, that is the ``__cause__``, with its traceback.
    """

    _message: str
    check: str
    """The name of the check that failed, such as ``"secrets"``, or of the note."""
    problem: str
    """What went wrong, and how to fix it."""
    moves: tuple[str, ...]
    """The moves that lead to it."""
    reproduction: str
    """The source of a test that fails in the same way."""

    def __str__(self) -> str:
        return self._message


def shrunk(finding: Finding, setups: Sequence[Game]) -> Iterator[Finding]:
    """The same failure after ever fewer moves, with fewer seats and options if it can."""
    tries = finding.check.tries if finding.check and not finding.check.is_quick else _QUICK_TRIES
    tried, candidates = set[object](), _simpler(finding, setups)
    while len(tried) < tries and (candidate := next(candidates, None)):
        if candidate not in tried:
            tried.add(candidate)
            if found := _fails_alike(finding, *candidate):
                yield (finding := found)
                candidates = _simpler(finding, setups)


def _simpler(
    finding: Finding, setups: Sequence[Game]
) -> Iterator[tuple[Game, Seed, tuple[Play, ...]]]:
    game, seed, plays = finding.game, finding.seed, finding.plays
    size = len(plays)
    if size:
        yield game, seed, ()
    for simpler in setups:
        if simpler.players < game.players and simpler.options == setups[0].options:
            yield simpler, seed, plays
    for option in game.options:
        if (simpler := with_default(game, option, setups[0])) is not game:
            yield simpler, seed, plays
    while size := size // 2:
        for at in range(len(plays) - size, -size, -size):
            yield game, seed, plays[: max(at, 0)] + plays[at + size :]
    # The moves before the last may only have waited for the right cards.
    for other in range(_OTHER_SEEDS):
        for kept in range(1, min(len(plays), 3)):
            yield game, other, plays[-kept:]


def _fails_alike(finding: Finding, game: Game, seed: Seed, plays: Sequence[Play]) -> Finding | None:
    """Play those of the plays that are legal in their turn, and run the check that failed."""
    waiting = iter(plays)

    def next_legal(move: Move) -> Play | None:
        legal = offers(game, move.state)
        return next((play for play in waiting if play.action in legal.get(play.seat, ())), None)

    checks = [finding.check] if finding.check else []
    moves = moves_of(game, seed, next_legal)
    try:
        for move in moves if checks and checks[0].is_quick else deque(moves, 1):
            for note in run(move, checks):
                if note.name == finding.name:
                    return note
    except Finding as found:
        same = (found.name, found.check, type(found.cause))
        return found if same == (finding.name, finding.check, type(finding.cause)) else None
    return None


def error_for(finding: Finding, search: Mapping[str, Any] | None = None) -> ConformanceError:
    """What the caller of the suite gets. What rests on many games needs its search's arguments."""
    game, moves, name = finding.game, tuple(map(str, finding.plays)), finding.name
    when = f"After move {len(moves)}, '{moves[-1]}'" if moves else "After setting up"
    if not finding.check and (moves or finding.of_many_games):
        when = "Over all games" if finding.of_many_games else f"At move {len(moves)}"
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
    chosen = plain(description_of(game).chosen_options)
    options = "".join([f", {name}={value!r}" for name, value in chosen.items()])
    where = f"players={game.players}{options}, seed {finding.seed}"
    return f"{finding.name}: after {moves or 'setting up'} ({where}), {finding.problem}."


def _test(finding: Finding, search: Mapping[str, Any]) -> str:
    game = finding.game
    (name, variants), (imports, plugins) = names_of(game), _plugins(game)
    players, given = game.players, description_of(game).chosen_options
    if finding.of_many_games:  # a search varies what it is not given, so even a default must stay
        players, given = search["players"], search["options"] or {}
    arguments = [_literal(name)]
    if players:
        arguments.append(f"players={players}")
    if variants:
        arguments.append(f"variants={_literal(variants)}")
    if options := {key: value for key, value in game.options.items() if key in given}:
        arguments.append(f"options={plain(options)!r}")
    if plugins:
        arguments.append(f"plugins=[{', '.join(plugins)}]")
    header = [*imports, "", "", f"def test_{re.sub(r'[^0-9A-Za-z]', '_', finding.name)}():"]
    if finding.of_many_games:
        arguments += [f"effort={search['effort']}", f"seed={search['seed']!r}"]
        arguments += ["strict=True"] * finding.is_note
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
