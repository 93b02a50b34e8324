"""The words of a deck file, in English, German and Ukrainian."""

import re
from collections.abc import Mapping
from itertools import product
from typing import Final

_GERMAN = "(|e|em|en|er|es)"
_HARD = "(ий|а|е|і|у|их|ої|ого|ою|им|ому)"
_SOFT = "(ій|я|є|і|ю|іх|ьої|ього|ьою|ім|ьому)"


def tidy(cell: str) -> str:
    """A cell in lower case, without stray spaces or the invisible marks that pasting leaves."""
    if not cell.isascii():
        from unicodedata import normalize

        cell = normalize("NFKC", re.sub("[\u200b-\u200f\u2060\ufeff]", "", cell))
    return " ".join(cell.casefold().split())


def is_nothing(text: str) -> bool:
    """Whether a tidy text is empty, a dash, or a word such as ``none``."""
    return text in ("", "-", "\u2013", "\u2014") or bool(NONE_WORDS.meaning(text))


class Words:
    """Spellings by their meaning, with commas between them. ``rot(|e)`` is two spellings."""

    def __init__(self, **spellings: str) -> None:
        self._meanings: Mapping[str, str] = {
            _key("".join(parts)): meaning
            for meaning, listed in spellings.items()
            for word in listed.split(", ")
            for parts in product(*[part.split("|") for part in re.split("[()]", word)])
        }

    def meaning(self, text: str) -> str | None:
        """What a tidy text means, if it is one of these words."""
        return self._meanings.get(_key(text.removesuffix(".")))


def _key(word: str) -> str:
    # What people type on a keyboard that lacks the letter.
    return word.replace("ü", "ue").replace("і", "i")


HEADINGS: Final = Words(
    colour="colo(u|)r(|s), farbe(|n), blütenfarbe, колір(| квітки| квіток| квітів), кольори",
    shown="show(n|ns), flowers shown, shown flowers, (ge|ange)zeigt, zeigt, sichtbar, rückseite, "
    "(gezeigte|sichtbare) (blüten|blumen), (blüten|blumen) (gezeigt|sichtbar), "
    "(видно|показано)(| квіток| квітів), показує, видимі(| квіти| квітки), зворот, сорочка",
    flowers="flower(|s), (|anzahl |anzahl der )(blüte|blume)(|n), vorderseite, "
    "квіт(и|ка|ки|ок|ів), кількість квіт(ок|ів)",
    thorns="thorn(|s), stachel(|n), dorn(|en), колюч(ка|ки|ок), колючий край, колючі краї, шип(|и)",
    animal="animal(|s), tier(|e), тварин(а|и|ка), звір(|і)",
    count="count(|s), amount, copies, qty, quantity, (number|no.) of (cards|copies), "
    "anzahl(| karten| der karten), kartenanzahl, menge, stück(|zahl), exemplare, "
    "(кількість|к-сть|к-ть)(| карт| карток| копій), копі(ї|й), шт(|ук)",
    notes="note(|s), comment(|s), remark(|s), description, notiz(|en), (an|be)merkung(|en), "
    "kommentar(|e), hinweis(|e), beschreibung, (приміт|нотат|заміт)(ка|ки), коментар(|і), "
    "зауваження, опис",
)
COLOUR_WORDS: Final = Words(
    red=f"red, rot{_GERMAN}, червон{_HARD}",
    blue=f"blue, blau{_GERMAN}, син{_SOFT}, (блакитн|голуб){_HARD}",
    purple=f"purple, lila, purpur, violett{_GERMAN}, (лілов|фіолетов|пурпуров|бузков){_HARD}",
    white=f"white, weiss{_GERMAN}, біл{_HARD}",
)
EDGE_WORDS: Final = Words(
    top=f"top, oben, ober{_GERMAN}, (|з|в|у|на)верх(|у), верхн{_SOFT}, (в|у|на)гор(і|у), згори",
    right=f"right, rechts, recht{_GERMAN}, (|в|у|на)право, прав{_HARD}, праворуч, справа",
    bottom=f"bottom, unten, unter{_GERMAN}, (|з|в|у|до)низ(|у), нижн{_SOFT}",
    left=f"left, links, link(e|em|en|er|es), (|в|у|на)ліво, лів{_HARD}, ліворуч, зліва",
    filler="and, und, і, й, та, rand, kante, край, краї",
)
ANIMAL_WORDS: Final = Words(
    fennec="fennec, fen(n|)ek(|s), wüstenfuchs, фен(н|)ек(|а|и|у|ом)",
    snake="snake, schlange(|n), змі(я|ю|ї|єю|й|йка)",
)
NONE_WORDS: Final = Words(
    none="none, kein(|e|er|s), (kein|ohne) tier, (keine|ohne) stacheln, ohne, nichts, нема(|є), "
    "ні, нічого, без (тварини|колючок), колючок немає"
)
TOTALS: Final = Words(total="total(|s), sum, summe, (|ins)gesamt, разом, (в|у)сього, сума")
UNITS: Final = Words(
    cards="x, ×, х, card(|s), cop(y|ies), pc(|s), piece(|s), karte(|n), st(|k|ck|ück), mal, "
    "шт(|ука|уки|ук), карт(|а|и|ка|ки|ок), копі(я|ї|й)"
)
