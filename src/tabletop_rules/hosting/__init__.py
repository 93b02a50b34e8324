"""Tables for real players, with no transport: seats, secret tokens, bots, a clock and storage.

Begin with :class:`Host`. A web server or a chat bot only carries its calls to and from people.
"""

from tabletop_rules.hosting.host import Host
from tabletop_rules.hosting.services import Limits, Scheduler
from tabletop_rules.hosting.stores import MemoryStore, SQLiteStore, Store
from tabletop_rules.hosting.updates import Frame, Player, Takeback, Update

__all__ = [
    "Frame",
    "Host",
    "Limits",
    "MemoryStore",
    "Player",
    "SQLiteStore",
    "Scheduler",
    "Store",
    "Takeback",
    "Update",
]
