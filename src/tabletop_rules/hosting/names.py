"""The names that people give themselves, which others will read."""

import unicodedata
from typing import Final

from tabletop_rules.errors import IllegalAction
from tabletop_rules.hosting import refusals

_JOINERS: Final = "\u200c\u200d"  # Persian, the scripts of India and emoji need them
_BLANKS: Final = "\u115f\u1160\u2800\u3164\uffa0"  # letters and symbols that show nothing
_UNPRINTABLE: Final = ("Cc", "Cf", "Cs", "Zl", "Zp")
_SELECTORS: Final = "".join(map(chr, range(0xFE00, 0xFE10)))  # they choose a glyph's style


def checked_name(given: object, longest: int) -> str:
    """A name with its spaces tidied, if it is fit to show."""
    if not isinstance(given, str):
        raise IllegalAction(refusals.EMPTY_NAME)
    name = given.strip()
    if len(name) > longest:
        raise IllegalAction(refusals.long_name(longest))
    kinds = [unicodedata.category(each) for each in name if each not in _JOINERS]
    if any(kind in _UNPRINTABLE for kind in kinds) or any(each in _BLANKS for each in name):
        raise IllegalAction(refusals.BAD_NAME)
    if not any(kind[0] in "LNPS" or kind == "Cn" for kind in kinds):  # Cn may be a new emoji
        raise IllegalAction(refusals.EMPTY_NAME)
    return " ".join(name.split())


def looks(name: str) -> str:
    """The same for two names that differ only in case, width or what cannot be seen."""
    shown = "".join([each for each in name if each not in _JOINERS + _SELECTORS])
    return " ".join(unicodedata.normalize("NFKC", shown).casefold().split())
