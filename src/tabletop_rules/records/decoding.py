"""From text or bytes that nobody vouches for to JSON data, in bounded time and depth."""

import json
import re
from itertools import accumulate
from typing import Any, Final, NoReturn

from tabletop_rules.errors import RecordError, quote

MOST_BYTES: Final = 5_000_000
DEEPEST: Final = 32

_LEVELS = {"[": 1, "{": 1, "]": -1, "}": -1}


def decode(given: object) -> Any:
    """The JSON value in a record's text."""
    text = _text(given).removeprefix("\ufeff")
    if not text.strip():
        raise RecordError("the record is empty")
    _check_depth(text)
    try:
        return json.loads(text, object_pairs_hook=_without_repeats, parse_constant=_no_constant)
    except json.JSONDecodeError as error:
        fault = "is cut short" if _is_cut_short(error) else "is not JSON"
        raise RecordError(
            f"the record {fault}: {error.msg.removesuffix(' at')} at line {error.lineno}, "
            f"column {error.colno}"
        ) from None
    except ValueError:
        raise RecordError("the record holds a number with too many digits") from None


def _text(given: object) -> str:
    if not isinstance(given, str | bytes | bytearray):
        raise RecordError(f"a record is JSON text, not a {type(given).__name__}")
    if len(given) > MOST_BYTES or (
        isinstance(given, str) and len(given.encode(errors="replace")) > MOST_BYTES
    ):
        raise RecordError(f"the record is larger than the limit of {MOST_BYTES // 10**6} MB")
    if isinstance(given, str):
        return given
    try:
        return given.decode(json.detect_encoding(given))
    except UnicodeDecodeError as error:
        raise RecordError(
            f"the record is not JSON: byte {error.start} is not valid {error.encoding.upper()}"
        ) from None


def _check_depth(text: str) -> None:
    # Before the parser, whose own guard depends on the recursion limit and the thread's stack.
    unescaped = text.replace("\\\\", "").replace('\\"', "")
    brackets = re.sub(r"[^\[\]{}]+", "", "".join(unescaped.split('"')[::2]))
    if any(map(DEEPEST.__lt__, accumulate(map(_LEVELS.__getitem__, brackets)))):
        raise RecordError(f"the record is nested more than {DEEPEST} deep")


def _is_cut_short(error: json.JSONDecodeError) -> bool:
    is_open = error.doc.lstrip().startswith("{") and error.msg != "Extra data"
    return is_open and "}" not in error.doc[error.pos :]


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    fields: dict[str, Any] = {}
    for name, value in pairs:
        if name in fields:
            raise RecordError(f"the record has the field {quote(name)} twice")
        fields[name] = value
    return fields


def _no_constant(name: str) -> NoReturn:
    raise RecordError(f"the record is not JSON: {name} is no JSON number")
