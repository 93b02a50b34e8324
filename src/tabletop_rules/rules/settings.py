"""Settings: the values of a game that callers and variants may choose."""

import math
import operator
import os
import warnings
from collections.abc import Callable, Mapping, Sequence
from typing import Any, Generic, NoReturn, Self, SupportsIndex, TypeVar, overload

import attrs

from tabletop_rules.errors import SetupError, listing, message_of, quote

T = TypeVar("T")

Reading = tuple[object, str, Sequence[str]]
"""What a file gives: the option's value, a few words on what was read, and warnings."""


class FixedDict(dict[str, Any]):
    """A dict that cannot be changed. Unlike a mapping proxy, it pickles and goes into JSON."""

    def _refuse(self, *args: object, **kwargs: object) -> NoReturn:
        raise TypeError("the options of a loaded game cannot be changed: load another")

    __setitem__ = __delitem__ = __ior__ = clear = pop = popitem = setdefault = update = _refuse

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (dict(self),)


_DEEPEST = 20
_LARGEST_FILE = 10_000_000
_KINDS: dict[type | None, str] = {
    bool: "true or false",
    int: "a whole number",
    float: "a number",
    str: "text",
    tuple: "a list",
    FixedDict: "a mapping",
}
_TRUTHS = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}


@attrs.frozen
class OptionText:
    """An option as typed on a command line, for its setting to read."""

    text: str
    summaries: list[str] = attrs.field(factory=list, init=False, eq=False, repr=False)
    """If the text names a file, each load adds the setting's words on what it has read."""


@attrs.define(eq=False)
class Setting(Generic[T]):
    """What :func:`setting` gives. On a game's rules it reads as its value."""

    default: T
    doc: str
    _minimum: float | None = None
    _maximum: float | None = None
    _choices: tuple[T, ...] = ()
    _check: Callable[[Any], T] | None = None
    _from_text: Callable[[str], object] | None = None
    _option: str | None = None
    _from_file: Callable[[bytes], Reading] | None = None
    _label: str = ""
    _example_file: "os.PathLike[str] | None" = None
    _name: str = ""

    def __set_name__(self, owner: type, name: str) -> None:
        self._name = name

    @overload
    def __get__(self, rules: None, owner: type) -> Self: ...
    @overload
    def __get__(self, rules: object, owner: type) -> T: ...
    def __get__(self, rules: object, owner: type) -> Self | T:
        return self if rules is None else self.default

    def _accept(self, name: str, given: object) -> T:
        """The given value as the rules read it, or a ``SetupError`` that names the option."""
        try:
            value: Any = self._read(given) if isinstance(given, OptionText) else given
            # A check can say how its file is to be read.
            value = value if self._check and isinstance(value, os.PathLike) else frozen(value)
            if self._check is not None:
                value = frozen(self._check(value))
            else:
                value = self._of_right_kind(value)
        except (SetupError, ValueError, OSError) as error:
            raise SetupError(f"option {name}: " + message_of(error)) from None
        accepted: T = value
        return accepted

    def _read(self, given: OptionText) -> object:
        text = given.text
        if self._from_text is not None:
            return self._from_text(text)
        if self._from_file is not None:
            value, summary, doubts = _read_file(text, self._from_file)
            given.summaries.append(summary)
            for doubt in doubts:
                warnings.warn(f"{text}: {doubt}", stacklevel=1)
            return value
        if isinstance(self.default, bool):
            return _TRUTHS.get(text.strip().lower(), text)
        if isinstance(self.default, str):
            return text
        import json

        try:
            return json.loads(text)
        except (ValueError, RecursionError):
            return text

    def _of_right_kind(self, value: Any) -> Any:
        if value is None and self.default is None:
            return value
        kind = self._kind()
        if kind is float and type(value) is int and abs(value) < 2**53:
            value = float(value)
        low, high = self._minimum, self._maximum
        if (
            (kind is not None and type(value) is not kind)
            or (self._choices and value not in self._choices)
            or (low is not None and value < low)
            or (high is not None and value > high)
        ):
            raise SetupError(f"expected {self._allowed()}, not {quote(value)}")
        return value

    def _kind(self) -> type | None:
        """The type of a value: the default's, or that of a limit where the default is ``None``."""
        examples = [
            each for each in (self.default, self._minimum, self._maximum) if each is not None
        ]
        return type(frozen(examples[0])) if examples else None

    def _allowed(self) -> str:
        """The valid values, in words."""
        if self._choices:
            return listing(map(repr, self._choices))
        kind = _KINDS.get(self._kind(), "plain data")
        low, high = self._minimum, self._maximum
        if low is not None:
            return f"{kind}, {low} or more" if high is None else f"{kind} from {low} to {high}"
        return kind if high is None else f"{kind}, {high} or less"


def setting(
    default: T,
    doc: str,
    *,
    label: str = "",
    minimum: float | None = None,
    maximum: float | None = None,
    choices: Sequence[T] = (),
    check: Callable[[Any], T] | None = None,
    from_text: Callable[[str], object] | None = None,
    from_file: Callable[[bytes], tuple[object, str, Sequence[str]]] | None = None,
    example_file: "os.PathLike[str] | None" = None,
    name: str | None = None,
) -> Setting[T]:
    """Declare an option of a game or of a variant.

    Players read its ``label``, which is by default its name in words, and ``doc`` as its help.

    A value is plain data that a record can hold, of the default's type. Lists arrive as tuples.
    For richer data, ``check`` takes over from the other tests: it returns the value in one
    canonical form, which it must accept in turn, or raises :class:`SetupError`. ``from_text``
    reads what was typed after ``--option NAME=``. Only the command line calls it, so it may
    open a file. ``name`` is what callers write, where a rule already has the attribute's name.

    ``from_file`` reads the bytes of a file: the one that ``--option NAME=FILE`` names, unless
    there is a ``from_text``, or one that a stranger uploads to ``tabletop serve``. It returns the
    value, a few words on what it has read, and a list of warnings, or raises :class:`SetupError`.
    The lobby offers ``example_file`` to download.
    """
    limits = minimum, maximum, tuple(choices)
    return Setting(default, doc, *limits, check, from_text, name, from_file, label, example_file)


def _read_file(path: str, reader: Callable[[bytes], Reading]) -> Reading:
    try:
        with open(os.path.expanduser(path), "rb") as file:
            content = file.read(_LARGEST_FILE + 1)
        if len(content) > _LARGEST_FILE:
            raise SetupError(f"the file is over {_LARGEST_FILE:,} bytes")
        return reader(content)
    except OSError as error:
        raise SetupError(f"cannot read the file {path!r}: {error.strerror or error}") from None
    except (SetupError, ValueError) as error:
        raise SetupError(f"{path}: {error}") from None


def frozen(value: Any, depth: int = 0) -> Any:
    """Plain data in a form that nobody can change."""
    if depth > _DEEPEST:
        raise SetupError("the value is nested too deeply")
    if value is None or isinstance(value, bool):
        return value
    if isinstance(value, str):
        return str.__str__(value)
    if isinstance(value, float) and math.isfinite(value):
        return float(value)
    if isinstance(value, list | tuple):
        return tuple([frozen(item, depth + 1) for item in value])
    if isinstance(value, Mapping) and all(isinstance(key, str) for key in value):
        return FixedDict({key: frozen(value[key], depth + 1) for key in sorted(value)})
    if isinstance(value, SupportsIndex) and not hasattr(value, "__len__"):
        number = operator.index(value)
        if abs(number) < 2**53:  # what every JSON reader holds exactly
            return number
        raise SetupError(f"{quote(number)} is too large")
    raise SetupError(f"expected plain data (numbers, text, lists, mappings), not {quote(value)}")
