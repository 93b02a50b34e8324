"""Chance fixed in advance."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence, Set

import attrs

from tabletop_rules.components.cards import C, Card
from tabletop_rules.components.dice import Die
from tabletop_rules.errors import SetupError, listing, quote

SHUFFLES = "shuffles"
ROLLS = "rolls"
AND_THE_REST = "..."

Entry = tuple[str, ...]
Entries = Iterable[Iterable[str | int | Card]]


@attrs.frozen(init=False, repr=False)
class Script:
    """Shuffles and rolls fixed in advance, for tests, puzzles and games at a real table.

    A shuffle lists the cards being shuffled, by name, top first. A last ``"..."`` stands for the
    rest, in the order that they had. A roll lists one face for each die. ``streams`` scripts
    further streams by name. Where a list runs out, the seed takes over.
    """

    _entries: tuple[tuple[str, tuple[Entry, ...]], ...]

    def __init__(
        self,
        shuffles: Entries = (),
        rolls: Entries = (),
        *,
        streams: Mapping[str, Entries] | None = None,
    ) -> None:
        if streams is not None and not isinstance(streams, Mapping):
            raise SetupError(f"a script's streams map names to entries; got {quote(streams)}")
        entries = {SHUFFLES: _read(SHUFFLES, shuffles), ROLLS: _read(ROLLS, rolls)}
        for name, given in (streams or {}).items():
            if not isinstance(name, str) or entries.get(name):
                raise SetupError(f"a script names each stream once, as text: {quote(name)}")
            entries[name] = _read(name, given)
        kept = tuple(sorted(item for item in entries.items() if item[1]))
        object.__setattr__(self, "_entries", kept)

    def __repr__(self) -> str:
        # Only the sizes: the entries are as secret as a seed.
        return f"Script({', '.join(f'{len(each)} {name}' for name, each in self._entries)})"

    @property
    def streams(self) -> dict[str, tuple[Entry, ...]]:
        """The entries of each scripted stream, ``"shuffles"`` and ``"rolls"`` among them."""
        return dict(self._entries)


def _is_list(value: object) -> bool:
    return isinstance(value, Iterable) and not isinstance(value, str | bytes | Mapping | Set)


def _read(stream: str, entries: Entries) -> tuple[Entry, ...]:
    if not _is_list(entries):
        raise SetupError(f"a script's {stream} are a list of lists of names, not {quote(entries)}")
    read = []
    for number, entry in enumerate(entries):
        if not _is_list(entry):
            raise SetupError(
                f"{_where(stream, number)} must be a list of names, not {quote(entry)}"
            )
        names = list(entry)
        for name in names:
            if isinstance(name, bool) or not isinstance(name, str | int | Card):
                raise SetupError(f"{_where(stream, number)} holds {quote(name)}, which is no name")
        read.append(tuple([str(name).strip() for name in names]))
    return tuple(read)


def _where(stream: str, number: int) -> str:
    return f"entry {number + 1} of the script's {stream}"


def scripted_order(cards: Sequence[C], entry: Entry, stream: str, number: int) -> tuple[C, ...]:
    """These cards in the order that an entry gives, if it lists exactly them."""
    named = {card.name.casefold(): card for card in cards}
    have = Counter([card.name.casefold() for card in cards])
    if entry[-1:] == (AND_THE_REST,):
        named_first, rest = Counter([name.casefold() for name in entry[:-1]]), []
        for card in cards:
            named_first[card.name.casefold()] -= 1
            rest += [card.name] * (named_first[card.name.casefold()] < 0)
        entry = (*entry[:-1], *rest)
    want = Counter([name.casefold() for name in entry])
    if have != want:
        faults = [
            f"{what} {listing([f'{n} x {quote(name)}' for name, n in off.items()], 'and')}"
            for what, off in (("has too many:", want - have), ("lacks", have - want))
            if off
        ]
        raise SetupError(
            f"{_where(stream, number)} must list the {len(cards)} cards being shuffled, "
            f"but it {'; it '.join(faults)}"
        )
    return tuple([named[name.casefold()] for name in entry])


def scripted_faces(dice: Sequence[Die], entry: Entry, stream: str, number: int) -> Entry:
    """The faces that an entry gives, if these dice can show them."""
    entry = entry[:-1] if entry[-1:] == (AND_THE_REST,) else entry
    if len(entry) != len(dice):
        raise SetupError(
            f"{_where(stream, number)} needs one face for each die: {len(dice)}, not {len(entry)}"
        )
    faces = []
    for position, (die, name) in enumerate(zip(dice, entry, strict=True), 1):
        named = {face.casefold(): face for face in die.faces}
        if name.casefold() not in named:
            raise SetupError(
                f"{_where(stream, number)}: die {position} shows {listing(named.values())}, "
                f"never {quote(name)}"
            )
        faces.append(named[name.casefold()])
    return tuple(faces)
