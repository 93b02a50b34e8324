"""From the arguments of ``tabletop play`` to a match, and from its last move to the way back in."""

import os
import shlex

import attrs
import typer
from rich.console import Console

from tabletop_rules.cli.arguments import (
    Modules,
    imported,
    match_speaker,
    note_unused,
    plugin_flags,
    terminal,
    typed_options,
)
from tabletop_rules.cli.playing.keyboard import Keyboard
from tabletop_rules.cli.playing.saving import Autosave, rescued
from tabletop_rules.cli.playing.seating import Seating, seat_names
from tabletop_rules.cli.playing.turns import Turns
from tabletop_rules.display.speaker import Speaker
from tabletop_rules.errors import RecordError, SetupError, TabletopError
from tabletop_rules.records.match import Match
from tabletop_rules.registry.discovery import usual_players
from tabletop_rules.registry.loading import load
from tabletop_rules.rules.settings import OptionText
from tabletop_rules.text import Verbatim

_USUAL_SEATS = 3
_INTERRUPTED = 130


@attrs.frozen(kw_only=True)
class Sitting:
    """One run of ``tabletop play``."""

    name: str | None
    variants: list[str] | None
    options: list[str] | None
    seats: str | None
    seed: str | None
    hints: bool
    save: str | None
    resume: str | None
    overwrite: bool
    plugins: list[str] | None
    names: str | None
    language: str | None
    _console: Console = attrs.field(init=False, factory=terminal)
    _typed: dict[str, OptionText] = attrs.field(init=False)

    @_typed.default
    def _typed_options(self) -> dict[str, OptionText]:
        return typed_options(self.options)

    def run(self) -> None:
        """Play until the game is over or the humans leave."""
        keyboard = Keyboard(self._console)
        modules, path = imported(self.plugins), self.resume
        match = self._new_match(modules) if path is None else self._saved_match(path, modules)
        autosave, say = self._autosave(), match_speaker(match, self.language)
        self._say_what_was_read(say)
        try:
            seating = self._seating(match)
            match = seating.noted_in(match)
            if self.names is not None:
                match = match.with_meta({**match.meta, "names": seating.named(self.names)})
                say = match_speaker(match, self.language)
            turns = Turns(self._console, keyboard, match, seating, say, self.hints)
            self._play(turns, seating, autosave, say)
        except KeyboardInterrupt:
            raise typer.Exit(_INTERRUPTED) from None
        except EOFError:
            pass

    def _new_match(self, modules: Modules) -> Match:
        if self.name is None:
            raise SetupError("name a game from `tabletop list`, or a saved one with --resume FILE")
        named = self.seats is not None and len(seat_names(self.seats))
        players = named or usual_players(self.name, _USUAL_SEATS, modules)
        game = load(
            self.name,
            players=players,
            variants=self.variants or (),
            options=self._typed,
            plugins=modules,
        )
        note_unused(game.name, game.variants, modules)
        return Match.start(game, self.seed)

    def _saved_match(self, path: str, modules: Modules) -> Match:
        """The saved match. The arguments that began it may be given again, but no others."""
        match = Match.load(path, plugins=modules)
        game = match.game
        if self.variants or self.options:
            name, variants = self.name or game.name, self.variants or list(game.variants)
            asked = load(
                name, players=game.players, variants=variants, options=self._typed, plugins=modules
            )
            if str(asked) != str(game) or any(
                asked.options[option] != game.options.get(option) for option in self._typed
            ):
                raise SetupError(f"{path} has other variants or options: leave them out")
        if self.name is not None and self.name.rpartition(":")[2] != game.name:
            raise SetupError(f"{path} is a game of {game.name}, not of {self.name}")
        if self.seed not in (None, match._seed):
            raise SetupError(f"{path} has another seed: leave out --seed")
        return match

    def _say_what_was_read(self, say: Speaker) -> None:
        for option in self._typed.values():
            for summary in option.summaries:
                file = Verbatim(option.text)
                line = say.text("Read from {file}: {summary}.", file=file, summary=summary)
                self._print(line)

    def _autosave(self) -> Autosave | None:
        path = self.resume if self.save is None else self.save
        if path is None:
            if self.overwrite:
                raise SetupError("--overwrite needs --save FILE")
            return None
        resumed = self.resume is not None and os.path.realpath(path) == os.path.realpath(
            self.resume
        )
        return Autosave(path, replace=self.overwrite or resumed)

    def _seating(self, match: Match) -> Seating:
        if self.seats is not None:
            return Seating.of(match.game, seat_names(self.seats))
        return Seating.saved(match, self.resume) if self.resume else Seating.usual(match.game)

    def _play(
        self, turns: Turns, seating: Seating, autosave: Autosave | None, say: Speaker
    ) -> None:
        if autosave and turns.match.state.over and autosave.path == self.resume:
            autosave = None
        if autosave:
            autosave.keep(turns.match)
            self._print(
                say.text("Saving after every move."), self._way_back(autosave, seating, say)
            )
        try:
            turns.play(autosave.keep_or_warn if autosave else lambda match: None)
        except (KeyboardInterrupt, EOFError):
            self._console.print()
            self._put_away(turns.match, seating, autosave, say)
            raise
        except TabletopError as error:
            is_kept = autosave and autosave.saved is turns.match
            where = autosave.path if autosave and is_kept else rescued(turns.match)
            raise TabletopError(f"{error}. The game is in {where}") from error
        if autosave:
            self._put_away(turns.match, seating, autosave, say)

    def _put_away(
        self, match: Match, seating: Seating, autosave: Autosave | None, say: Speaker
    ) -> None:
        if autosave is None:
            self._print(say.text("Stopped. To keep a game for later, start it with --save FILE."))
            return
        try:
            autosave.keep(match)
        except RecordError as error:
            raise RecordError(f"{error}. The game is in {rescued(match)}") from error
        if match.state.over:
            command = shlex.join(["tabletop", "replay", autosave.path, *plugin_flags(self.plugins)])
            self._print(say.text("Saved. To see it again: {command}", command=command))
        else:
            self._print(say.text("Saved."), self._way_back(autosave, seating, say))

    def _way_back(self, autosave: Autosave, seating: Seating, say: Speaker) -> str:
        words = ["tabletop", "play", "--resume", autosave.path, "--seats", str(seating)]
        words += ["--language", say.language] if self.language else []
        command = shlex.join(words + ["--hints"] * self.hints + plugin_flags(self.plugins))
        return say.text("To go on later: {command}", command=command)

    def _print(self, *sentences: str) -> None:
        """On one line, so that a command or a path in it can be copied."""
        self._console.print(*sentences, soft_wrap=True)
