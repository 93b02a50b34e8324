"""What a network is given: the inputs for some views, and the parts of their legal actions.

Policy files store the numbers of columns, so a change to their layout needs a new format.
"""

from array import array
from collections import defaultdict
from collections.abc import Sequence
from functools import lru_cache, partial
from itertools import chain, product
from random import Random
from typing import Any, Final, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from tabletop_rules.adapters.tensors import Encoder
from tabletop_rules.engine.game import Game
from tabletop_rules.learning.parts import Parts, attributes
from tabletop_rules.rules.actions import Action
from tabletop_rules.rules.groups import PASS
from tabletop_rules.rules.open_moves import a_few
from tabletop_rules.rules.views import View

Array: TypeAlias = NDArray[Any]

_MOST_INPUTS: Final = 2000
_MOST_PARTS: Final = 2000
_MOST_WITH_LINKS: Final = 1000
_MASKED: Final = 200
"""For so many parts that are no links, an input tells whether any legal action has it."""
_QUANTILES: Final = (0.02, 0.1, 0.3, 0.5, 0.7, 0.9)
_CLIP: Final = 6.0


class Seen(NamedTuple):
    """A view's tensor and seat, and the actions to choose from."""

    tensor: Array
    seat: int
    actions: Sequence[Action]


class Batch(NamedTuple):
    """Some views as arrays. The actions of all lie end to end, and so do the parts of those."""

    columns: Array
    """For each view: its tensor, a 1, its seat, the parts on offer, and totals of its cards."""
    firsts: Array
    """For each view, its first action."""
    views: Array
    """For each action, its view."""
    actions: Array
    """For each part, its action."""
    scores: Array
    """For each part, where its score is in the flattened scores of all the views."""
    amounts: Array
    """For each part, how much it counts."""


class Features:
    """The inputs and the parts that are known for one game. Training adds to both."""

    def __init__(self, game: Game) -> None:
        self.game, self.encoder = game, Encoder(game)
        self._one = self.encoder.shape[0]
        self._cards, self._traits = _card_totals(game, self.encoder.labels)
        self._mask = self._one + 1 + game.players
        self._totals = self._mask + _MASKED
        self.width = self._totals + len(self._cards) * self._traits.shape[1]
        self._sums: Array | None = None
        self.restore(np.zeros(0, np.int64), np.zeros((4, 0), np.float32), [], grows=True)

    def restore(self, read: Array, scales: Array, parts: list[str], *, grows: bool = False) -> None:
        """Set the column that each input reads, its centre, gain and two limits, and the parts."""
        self.read, self.scales, self._grows = read, scales, grows
        self.parts = {name: number for number, name in enumerate(parts)}
        labels = {c: self.encoder.labels[c] for c in sorted(set(read.tolist())) if c < self._one}
        pack = partial(self._packed, Parts(self.game, labels))
        self._packs = [lru_cache(20_000)(partial(pack, seat)) for seat in range(self.game.players)]

    def _packed(self, parts: Parts, seat: int, action: Action) -> bytes:
        """The number and the column of each of its parts. Bytes are the quickest to join."""
        known, pairs = self.parts, array("i")
        for name, entry in parts.of(action, seat):
            if self._grows and len(known) < (_MOST_PARTS if entry is None else _MOST_WITH_LINKS):
                known.setdefault(name, len(known))
            if name in known:
                pairs.extend((known[name], self._one if entry is None else entry))
        return pairs.tobytes()

    def see(self, view: View[Any], random: Random) -> Seen:
        """A view with its listed actions and some choices of each open move, or else ``pass``."""
        tensor, legal = self.encoder.encode(view), view.legal_actions
        if type(legal) is not tuple:
            legal = tuple(dict.fromkeys(chain(*[a_few(legal, random) for _ in range(4)])))
        return Seen(tensor, view.seat or 0, legal or (PASS,))

    def batch(self, seen: Sequence[Seen]) -> Batch:
        """These views as arrays."""
        packs: list[bytes] = []
        firsts, columns = [], np.zeros((len(seen), self.width), np.float32)
        for row, (tensor, seat, actions) in enumerate(seen):
            firsts.append(len(packs))
            packs += map(self._packs[seat], actions)
            columns[row, : self._one] = tensor
            columns[row, self._one + 1 + seat] = 1
        columns[:, self._one] = 1
        if self._cards.size:
            cards = columns.take(self._cards, axis=1).reshape(-1, len(self._traits))
            columns[:, self._totals :] = (cards @ self._traits).reshape(len(seen), -1)
        pairs = np.frombuffer(b"".join(packs), np.intc)
        views = np.arange(len(seen)).repeat([len(each.actions) for each in seen])
        owners = np.arange(len(packs)).repeat(np.fromiter(map(len, packs), int, len(packs)) // 8)
        rows = views[owners]
        amounts = columns.take(rows * self.width + pairs[1::2])
        kept = (amounts != 0).nonzero()[0]
        (parts, entries), rows = pairs.reshape(-1, 2).take(kept, axis=0).T, rows[kept]
        masked = (parts < _MASKED) & (entries == self._one)
        columns.put((rows * self.width + self._mask + parts)[masked], 1)
        scores, amounts = rows * len(self.parts) + parts, np.arcsinh(amounts[kept])
        return Batch(columns, np.array(firsts), views, owners[kept], scores, amounts)

    def inputs(self, columns: Array) -> Array:
        """What the network reads."""
        centre, gain, low, high = self.scales
        inputs: Array = columns.take(self.read, axis=1)
        inputs -= centre
        inputs *= gain
        np.maximum(inputs, low, out=inputs)
        np.minimum(inputs, high, out=inputs)
        return inputs

    def widen(self, columns: Array, rng: np.random.Generator) -> None:
        """Add inputs for each column that by now has varied, and is no copy of one that is read."""
        if self._sums is None:
            self._first, self._sums = columns[0].copy(), np.zeros(self.width)
        # Columns have the same random sum only if they have always changed alike.
        self._sums += rng.integers(1, 2**20, len(columns)) @ (columns - self._first).astype(float)
        sums, new = self._sums.round(3), list[tuple[int, float, float, float, float]]()
        taken = {0, *sums[self.read].tolist()}
        for column in np.flatnonzero(~np.isin(sums, [*taken])).tolist():
            if sums[column] not in taken and len(self.read) + len(new) < _MOST_INPUTS:
                taken.add(sums[column])
                new += [(column, *scale) for scale in _scales(columns[:, column])]
        if new:
            added = np.array(new).T
            read = np.concatenate([self.read, added[0].astype(np.int64)])
            scales = np.hstack([self.scales, added[1:].astype(np.float32)])
            self.restore(read, scales, [*self.parts], grows=True)


def _card_totals(game: Game, labels: Sequence[str]) -> tuple[Array, Array]:
    """Each set of entries that count the kinds of card, and the matrix that totals such a set.

    A total is of the cards that share a word, such as a suit, or of a number, such as their value,
    over all cards or over those. Without them, a network must learn of each card by itself.
    """
    kinds, entries = game.deck.kinds, {label: at for at, label in enumerate(labels)}
    totals = defaultdict[tuple[str, str], list[float]](lambda: [0] * len(kinds))
    for at, card in enumerate(kinds):
        numbers = {name: each for name, each in attributes(card) if type(each) is int}
        words = [f"{name}={each}" for name, each in attributes(card) if name not in numbers]
        for word, (name, number) in product(["", *words], {"": 1, **numbers}.items()):
            totals[word, name][at] = number
    telling = [
        each
        for (word, name), each in totals.items()
        if (len(set(each) - {0}) > 1 if name else word and sum(each) > 1)
    ]
    if not telling:
        return np.zeros((0, 1), np.intp), np.zeros((1, 0), np.float32)
    ends = (f".count[{kinds[0]}]", f".top[{kinds[0]}]")
    stems = [label.removesuffix(f"[{kinds[0]}]") for label in labels if label.endswith(ends)]
    sets = [[entries.get(f"{stem}[{card}]") for card in kinds] for stem in stems]
    whole = np.array([each for each in sets if None not in each], np.intp)
    return whole.reshape(-1, len(kinds)), np.array(telling, np.float32).T


def _scales(values: Array) -> list[tuple[float, float, float, float]]:
    """The value standardised and, for a count, whether it is over each of a few thresholds."""
    scales = [(float(values.mean()), 1 / max(float(values.std()), 0.5), -_CLIP, _CLIP)]
    if np.ptp(values) > 1 and (values == values.round()).all():
        for step in np.unique(np.quantile(values, _QUANTILES, method="lower")).tolist():
            if over := float((values > step).mean()):
                scales.append((step + over, 2, -2 * over, 2 - 2 * over))
    return scales
