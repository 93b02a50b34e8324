"""From a name that a caller gave to the one offer that it means."""

from collections.abc import Sequence

from tabletop_rules.errors import PluginError, SetupError, TabletopError, listing, quote, unknown
from tabletop_rules.registry.discovery import Catalog
from tabletop_rules.registry.entry_points import canonical
from tabletop_rules.registry.offers import Kind, Offer


def named(catalog: Catalog, kind: Kind, text: object, game: str | None = None) -> list[Offer]:
    """Every offer that ``name`` or ``distribution:name`` could mean, for this game."""
    if not isinstance(text, str):
        raise SetupError(f"a {kind} is given by its name, not as {quote(text)}")
    distribution, colon, name = text.rpartition(":")
    matches = [
        offer
        for offer in catalog.offers
        if (offer.kind, offer.name) == (kind, name)
        and offer.game in (game, None)
        and (not colon or offer.distribution == canonical(distribution))
    ]
    # A bot written for this game comes before one of that name that plays all games.
    return [offer for offer in matches if offer.game == game] or matches


def find(catalog: Catalog, kind: Kind, text: object, game: str | None = None) -> Offer:
    """The newest revision of the one offer with this name."""
    matches = named(catalog, kind, text, game)
    if not matches:
        raise _not_found(catalog, kind, str(text), game)
    return newest(matches)


def usual_players(game: Offer, wanted: int) -> int:
    """The number of seats nearest to ``wanted`` that a game allows."""
    nearest: int = min(game.item.player_counts, key=lambda count: abs(count - wanted))
    return nearest


def usual_bot(catalog: Catalog, game: str) -> str:
    """The game's own bot if it has one, and otherwise ``random``."""
    return "heuristic" if named(catalog, "bot", "heuristic", game) else "random"


def newest(matches: Sequence[Offer]) -> Offer:
    """The last revision among offers of one name, unless two plugins claim that name."""
    last = max(matches, key=lambda offer: offer.revision)
    claims = sorted({f"'{offer.distribution}:{offer.name}'" for offer in matches})
    if len(claims) > 1:
        raise PluginError(
            f"more than one plugin offers the {last.kind} {last.name!r}: ask for {listing(claims)}"
        )
    if len({offer.revision for offer in matches}) < len(matches):
        raise PluginError(
            f"two plugins of {last.distribution!r} offer the {last.kind} {last.name!r}: rename one"
        )
    return last


def _not_found(catalog: Catalog, kind: Kind, text: str, game: str | None) -> TabletopError:
    name = text.rpartition(":")[2]
    for failure in catalog.failures:
        if canonical(name) in (canonical(failure.name), failure.distribution):
            error = PluginError(failure.message)
            error.__cause__ = failure.error
            return error
    offers = [offer for offer in catalog.offers if offer.kind == kind]
    fitting = [offer for offer in offers if offer.game in (game, None)]
    valid = sorted({f"{o.distribution}:{o.name}" if ":" in text else o.name for o in fitting})
    elsewhere = sorted({str(o.game) for o in offers if o.name == name and o not in fitting})
    if elsewhere:
        choices = f"choose from {listing(valid)}" if valid else f"{game} has none"
        message = f"{name!r} is a {kind} of {listing(elsewhere, 'and')}, not of {game}: {choices}"
    elif kind == "game" and (parents := [o.game for o in catalog.variants if o.name == name]):
        message = f"{name!r} is no game but a variant: load {listing(parents)} with that variant"
    else:
        message = unknown(f"{game} {kind}" if kind == "variant" else kind, text, valid)
        if catalog.failures and "did you mean" not in message:
            message += "".join([f". It may be because {each.message}" for each in catalog.failures])
    return SetupError(message)
