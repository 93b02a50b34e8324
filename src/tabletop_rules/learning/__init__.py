"""A bot for any game, learnt by self-play. It needs the extra ``learning``."""

from tabletop_rules.extras import needs_extra

with needs_extra("learning"):
    import numpy as _numpy  # noqa: F401

from tabletop_rules.learning.policy import Policy
from tabletop_rules.learning.training import train

__all__ = ["Policy", "train"]
