"""Writes a new plugin's distribution from the templates beside this module."""

import sys
from importlib.resources import files
from importlib.util import find_spec
from pathlib import Path
from string import Template
from typing import Any

from tabletop_rules.engine.game import Game, description_of
from tabletop_rules.errors import SetupError, listing, quote
from tabletop_rules.registry.discovery import catalog, named
from tabletop_rules.registry.offers import NAME
from tabletop_rules.testing.conformance.setups import setups_of

_LONGEST_NAME = 40


def project(name: str, game: str | None) -> dict[str, str]:
    """The text of each file, by path: for a variant of this game, or else for a whole game."""
    base = setups_of(game, (), None, None, ())[0] if game is not None else None
    _check_name(name, base)
    package, kind = _package(name), "variant" if base else "game"
    words = {"name": name, "package": package, "distribution": package.replace("_", "-")}
    words |= _about_the_base(name, str(game), base) if base else _about_a_new_game(name)
    templates = {
        "pyproject.toml": "pyproject.toml",
        "README.md": "README.md",
        f"src/{package}/__init__.py": f"{kind}.py",
        "tests/test_rules.py": f"{kind}_tests.py",
        "tests/test_conformance.py": "conformance.py",
    }
    written = {path: _template(source).substitute(words) for path, source in templates.items()}
    return written | {f"src/{package}/py.typed": ""}


def write(project: dict[str, str], directory: Path) -> None:
    """Write all of the files or none, and never over one that is there."""
    paths = {directory / path: text for path, text in project.items()}
    made: list[Path] = []
    try:
        if taken := [path for path in paths if path.is_symlink() or path.exists()]:
            raise SetupError(
                f"{listing(taken, 'and')} would be overwritten: choose another --directory"
            )
        for path, text in paths.items():
            for folder in reversed(path.parents):
                if not folder.is_dir():
                    folder.mkdir()
                    made.append(folder)
            with path.open("x", encoding="utf-8", newline="\n") as file:
                made.append(path)
                file.write(text)
    except OSError as error:
        for path in reversed(made):
            path.rmdir() if path.is_dir() else path.unlink()
        raise SetupError(f"cannot write the plugin in {directory}: {error}") from None


def _template(name: str) -> Template:
    return Template((files(__name__) / "templates" / f"{name}.tmpl").read_text(encoding="utf-8"))


def _package(name: str) -> str:
    return f"tabletop_{name.replace('-', '_')}"


def _check_name(name: str, base: Game | None) -> None:
    if not (NAME.fullmatch(name) and name[0].isalpha() and len(name) <= _LONGEST_NAME):
        raise SetupError(
            f"{quote(name)} is no name for a plugin: use lower-case words joined by hyphens, "
            f"such as 'head-start', beginning with a letter and at most {_LONGEST_NAME} long"
        )
    for rival in named(catalog(), "variant" if base else "game", name, base.name if base else None):
        raise SetupError(f"{rival.distribution} has a {rival.kind} {name!r}: choose another name")
    if _package(name) in sys.modules or find_spec(_package(name)):
        raise SetupError(f"the package {_package(name)} is installed: choose another name")


def _about_a_new_game(name: str) -> dict[str, str]:
    return {
        "summary": "Add a card to the count, and score when it comes to a multiple of five.",
        "what": "A game",
        "arguments": name,
        "conformance": f'"{name}"',
    }


def _about_the_base(name: str, asked: str, base: Game) -> dict[str, str]:
    return {
        "summary": "The first player has a handicap, to make up for moving first.",
        "what": f"A house rule for `{base.name}`",
        "arguments": f"{asked} --variant {name}",
        "conformance": f'"{asked}", variants=["{name}"]',
        "game": base.name,
        "asked": asked,
        "players": str(base.players),
        **_classes(description_of(base).stack.base, type(base.rules.empty_table())),
        "sign": "+" if base.rules.low_score_wins else "-",
        "worse": "more" if base.rules.low_score_wins else "fewer",
    }


def _classes(rules: type, state: type) -> dict[str, str]:
    """How the variant names the game's rules and state, and the lines that bring them in."""
    home, other = _typed_home(rules), _typed_home(state)
    if not (home and other):
        note = "# The game ships no types, so these are the rules that every game has."
        lines = ["", note, "Rules = tr.Rules[tr.State]"]
        return {"imports": "\n".join(lines), "rules": "Rules", "state": "tr.State"}
    lines = [f"from {home} import {rules.__name__}", f"from {other} import {state.__name__}"]
    if home == other:
        lines = [f"from {home} import {', '.join(sorted([rules.__name__, state.__name__]))}"]
    return {"imports": "\n".join(lines), "rules": rules.__name__, "state": state.__name__}


def _typed_home(cls: Any) -> str | None:
    """The outermost module that exports this class, if its package ships types."""
    parts = cls.__module__.split(".")
    folders = getattr(sys.modules.get(parts[0]), "__path__", ())
    if not any((Path(folder) / "py.typed").exists() for folder in folders):
        return None
    for depth in range(1, len(parts) + 1):
        module = sys.modules[home := ".".join(parts[:depth])]
        exported = home == cls.__module__ or cls.__name__ in getattr(module, "__all__", ())
        if exported and getattr(module, cls.__name__, None) is cls:
            return home
    return None
