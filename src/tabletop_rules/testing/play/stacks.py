"""What `tabletop check --all` covers: each installed game, variant and pair of variants."""

from collections.abc import Iterable, Sequence
from itertools import combinations

from tabletop_rules.registry.discovery import Catalog, named
from tabletop_rules.registry.offers import Offer


def unique_name(found: Catalog, offer: Offer) -> str:
    """The name to ask for: with the distribution, if two plugins claim it."""
    rivals = {each.distribution for each in named(found, offer.kind, offer.name, offer.game)}
    return f"{offer.distribution}:{offer.name}" if len(rivals) > 1 else offer.name


def stacks_of(found: Catalog, game: Offer) -> tuple[list[list[str]], list[list[str]]]:
    """A game's variants one by one, and then in pairs, each with all that it requires."""
    variants = [offer for offer in found.variants if offer.game == game.name]
    stacks: dict[tuple[str, ...], int] = {}
    for size in (1, 2):
        for chosen in combinations(variants, size):
            names = [unique_name(found, offer) for offer in _with_required(chosen, variants)]
            stacks.setdefault(tuple(sorted(names)), size)
    alone, paired = [[list(names) for names in stacks if stacks[names] == n] for n in (1, 2)]
    return alone, paired


def _with_required(chosen: Iterable[Offer], variants: Sequence[Offer]) -> list[Offer]:
    needed = list(chosen)
    for offer in needed:
        for name in offer.item.requires:
            if all(each.name != name for each in needed):
                needed += [each for each in variants if each.name == name][:1]
    return needed
