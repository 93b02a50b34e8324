"""Brings a plugin's catalogues up to date with its code, and compiles them."""

import gettext
import io
from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from pathlib import Path
from types import ModuleType
from typing import NamedTuple

import tabletop_rules
from tabletop_rules.display.catalogues import CORE, Catalogue, Home, homes, modules_of, source_of
from tabletop_rules.display.extraction import Message, in_game, in_source
from tabletop_rules.display.speaker import misfit
from tabletop_rules.engine.game import Game, description_of
from tabletop_rules.errors import PluginError, SetupError, TabletopError, quote
from tabletop_rules.extras import needs_extra
from tabletop_rules.records import files
from tabletop_rules.registry.discovery import catalog, find
from tabletop_rules.registry.loading import load
from tabletop_rules.registry.offers import LOCAL, Offer

with needs_extra("translate"):
    from babel import Locale, UnknownLocaleError
    from babel.core import get_locale_identifier, parse_locale
    from babel.messages import Catalog, mofile, pofile


WHAT_TO_NAME = "name the plugin's module, its file, or the folder with its __init__.py"


class Sources(NamedTuple):
    """What a plugin says, and where."""

    home: Home
    messages: dict[Message, str]
    """Each with the file that has it, or empty text for one that was read from a loaded game."""
    others: list[Home]
    """The catalogues of its game and of the core, which it need not repeat."""

    @classmethod
    def of(cls, module: ModuleType) -> "Sources":
        """Read a plugin."""
        source = source_of(module.__name__)
        if source is None:
            raise SetupError(f"{module.__name__} is no package: {WHAT_TO_NAME}")
        home, others = Home.of(source), list(homes(None))
        messages: dict[Message, str] = {}
        for message, file in in_source(source):
            messages.setdefault(message, file)
        for game in _games(module, source):
            others += homes(description_of(game).stack)
            for message in _own_messages(game, source):
                messages.setdefault(message, "")
        return cls(home, messages, [each for each in dict.fromkeys(others) if each != home])

    def needed(self, language: str) -> dict[Message, str]:
        """The messages that no other catalogue of its games has in a language."""
        theirs = Catalogue([h.file(language) for h in self.others if h.file(language).is_file()])
        return {each: file for each, file in self.messages.items() if not theirs.find(*each)}


def _games(module: ModuleType, source: Path) -> Iterator[Game]:
    """Each game and variant that is written in a plugin, loaded with each option on and off."""
    is_installed = any(_is_from(offer, source) for offer in catalog().offers)
    plugins = [] if is_installed or source == source_of(CORE) else [module]
    found = catalog(plugins=plugins)
    for offer in found.offers:
        if _is_from(offer, source) or (offer.distribution == LOCAL and offer.kind != "bot"):
            name = offer.game or offer.name
            variants = [offer.name, *offer.item.requires] if offer.game else []
            counts = find(found, "game", name).item.player_counts
            yield from _set_ups(name, variants, list(counts), plugins)


def _is_from(offer: Offer, source: Path) -> bool:
    modules = modules_of(offer.item) if offer.kind != "bot" else iter(())
    return any(source_of(name) == source for name in [next(modules, "")])


def _set_ups(
    name: str, variants: list[str], counts: list[int], plugins: Sequence[object]
) -> Iterator[Game]:
    def loaded(players: int, options: Mapping[str, object]) -> Game:
        return load(name, players=players, variants=variants, options=options, plugins=plugins)

    for players in counts:
        try:
            game = loaded(players, {})
            break
        except SetupError:
            if players == counts[-1]:
                raise
    yield game
    for option in [option for option, value in game.options.items() if isinstance(value, bool)]:
        try:
            yield loaded(game.players, {option: not game.options[option]})
        except TabletopError:
            continue


@cache
def _core_messages() -> list[Message]:
    return [message for message, _ in in_source(Path(tabletop_rules.__file__).parent)]


def _own_messages(game: Game, source: Path) -> list[Message]:
    """A loaded game's messages, less the core's, and less its base game's if it is a variant."""
    parts = description_of(game)
    others = set(_core_messages())
    if game.variants and source_of(parts.stack.base.__module__) != source:
        plugins = parts.origin.plugins
        counts = list(parts.stack.base.player_counts)
        others.update(*map(_messages, _set_ups(game.name, [], counts, plugins)))
    return [message for message in _messages(game) if message not in others]


def _messages(game: Game) -> list[Message]:
    return in_game(description_of(game))


class Outcome(NamedTuple):
    """One catalogue, as it should be."""

    editable: bytes
    compiled: bytes
    translated: int
    missing: int
    faults: list[str]


def updated(sources: Sources, language: str) -> Outcome:
    """A language's catalogue with the new messages. A translation that is no longer needed stays,
    commented out."""
    path = sources.home.file(language, "po")
    messages, needed = _read(path, language), sources.needed(language)
    template = Catalog()
    for message, file in sources.messages.items():
        own = messages.get(message.source, message.context)
        if message in needed or (own and own.string):
            template.add(
                message.source, locations=[(file, 0)] * bool(file), context=message.context
            )
    for key, old in list(messages.obsolete.items()):
        if template.get(old.id, old.context) and not messages.get(old.id, old.context):
            messages[old.id] = messages.obsolete.pop(key)
    messages.update(template, no_fuzzy_matching=True, update_creation_date=False)
    faults, good = [], Catalog(locale=messages.locale, fuzzy=False)
    # French and Spanish have a form for millions, which a translation may leave out.
    forms = len(set(map(gettext.c2py(messages.plural_expr), range(1000)))), messages.num_plurals
    good.mime_headers = messages.mime_headers
    for entry in list(messages)[1:]:
        entry.flags -= {"python-format", "python-brace-format"}
        text, source = str(entry.string or ""), str(entry.id)
        if text and not entry.context and (fault := misfit(source, text, forms)):
            faults.append(f"{path}: the translation of {quote(source)} is wrong: {fault}")
        elif text and not entry.fuzzy:
            good.add(source, text, context=entry.context)
    editable, compiled = io.BytesIO(), io.BytesIO()
    pofile.write_po(editable, messages, width=100, include_lineno=False)
    mofile.write_mo(compiled, good)
    text_of_file = editable.getvalue().rstrip() + b"\n"
    return Outcome(text_of_file, compiled.getvalue(), len(good), len(messages) - len(good), faults)


def write(home: Home, language: str, outcome: Outcome) -> None:
    """Save a catalogue and its compiled form."""
    home.file(language).parent.mkdir(parents=True, exist_ok=True)
    for suffix, data in (("po", outcome.editable), ("mo", outcome.compiled)):
        # Made first, since a new file would otherwise be readable by its owner alone.
        home.file(language, suffix).touch()
        files.write(home.file(language, suffix), data)


def checked_code(language: str) -> str:
    """A language's code as its folder is named: ``pt_BR`` for ``pt-br``."""
    try:
        Locale.parse(code := language.replace("-", "_"))
        return get_locale_identifier(parse_locale(code))  # as given: zh_CN, and not zh_Hans_CN
    except (ValueError, UnknownLocaleError):
        raise SetupError(f"unknown language {quote(language)}: give a code, such as fr") from None


def _read(path: Path, language: str) -> Catalog:
    if not path.exists():
        new = Catalog(language, header_comment=f"# What {path.stem} says to players.", fuzzy=False)
        new.project, new.revision_date = path.stem, new.creation_date
        new.version = new.last_translator = new.language_team = new.msgid_bugs_address = ""
        return new
    try:
        with path.open("rb") as file:
            found = pofile.read_po(file, locale=language, abort_invalid=True)
    except (pofile.PoFileError, OSError, ValueError, LookupError) as error:
        raise PluginError(f"cannot read {path}, and so left it as it is: {error}") from None
    found.charset = "utf-8"
    return found
