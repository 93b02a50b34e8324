"""Rules for card and tabletop games: an immutable core, and plugins whose variants stack."""

from tabletop_rules.components.cards import Card, Deck, Unseen
from tabletop_rules.components.chance import Chance
from tabletop_rules.components.dice import Die
from tabletop_rules.components.grids import Cell, Grid
from tabletop_rules.components.piles import Hand, Pile
from tabletop_rules.components.script import Script
from tabletop_rules.components.standard_deck import PlayingCard, standard_deck
from tabletop_rules.components.tokens import Purse, Token
from tabletop_rules.engine import acceleration as _acceleration  # noqa: F401
from tabletop_rules.engine.game import Game
from tabletop_rules.engine.step import Step
from tabletop_rules.errors import (
    IllegalAction,
    NotationError,
    PluginError,
    RecordError,
    Refusal,
    SetupError,
    TabletopError,
)
from tabletop_rules.records.match import Match
from tabletop_rules.registry.discovery import BrokenPlugin, Catalog, catalog
from tabletop_rules.registry.loading import load, load_bot
from tabletop_rules.registry.offers import Bot, Offer, hookimpl
from tabletop_rules.rules.actions import Action, Unlisted
from tabletop_rules.rules.agenda import Decision, Task
from tabletop_rules.rules.base import Rules, Streams
from tabletop_rules.rules.decorators import action, decision, rule
from tabletop_rules.rules.drawing import Face, Line, Styled, Zone
from tabletop_rules.rules.events import (
    Dealt,
    Discarded,
    Drew,
    Event,
    GameOver,
    Played,
    Revealed,
    RoundScored,
    private,
)
from tabletop_rules.rules.groups import Together, Window
from tabletop_rules.rules.open_arguments import AnyText, Between, SomeOf
from tabletop_rules.rules.seats import MOVER, PerSeat, Seat, put
from tabletop_rules.rules.settings import setting
from tabletop_rules.rules.state import Piece, State
from tabletop_rules.rules.views import Spot, View
from tabletop_rules.rules.visibility import (
    HIDDEN,
    backs_only,
    count_only,
    each_seen_by,
    nobody,
    owner_only,
    public,
    seen_by,
    top_back_only,
    top_only,
)
from tabletop_rules.text import Text
from tabletop_rules.variants.changes import Change, redeclare, refine, replace
from tabletop_rules.variants.variant import Variant, variant

__version__ = "0.2.0"

__all__ = [
    "HIDDEN",
    "MOVER",
    "Action",
    "AnyText",
    "Between",
    "Bot",
    "BrokenPlugin",
    "Card",
    "Catalog",
    "Cell",
    "Chance",
    "Change",
    "Dealt",
    "Decision",
    "Deck",
    "Die",
    "Discarded",
    "Drew",
    "Event",
    "Face",
    "Game",
    "GameOver",
    "Grid",
    "Hand",
    "IllegalAction",
    "Line",
    "Match",
    "NotationError",
    "Offer",
    "PerSeat",
    "Piece",
    "Pile",
    "Played",
    "PlayingCard",
    "PluginError",
    "Purse",
    "RecordError",
    "Refusal",
    "Revealed",
    "RoundScored",
    "Rules",
    "Script",
    "Seat",
    "SetupError",
    "SomeOf",
    "Spot",
    "State",
    "Step",
    "Streams",
    "Styled",
    "TabletopError",
    "Task",
    "Text",
    "Together",
    "Token",
    "Unlisted",
    "Unseen",
    "Variant",
    "View",
    "Window",
    "Zone",
    "action",
    "backs_only",
    "catalog",
    "count_only",
    "decision",
    "each_seen_by",
    "hookimpl",
    "load",
    "load_bot",
    "nobody",
    "owner_only",
    "private",
    "public",
    "put",
    "redeclare",
    "refine",
    "replace",
    "rule",
    "seen_by",
    "setting",
    "standard_deck",
    "top_back_only",
    "top_only",
    "variant",
]
