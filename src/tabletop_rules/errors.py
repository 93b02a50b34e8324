"""The exceptions, and the refusal that an illegal move carries."""

import operator
from collections.abc import Callable, Iterable, Sequence
from typing import Any

import attrs

from tabletop_rules.text import Text, Verbatim, facts, literal

MOST_LISTED = 30
_EXAMPLES = 4
_LONGEST_QUOTE = 60


@attrs.frozen(init=False, slots=False)
class Refusal:
    """Why a move is not allowed: a stable ``code`` for programs, a ``message`` for the player.

    Given facts, the message is a template as for :class:`Text`, which :meth:`Game.narrate` can
    say in other languages: ``Refusal("not-in-hand", "you have no {card}", card=card)``.
    """

    code: str
    message: str

    def __init__(self, code: str, message: str, **fields: object) -> None:
        text = Text(message, **fields) if fields else message
        # Beside the fields, so that it counts neither towards equality nor in attrs.asdict.
        object.__setattr__(self, "_said", text)
        object.__setattr__(self, "code", code)
        object.__setattr__(self, "message", str(text) if isinstance(text, Text) else text)

    @property
    def fields(self) -> dict[str, Any]:
        """The facts in its message, as plain data."""
        return facts(self._text)

    @property
    def _text(self) -> Text:
        return literal(vars(self).get("_said", self.message))

    def __str__(self) -> str:
        return self.message

    def to_json(self) -> dict[str, str]:
        """The code and the message, ready for ``json.dumps``."""
        return {"code": self.code, "message": self.message}


class TabletopError(Exception):
    """The base of every error that this library raises."""


class IllegalAction(TabletopError):
    """A move that the rules do not allow now. ``refusal`` says why."""

    def __init__(self, refusal: "Refusal | IllegalAction") -> None:
        # Gymnasium's AsyncVectorEnv raises a worker's error again as type(error)(error).
        self.refusal: Refusal = refusal.refusal if isinstance(refusal, IllegalAction) else refusal
        super().__init__(self.refusal)


class NotationError(TabletopError):
    """Text that is no action of this game, in any position."""


class SetupError(TabletopError):
    """A game, variant, option, seat, seed, script, component or state that is not valid."""


class PluginError(TabletopError):
    """A bug in a plugin, or two variants that cannot stack. The message names the plugin."""


class RecordError(TabletopError):
    """A saved game that cannot be written or opened. The message names the field or the move."""


class _WrongType(SetupError, TypeError):
    pass


def wrong_type(expected: str, given: object) -> SetupError:
    """The error for an argument of the wrong type. It is a ``TypeError`` too."""
    return _WrongType(f"{expected}, not {quote(given)}")


def message_of(error: BaseException) -> str:
    """What an error says. A :class:`Text` stays one, so that it can be translated."""
    return error.args[0] if error.args and isinstance(error.args[0], Text) else str(error)


def quote(value: object) -> str:
    """A ``repr`` that stays short, whatever a caller passed."""
    try:
        text = repr(value)
    except (ValueError, RecursionError):
        return f"a very large {type(value).__name__}"
    return shortened(text)


def shortened(text: str) -> str:
    """A caller's text, cut to a length that fits in a message."""
    return text if len(text) <= _LONGEST_QUOTE else text[: _LONGEST_QUOTE - 3] + "..."


def as_whole_number(value: Any) -> int | None:
    """A caller's integer, NumPy's too, as an ``int``. ``None`` for all else, and for a bool."""
    try:
        return None if type(value).__name__ in ("bool", "bool_") else operator.index(value)
    except TypeError:
        return None


def listing(items: Iterable[object], last: str = "or") -> str:
    """``"a, b or c"``, cut short when there are very many."""
    words = [str(item) for item in items]
    if len(words) > MOST_LISTED:
        words[MOST_LISTED:] = [f"{len(words) - MOST_LISTED} more"]
    return f"{', '.join(words[:-1])} {last} {words[-1]}" if len(words) > 1 else "".join(words)


def some_of(items: Sequence[object], spell: Callable[[Any], object] = Verbatim) -> Text:
    """A listing of them all or, if they are many, of a few from all over. Only those are spelt."""
    if len(items) <= MOST_LISTED:
        return Text("{all:or}", all=list(map(spell, items)))
    few = [spell(items[(len(items) - 1) * at // (_EXAMPLES - 1)]) for at in range(_EXAMPLES)]
    return Text("{some:,} or {more} more", some=few, more=f"{len(items) - _EXAMPLES:,}")


def nearest_name(name: object, names: Sequence[str]) -> str | None:
    """The valid name that an unknown one was most likely meant as."""
    import difflib

    typed = name[:_LONGEST_QUOTE].lower() if isinstance(name, str) else ""
    nearest = [each for each in names if each.endswith(f".{typed}")]
    return next(iter(nearest or difflib.get_close_matches(typed, names, n=1)), None)


def unknown(what: str, name: object, valid: Iterable[str]) -> str:
    """The message for an unknown name: the nearest valid one, then all of them."""
    names = list(dict.fromkeys(valid))
    nearest = nearest_name(name, names)
    hint = "" if nearest is None else f" (did you mean {nearest!r}?)"
    choices = f"choose from {listing(names)}" if names else "there are none"
    return f"unknown {what} {quote(name)}{hint}: {choices}"


def described(error: BaseException) -> str:
    """An exception in one line, with the place where it was raised."""
    import traceback

    frame = traceback.extract_tb(error.__traceback__)[-1]
    detail = f": {error}" if str(error) else ""
    return f"{type(error).__name__}{detail} (at {frame.filename}:{frame.lineno})"
