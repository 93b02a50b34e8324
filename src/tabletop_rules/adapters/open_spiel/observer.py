"""What OpenSpiel's strings and tensors show of a state."""

from collections.abc import Mapping
from typing import Any, Final

import numpy as np
import pyspiel

from tabletop_rules.adapters.open_spiel.recall import Play
from tabletop_rules.adapters.open_spiel.undrawn import Undrawn, out_of_reach
from tabletop_rules.adapters.tensors import Encoder
from tabletop_rules.errors import SetupError, quote
from tabletop_rules.rules.seats import checked_seat

NOT_DEALT: Final = "not dealt"


class Observer:
    """OpenSpiel's protocol for observers written in Python."""

    def __init__(self, encoder: Encoder, kind: Any, params: Mapping[str, Any] | None) -> None:
        kind = kind or pyspiel.IIGObservationType(perfect_recall=False)
        if params:
            raise SetupError(f"an observer takes no parameters; got {quote(params)}")
        if not kind.public_info or kind.private_info == pyspiel.PrivateInfoType.ALL_PLAYERS:
            raise SetupError(
                "an observer shows what a seat or a spectator sees: ask for public_info, "
                "with the private_info SINGLE_PLAYER or NONE"
            )
        self._encoder = encoder
        self._is_seated = kind.private_info == pyspiel.PrivateInfoType.SINGLE_PLAYER
        self._recalls = recalls = kind.perfect_recall
        # No tensor of a fixed size could recall a whole game.
        self.tensor = None if recalls else np.zeros(encoder.shape, np.float32)
        self.dict = {} if recalls else {"observation": self.tensor}

    def set_from(self, state: Any, player: int) -> None:
        if self.tensor is not None:
            seat, is_dealt = self._seat(player), state._play is not None
            try:
                self.tensor[:] = self._encoder.encode(state.view(seat)) if is_dealt else 0
            except Undrawn:
                raise out_of_reach(self._encoder.game) from None

    def string_from(self, state: Any, player: int) -> str:
        play: Play | None = state._play
        seat = self._seat(player)
        if play is None:
            return NOT_DEALT
        try:
            return play.information_state(seat) if self._recalls else play.seen(seat)
        except Undrawn:
            raise out_of_reach(play.game) from None

    def _seat(self, player: int) -> int | None:
        return checked_seat(player, self._encoder.game.players) if self._is_seated else None
