"""From the arguments of ``tabletop play`` to a match, and from its last move to the way back in."""

import os
import shlex
import tempfile
from contextlib import suppress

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
from tabletop_rules.cli.playing.autosave import Autosave
from tabletop_rules.cli.playing.keyboard import Keyboard
from tabletop_rules.cli.playing.seating import Seating, seat_names
from tabletop_rules.cli.playing.table import Table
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
            table = Table(self._console, keyboard, match, seating, say, self.hints)
            self._play(table, seating, autosave, say)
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
                self._console.print(line, soft_wrap=True)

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
        self, table: Table, seating: Seating, autosave: Autosave | None, say: Speaker
    ) -> None:
        def is_over() -> bool:
            return table.match.game.is_over(table.match.state)

        if autosave and not (is_over() and autosave.path == self.resume):
            autosave.keep(table.match)
            self._say_how_to_resume(
                say.text("Saving after every move."), autosave.path, seating, say
            )
        else:
            autosave = None
        try:
            table.play(lambda match: self._keep_or_warn(match, autosave))
        except (KeyboardInterrupt, EOFError):
            self._console.print()
            self._put_away(table.match, seating, autosave, say)
            raise
        except TabletopError as error:
            path = autosave.path if autosave and autosave.saved is table.match else None
            where = path or _rescued(table.match)
            raise TabletopError(f"{error}. The game is in {where}") from error
        if autosave:
            self._put_away(table.match, seating, autosave, say)

    def _keep_or_warn(self, match: Match, autosave: Autosave | None) -> None:
        # A full disk is no reason to end a game: the next move tries again.
        try:
            if autosave:
                autosave.keep(match)
        except RecordError as error:
            terminal(stderr=True).print(f"warning: {error}", style="yellow", soft_wrap=True)

    def _put_away(
        self, match: Match, seating: Seating, autosave: Autosave | None, say: Speaker
    ) -> None:
        if autosave is None:
            self._console.print(
                say.text("Stopped. To keep a game for later, start it with --save FILE.")
            )
            return
        try:
            autosave.keep(match)
        except RecordError as error:
            raise RecordError(f"{error}. The game is in {_rescued(match)}") from error
        if match.game.is_over(match.state):
            command = shlex.join(["tabletop", "replay", autosave.path, *plugin_flags(self.plugins)])
            self._console.print(
                say.text("Saved. To see it again: {command}", command=command), soft_wrap=True
            )
        else:
            self._say_how_to_resume(say.text("Saved."), autosave.path, seating, say)

    def _say_how_to_resume(self, lead: str, path: str, seating: Seating, say: Speaker) -> None:
        words = ["tabletop", "play", "--resume", path, "--seats", str(seating)]
        words += ["--language", say.language] if self.language else []
        command = shlex.join(words + ["--hints"] * self.hints + plugin_flags(self.plugins))
        self._console.print(
            f"{lead} " + say.text("To go on later: {command}", command=command), soft_wrap=True
        )


def _rescued(match: Match) -> str:
    """Where a match that would otherwise be lost has been saved."""
    path = None
    try:
        handle, path = tempfile.mkstemp(prefix="tabletop-", suffix=".json")
        os.close(handle)
        match.save(path)
    except (OSError, RecordError) as error:
        if path:
            with suppress(OSError):
                os.unlink(path)
        return f"no file ({error})"
    return path
