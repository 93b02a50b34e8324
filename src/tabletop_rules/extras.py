"""Importing a library that only one of the project's extras installs."""

from collections.abc import Iterator
from contextlib import contextmanager

from tabletop_rules.errors import SetupError


class MissingExtra(SetupError, ModuleNotFoundError):
    """A library is not installed. ``except ImportError`` catches this too."""


@contextmanager
def needs_extra(name: str) -> Iterator[None]:
    """Around imports: if one is missing, say what to install."""
    try:
        yield
    except MissingExtra:
        raise
    except ModuleNotFoundError as error:
        raise MissingExtra(
            f"{error.name} is not installed. It comes with the extra {name!r}: "
            f'run pip install ".[{name}]" in a clone of tabletop_rules'
        ) from error
