"""Finds the gettext catalogues of the core and of a game's plugins."""

import gettext
import locale
import os
import re
import struct
import sys
from collections.abc import Iterable, Iterator
from functools import lru_cache
from pathlib import Path
from typing import Final, NamedTuple

from tabletop_rules.errors import PluginError, SetupError, unknown
from tabletop_rules.variants.stacking import Stack
from tabletop_rules.variants.variant import Variant

SOURCE_LANGUAGE: Final = "en"
CORE: Final = "tabletop_rules"


class Home(NamedTuple):
    """Where the catalogues of a package, or of a plugin that is one file, are kept."""

    folder: Path
    domain: str

    @classmethod
    def of(cls, source: Path) -> "Home":
        """The home for a package's folder, or for a module's file."""
        if source.suffix == ".py":
            return cls(source.parent / "locale", source.stem)
        return cls(source / "locale", source.name)

    def file(self, language: str, suffix: str = "mo") -> Path:
        """The catalogue for a language."""
        return self.folder / language / "LC_MESSAGES" / f"{self.domain}.{suffix}"

    def languages(self, suffix: str = "mo") -> list[str]:
        """The languages that it has a catalogue for."""
        names = sorted(os.listdir(self.folder)) if self.folder.is_dir() else []
        return [name for name in names if self.file(name, suffix).is_file()]


def source_of(module: str) -> Path | None:
    """The outermost package around a module, or the module's file if it is in none."""
    words = module.split(".")
    for length in range(1, len(words) + 1):
        if file := getattr(sys.modules.get(".".join(words[:length])), "__file__", None):
            return Path(file).parent if Path(file).stem == "__init__" else Path(file)
    return None


def modules_of(part: type | Variant) -> Iterator[str]:
    """The modules in which a game or a variant is written, nearest first."""
    if isinstance(part, type):
        yield from [cls.__module__ for cls in part.__mro__[:-1] if cls.__module__ != "typing"]
        return
    if part._class:
        yield from modules_of(part._class)
    functions = [getattr(c, "function", getattr(c, "_function", None)) for c in part.changes]
    for each in filter(None, [*functions, part.piece, *part.events, *part.decisions]):
        yield str(getattr(each, "__module__", ""))


@lru_cache(maxsize=256)
def homes(stack: Stack | None) -> tuple[Home, ...]:
    """The game's, then its variants', then the core's: the first with a sentence is used."""
    parts: list[type | Variant] = [stack.base, *stack.variants] if stack else []
    modules = [name for part in parts for name in modules_of(part)]
    modules = [name for name in modules if name.partition(".")[0] != CORE] + [CORE]
    return tuple(dict.fromkeys(map(Home.of, filter(None, map(source_of, modules)))))


@lru_cache(maxsize=256)
def languages(stack: Stack | None) -> tuple[str, ...]:
    """English, and each language that the core or one of the plugins has a catalogue for."""
    found = {language for home in homes(stack) for language in home.languages()}
    return SOURCE_LANGUAGE, *sorted(found - {SOURCE_LANGUAGE})


def nearest(wanted: Iterable[str], offered: Iterable[str]) -> str | None:
    """The language on offer for the first tag that has one: ``de`` for ``de-AT`` or ``de_DE``.

    Failing that, another region will do: ``pt_BR`` for ``pt``.
    """
    known = {name.lower(): name for name in offered}
    for tag in wanted:
        full = re.split("[.@]", tag.strip().lower().replace("-", "_"))[0]
        base = full.partition("_")[0]
        regions = (name for code, name in known.items() if code.partition("_")[0] == base)
        if found := known.get(full) or known.get(base) or next(regions, None):
            return found
    return None


def checked_language(language: object, stack: Stack | None) -> str:
    """The language that a caller means."""
    if language is None:
        return SOURCE_LANGUAGE
    found = nearest([language], languages(stack)) if isinstance(language, str) else None
    if found is None:
        raise SetupError(unknown("language", language, languages(stack)))
    return found


def local_language(stack: Stack | None) -> str:
    """The language of the user's locale, or English if that is not on offer."""
    names = ("LANGUAGE", "LC_ALL", "LC_MESSAGES", "LANG")
    tags = next(filter(None, map(os.environ.get, names)), "")
    if not tags and sys.platform == "win32":
        import ctypes

        tags = locale.windows_locale.get(ctypes.windll.kernel32.GetUserDefaultUILanguage(), "")
    return nearest(tags.split(":"), languages(stack)) or SOURCE_LANGUAGE


@lru_cache(maxsize=256)
def catalogue_for(stack: Stack | None, language: str) -> "Catalogue | None":
    """All that there is for a language, if anything. ``de`` stands behind ``de_AT``."""
    names = dict.fromkeys([language, language.partition("_")[0]])
    files = [file for home in homes(stack) for name in names if (file := home.file(name)).is_file()]
    return Catalogue(files) if files else None


class Catalogue:
    """Compiled catalogues of one language, each of which falls back on the next."""

    def __init__(self, files: Iterable[Path]) -> None:
        self._messages = last = gettext.NullTranslations()
        for file in files:
            try:
                with file.open("rb") as stream:
                    last = gettext.GNUTranslations(stream)
            except (OSError, ValueError, LookupError, struct.error) as error:
                raise PluginError(f"cannot read the catalogue {file}: {error}") from None
            self._messages.add_fallback(last)
        self._messages.add_fallback(_Missing())
        self._last = last

    def find(self, source: str, context: str | None = None) -> str:
        """The translation, or empty text if there is none."""
        if context is not None:
            return self._messages.pgettext(context, source)
        return self._messages.gettext(source) if source else ""  # which would be the header

    def plural(self, number: int) -> int:
        """Which form of a noun follows this number. The core's catalogue says, if there is one."""
        index: int = vars(self._last)["plural"](number)
        return index


class _Missing(gettext.NullTranslations):
    """Ends the fallbacks. English would not do, since a translation may be the same."""

    def gettext(self, message: str) -> str:
        return ""

    def pgettext(self, context: str, message: str) -> str:
        return ""
