"""``tabletop list``."""

import json
from typing import Any

from tabletop_rules.cli.arguments import Json, Plugins, imported, terminal
from tabletop_rules.cli.tables import show, table
from tabletop_rules.display.docstrings import in_words
from tabletop_rules.registry.discovery import Catalog, catalog
from tabletop_rules.registry.loading import player_range
from tabletop_rules.registry.offers import Offer


def command(plugins: Plugins = None, as_json: Json = False) -> None:
    """Show the installed games, variants and bots, and any plugin that failed to load."""
    found, console = catalog(plugins=imported(plugins)), terminal()
    if as_json:
        print(json.dumps(_data(found), indent=2))
        return
    for title, second, offers in (
        ("Games", "players", found.games),
        ("Variants", "game", found.variants),
        ("Bots", "game", found.bots),
    ):
        listed = table(title, "name", second, "from", "summary")
        for column in listed.columns[:3]:
            column.no_wrap = True
        for offer in offers:
            scope = player_range(offer.item.player_counts) if offer.kind == "game" else offer.game
            own_title = offer.title * (offer.title != in_words(offer.name))
            about = f"{own_title}\n{offer.summary}"
            listed.add_row(offer.name, scope or "any", offer.distribution, about.strip())
        show(console, listed)
    if found.failures:
        console.print("Plugins that failed to load", style="bold red")
    for failure in found.failures:
        console.print(f"  {failure.message}", soft_wrap=True)


def _data(found: Catalog) -> dict[str, Any]:
    return {
        "games": [
            _entry(each, player_counts=list(each.item.player_counts)) for each in found.games
        ],
        "variants": [
            _entry(each, game=each.game, requires=each.item.requires, conflicts=each.item.conflicts)
            for each in found.variants
        ],
        "bots": [_entry(each, game=each.game) for each in found.bots],
        "failures": [failure.message for failure in found.failures],
    }


def _entry(offer: Offer, **more: object) -> dict[str, Any]:
    return {
        "name": offer.name,
        **more,
        "title": offer.title,
        "summary": offer.summary,
        "distribution": offer.distribution,
        "revision": offer.revision,
    }
