"""Who plays each seat."""

from collections.abc import Sequence
from hashlib import blake2b
from random import Random
from typing import Final, Self

import attrs

from tabletop_rules.bots.pacing import hurried
from tabletop_rules.display.names import checked_names, saved_names
from tabletop_rules.engine.asking import declines, question
from tabletop_rules.engine.game import Game, description_of
from tabletop_rules.errors import PluginError, SetupError, described, quote
from tabletop_rules.records.match import Match
from tabletop_rules.registry.discovery import catalog, usual_bot
from tabletop_rules.registry.loading import load_bot
from tabletop_rules.registry.offers import Bot

HUMAN: Final = "human"
_SAVED_AS: Final = "played_by"
_LONGEST_NAME: Final = 40


@attrs.frozen
class Seating:
    """The name of each seat's player, and its bot unless that is a human."""

    names: tuple[str, ...]
    bots: tuple[Bot | None, ...]

    @classmethod
    def of(cls, game: Game, names: Sequence[str]) -> Self:
        """The players with these names."""
        if len(names) != game.players:
            raise SetupError(f"this game has {game.players} seats, but --seats names {len(names)}")
        try:
            bots = [None if name == HUMAN else hurried(load_bot(name, game)) for name in names]
        except SetupError as error:
            raise SetupError(f"a seat takes {HUMAN!r} or a bot: {error}") from error
        return cls(tuple(names), tuple(bots))

    @classmethod
    def usual(cls, game: Game) -> Self:
        """One human, against the game's own bot if it has one."""
        bot = usual_bot(catalog(plugins=description_of(game).origin.plugins), game.name)
        return cls.of(game, [HUMAN, *[bot] * (game.players - 1)])

    @classmethod
    def saved(cls, match: Match, path: str) -> Self:
        """Who was playing when the match was saved."""
        game, names = match.game, match.meta.get(_SAVED_AS)
        if not isinstance(names, list) or not all(isinstance(name, str) for name in names):
            # With no example to paste, which could give a person's seat to a bot.
            known = checked_names(saved_names(match.meta, game.players), game.players)
            raise SetupError(
                f"{path} does not say who plays each seat: add --seats, with {HUMAN} or a bot for "
                f"each of its {game.players} seats in order, joined by commas"
                + "".join([f". Seat {seat} is named {name}" for seat, name in known.items()])
            )
        try:
            return cls.of(game, names)
        except SetupError as error:
            raise SetupError(
                f"the seats saved in {path} need --plugin or --seats: {error}"
            ) from error

    def noted_in(self, match: Match) -> Match:
        """The match with these seats in its ``meta``."""
        return match.with_meta({**match.meta, _SAVED_AS: self.names})

    @property
    def humans(self) -> list[int]:
        """The seats that people play."""
        return [seat for seat, bot in enumerate(self.bots) if bot is None]

    def named(self, text: str) -> list[str | None]:
        """Each seat's name from ``--names``, which has one for each seat or for each human."""
        given = [name.strip() or None for name in text.split(",")]
        seats = range(len(self.bots)) if len(given) == len(self.bots) else self.humans
        if len(given) != len(seats):
            raise SetupError(
                f"--names has {len(given)}, but needs one for each seat ({len(self.bots)}) or for "
                f"each human ({len(self.humans)}). --seats says who plays, as in human,human,random"
            )
        if twice := [name for name in given if name and given.count(name) > 1]:
            raise SetupError(f"--names has {quote(twice[0])} twice")
        if long := [name for name in given if name and len(name) > _LONGEST_NAME]:
            raise SetupError(f"a name has at most {_LONGEST_NAME} characters; got {quote(long[0])}")
        return list(map(dict(zip(seats, given, strict=True)).get, range(len(self.bots))))

    def __str__(self) -> str:
        return ",".join(self.names)


def seat_names(text: str) -> list[str]:
    """The names in a ``--seats`` argument."""
    names = [name.strip() for name in text.split(",")]
    if not all(names):
        raise SetupError(f"write the seats as in human,random,random, not {quote(text)}")
    return names


def bot_move(match: Match, seat: int, bot: Bot) -> Match | None:
    """The match after a bot's move, or ``None`` if it declines to move out of turn."""
    # A one-way function of the position: the generator does not give the seed away, and a game
    # goes on after an undo or a restart just as it would have.
    view = question(match.game, match.state, seat)
    number = match.move_count if seat == view.to_move else f"{match.move_count},{seat}"
    random = Random(
        blake2b(f"bot:{number}:{match._seed}".encode("utf-8", "surrogatepass")).digest()
    )
    who = f"the bot {bot.name!r} in seat {seat}, at move {match.move_count + 1},"
    try:
        action = bot(match.game, view, random)
    except Exception as error:
        raise PluginError(f"{who} raised {described(error)}") from error
    if declines(view, action):
        return None
    if refusal := match.game.explain(match.state, action, seat=seat):
        raise PluginError(f"{who} chose {quote(action)}, which is refused: {refusal}")
    return match.play(action, seat=seat)
