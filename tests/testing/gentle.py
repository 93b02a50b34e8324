"""A whole house rule."""

from collections.abc import Callable

from tabletop_llama import LlamaCard, LlamaRules
from tabletop_rules import Variant, hookimpl, refine, replace


@refine(LlamaRules.card_penalty)
def cheaper(rules: LlamaRules, previous: Callable[[LlamaCard], int], card: LlamaCard) -> int:
    return 5 if card.is_llama else previous(card)


@hookimpl
def tabletop_variants() -> list[Variant]:
    return [
        Variant(
            "gentle",
            game="llama",
            summary="Llamas cost 5; seven cards each.",
            changes=[cheaper, replace(LlamaRules.hand_size, 7)],
        )
    ]
