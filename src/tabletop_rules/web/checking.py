"""Checks the lobby's form as it is typed, and says what goes into its slots."""

import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from typing import Any

import attrs

from tabletop_rules.description.whole import fixed_teams
from tabletop_rules.display.docstrings import title_of
from tabletop_rules.display.markup import Content, Html, joined, tag
from tabletop_rules.engine.game import Game
from tabletop_rules.errors import IllegalAction, PluginError, SetupError, TabletopError, message_of
from tabletop_rules.hosting.names import checked_name
from tabletop_rules.registry.discovery import catalog
from tabletop_rules.registry.loading import load_bot
from tabletop_rules.text import Text
from tabletop_rules.variants.stacking import Stack
from tabletop_rules.web.lobby import as_typed, levels, seating
from tabletop_rules.web.orders import Order, taken
from tabletop_rules.web.reading import rules_html, speaker_for, title, worded

_OPTION = re.compile(r"option (\S+): ")


class Check:
    """The answer to one state of a form."""

    def __init__(self, data: Mapping[str, Any], plugins: Sequence[object], name_length: int):
        self.slots: dict[str, Html] = {}
        """By their names. A field's problem is ``problem:FIELD``, and the form's ``problem:``."""
        self.usual: dict[str, str] = {}
        """The values of the fields that the reader has not touched."""
        self._language = taken(data, "language", str, "")
        self._say = speaker_for(None, self._language)
        self._stack: Stack | None = None
        if data.get("name") is not None:
            try:
                checked_name(data["name"], name_length)
            except IllegalAction as error:
                self._tell("name", SetupError(error.refusal._text))
        if data.get("game"):
            self._set_up(Order.of(data, plugins))
        elif data.get("record") is not None:
            self._saved_game(data, plugins)

    def _set_up(self, order: Order) -> None:
        self._stack = stack = order.stack
        self._say = speaker_for(stack, self._language)
        self.usual = {f"option:{n}": as_typed(o["default"]) for n, o in order.offered.items()}
        if misfit := next(_misfits(order), None):
            self._tell("variants", SetupError(misfit))
            order = _without_variants(order)
        players = order.players
        while True:  # each fault is set aside in turn, so that all are told and there are rules
            try:
                game = order.chosen_game()
                break
            except TabletopError as error:
                field, rest = _culprit(order, error)
                self._tell(field, error)
                if rest is None:
                    return
                order = rest
        self._describe(game, order, is_seated=game.players == players)
        for name, (_, summary, warnings) in order.readings.items():
            doubts = [self._say.text("Warning: {warning}", warning=each) for each in warnings]
            lines = [tag("p", "problem warning", each) for each in doubts]
            self.slots[f"read:option:{name}"] = joined([self._say.say(summary), lines])

    def _saved_game(self, data: Mapping[str, Any], plugins: Sequence[object]) -> None:
        try:
            if not data["record"]:
                raise SetupError(Text("choose the record of a game"))
            order = Order.of(data, plugins)
            match = order.saved_match()
        except TabletopError as error:
            self._tell("record", error, Text("this file is no saved game that opens here"))
            return
        self._say = speaker_for(order.stack, self._language)
        game, bots = match.game, levels(catalog(plugins=plugins), match.game.name)
        self.slots["read:record"] = joined(title(game, self._say))
        self.slots["seating"] = seating(game.players, bots, self._say)
        self.usual["moves"] = str(0 if match.state.over else match.move_count)
        self._describe(game, order, is_seated=True)
        try:
            order.position(match)
        except SetupError as error:
            self._tell("moves", error)

    def _describe(self, game: Game, order: Order, *, is_seated: bool) -> None:
        """The rules, and who sits where: a friend as the partner, and otherwise medium bots."""
        self.slots["rules"] = rules_html(game, speaker_for(order.stack, self._language).language)
        teams, own = fixed_teams(game.rules) if is_seated else (), order.seat
        partners = [seat for team in teams if own in team for seat in team if seat != own]
        friend = min(partners, default=int(not own))
        bots = levels(catalog(plugins=order.plugins), game.name)
        self.usual |= {f"seat:{at}": "" if at == friend else bots[1] for at in game.rules.seats}
        self.slots |= {f"seat:{at}": joined(self._say.text("your partner")) for at in partners}
        for at, name in enumerate(order.seats if is_seated else ()):
            try:
                if at != own and name in bots:  # any other name could be that of a file
                    load_bot(name, game, plugins=order.plugins)
            except SetupError as error:
                self._tell(f"seat:{at}", error)

    def _tell(self, field: str, error: TabletopError, gist: str | None = None) -> None:
        """A message that cannot be translated follows one that can."""
        message, say = message_of(error), self._say
        words = say.plain(message).removeprefix(f"option {field.partition(':')[2]}: ")
        words = worded(words, self._stack, say) if self._stack else words
        is_plain = isinstance(error, SetupError) and say.language == "en" and not gist
        told: Content = _sentence(words)
        if not (is_plain or isinstance(message, Text)):
            if isinstance(error, PluginError) and not gist:
                gist = Text("the game cannot be played like this")
            lead = say.say(gist or Text("the game does not accept this"))
            told = _sentence(lead), " ", tag("small", "", told, lang="en")
        self.slots.setdefault(f"problem:{field}", joined(told))


def _sentence(words: str) -> str:
    return words[:1].upper() + words[1:] + "." * (not words.endswith((".", "!", "?")))


def _misfits(order: Order) -> Iterator[Text]:
    stack = order.stack
    offers = catalog(plugins=order.plugins).variants
    titles = {each.name: each.title for each in offers if each.game == stack.base.name}
    chosen = {variant.name for variant in stack.variants}
    for variant in stack.variants:
        own = title_of(variant)
        for name in sorted({*variant.requires} - chosen):
            yield Text("{one} needs {other} too", one=own, other=titles.get(name, name))
        for name in sorted({*variant.conflicts} & chosen):
            yield Text("{one} does not go with {other}", one=own, other=titles[name])


def _without_variants(order: Order) -> Order:
    options = {name: given for name, given in order.options.items() if "." not in name}
    return attrs.evolve(order, variants=(), options=options)


def _culprit(order: Order, error: TabletopError) -> tuple[str, Order | None]:
    """The option that an error names, or else the field whose change makes the game load."""

    def without(name: str) -> Order:
        return attrs.evolve(order, options={n: v for n, v in order.options.items() if n != name})

    if (found := _OPTION.match(str(error))) and found[1] in order.offered:
        return f"option:{found[1]}", without(found[1]) if found[1] in order.options else None
    changes = [(f"option:{name}", without(name)) for name in order.options]
    changes += [("players", attrs.evolve(order, players=n)) for n in order.stack.base.player_counts]
    changes += [("variants", _without_variants(order))]
    for field, changed in changes:
        with suppress(TabletopError):
            changed.chosen_game()
            return field, changed
    return "", None
