"""``tabletop list``."""

from tabletop_rules.cli.arguments import Plugins, imported, terminal
from tabletop_rules.cli.tables import show, table
from tabletop_rules.registry.discovery import catalog
from tabletop_rules.registry.loading import player_range


def command(plugins: Plugins = None) -> None:
    """Show the installed games, variants and bots, and any plugin that failed to load."""
    found, console = catalog(plugins=imported(plugins)), terminal()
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
            listed.add_row(offer.name, scope or "any", offer.distribution, offer.summary)
        show(console, listed)
    if found.failures:
        console.print("Plugins that failed to load", style="bold red")
    for failure in found.failures:
        console.print(f"  {failure.message}", soft_wrap=True)
