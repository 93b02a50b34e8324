"""The arguments of a sweep: each combination of seats, variants and options, and what to show."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import product
from typing import Any

import attrs

from tabletop_rules.engine.game import Game
from tabletop_rules.errors import PluginError, SetupError, quote, unknown
from tabletop_rules.registry.loading import load
from tabletop_rules.registry.offers import Bot, current, kind_of
from tabletop_rules.rules.settings import OptionText
from tabletop_rules.simulation.measures import OF_PLAY, Measures
from tabletop_rules.simulation.plan import Setup
from tabletop_rules.simulation.rows import counts
from tabletop_rules.simulation.titles import OPTION, size, worded


@attrs.frozen
class _Axis:
    column: str
    values: list[Any]
    _labels: dict[int, object] = attrs.Factory(dict)

    def __attrs_post_init__(self) -> None:
        name = self.column.removeprefix(OPTION)
        if not self.values:
            raise SetupError(f"a sweep needs one value or more for {name}")
        for at, value in enumerate(self.values):
            if any(type(each) is type(value) and each == value for each in self.values[:at]):
                raise SetupError(f"{name} lists {self.label(at, None)} twice")

    def label(self, at: int, game: Game | None) -> object:
        """A value as a number or short text. Once a game has loaded with it, that stays."""
        label = self._labels[at] if at in self._labels else self._new_label(at, game)
        return self._labels.setdefault(at, label) if game else label

    def _new_label(self, at: int, game: Game | None) -> object:
        value, name = self.values[at], self.column.removeprefix(OPTION)
        if self.column == "variants":
            names = [current(each).name if kind_of(each) == "variant" else each for each in value]
            return " + ".join(map(str, names)) or "no variant"
        read = game and (game.players if self.column == "players" else game.options[name])
        if isinstance(read, int | float):
            return read
        if summary := size(name, value, game):
            return f"no. {at + 1} ({summary})"
        value = value.text if isinstance(value, OptionText) else value
        return value if isinstance(value, str | int | float) else quote(value)


def setups_of(
    game: Any,
    bots: Sequence[str | Bot],
    players: Any,
    variants: Any,
    options: Any,
    plugins: tuple[object, ...],
) -> tuple[list[Setup], dict[str, str]]:
    """The set-ups that load, and why each of the others does not. It raises if none loads."""
    if isinstance(game, Game):
        raise SetupError(f"sweep loads each set-up itself: give it the name {game.name!r}")
    if not bots:
        raise SetupError("bots needs one bot or more: the last one fills the remaining seats")
    axes = _axes(len(bots) if players is None else players, variants, options)
    setups, skipped, faults = [], {}, []
    for picks in product(*[range(len(axis.values)) for axis in axes]):
        seats, stack, *values = [axis.values[at] for axis, at in zip(axes, picks, strict=True)]
        chosen = dict(zip(options or (), values, strict=True))
        try:
            loaded = load(game, players=seats, variants=stack, options=chosen, plugins=plugins)
            seated = (*bots, *[bots[-1]] * loaded.players)[: loaded.players]
            setups.append(Setup(loaded, seated, (), _label(axes, picks, loaded)))
        except (SetupError, PluginError) as fault:
            skipped[_label(axes, picks, None)["setup"]] = str(fault)
            faults.append(fault)
    if not setups:
        raise faults[0]
    return setups, skipped


def _axes(players: Any, variants: Any, options: Any) -> list[_Axis]:
    if not isinstance(options, Mapping | None):
        raise SetupError(f"options maps names to lists of values; got {quote(options)}")
    stacks = [[*each] if _is_list(each) else [each] for each in _listed("variants", variants)]
    return [
        _Axis("players", [*players] if _is_list(players) else [players]),
        _Axis("variants", stacks),
        *[_Axis(f"{OPTION}{name}", _listed(name, each)) for name, each in (options or {}).items()],
    ]


def _is_list(value: object) -> bool:
    return isinstance(value, Iterable) and not isinstance(value, str | Mapping)


def _listed(name: str, values: Any) -> list[Any]:
    if not _is_list(values):
        raise SetupError(f"a sweep takes a list of the values to try for {name}: {quote(values)}")
    return [*values]


def _label(axes: Sequence[_Axis], picks: Sequence[int], game: Game | None) -> dict[str, Any]:
    label = {axis.column: axis.label(at, game) for axis, at in zip(axes, picks, strict=True)}
    varied = [axis.column for axis in axes if axis.values[1:]] or ["players"]
    return {"setup": ", ".join([worded(column, label[column]) for column in varied]), **label}


def shown_measures(
    setups: Sequence[Setup], own: Measures, events: bool, show: Any
) -> tuple[str, ...]:
    """The argument ``show``, checked before any game is played."""
    if show is None:
        edge = ["first_bot_edge"] * any(setup.rivals for setup in setups)
        return ("length", "score", "advantage_0", *edge, *own)
    if isinstance(show, str) or not isinstance(show, Iterable) or not (names := tuple(show)):
        raise SetupError(f"show is a list of the names of measures, not {quote(show)}")
    games = [setup.game for setup in setups]
    seats = [f"advantage_{seat}" for seat in range(max([game.players for game in games]))]
    known = ["length", "score", *seats, "first_bot_edge", *own, *OF_PLAY, *counts(games, events)]
    for name in names:
        if name not in known:
            raise SetupError(unknown("measure", name, known))
    return names
