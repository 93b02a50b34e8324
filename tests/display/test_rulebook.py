"""`how_to_play`."""

import re

import pytest

import tabletop_rules as tr
from tabletop_llama import LlamaRules
from tests.engine.crowds import crowd
from tests.engine.toys import Race, Vote, race, variant
from tests.records.stacks import STACKS, load


def llama(*variants, **options):
    return tr.load("llama", players=2, variants=variants, options=options).how_to_play()


@pytest.mark.parametrize("stack", STACKS)
def test_it_has_each_variant_and_each_verb_and_its_examples_are_moves(stack):
    game = load(stack)
    text = game.how_to_play()
    assert all(f"## Variant: {each['title']}\n" in text for each in game.describe()["variants"])
    lines = [line for line in text.partition("## Moves")[2].splitlines() if line.startswith("- ")]
    examples = [move for line in lines for move in line.partition(": ")[0].split("`")[1::2]]
    assert {game.parse_action(move).verb for move in examples} == {a.verb for a in game.actions}
    assert len(text.split()) < 500


@pytest.mark.parametrize("stack", ["llama+party", "llama-dice", "ouch+kids"])
def test_every_option_changes_it(stack):
    game = load(stack)
    others = {"kids.animals": "full", "deck": game.options.get("deck", ())[:22]}
    for name, value in game.options.items():
        other = others.get(name) or (not value if isinstance(value, bool) else value + 1)
        base = stack.partition("+")[0] if name in ("fennec_at_stake", "deck") else stack
        assert load_with(base, {name: other}).how_to_play() != load(base).how_to_play(), name


def load_with(stack, options):
    name, *variants = stack.split("+")
    return tr.load(name, players=3, variants=variants, options=options)


def test_the_kids_are_not_told_of_poison():
    assert "poison" in load("ouch").how_to_play()
    assert "poison" not in load("ouch+kids").how_to_play()


def test_a_house_rule_changes_the_numbers_in_the_games_text():
    @tr.variant("gentle")
    class Gentle(LlamaRules):
        hand_size = 7

        def card_penalty(self, card):
            return 5 if card.is_llama else super().card_penalty(card)

    text = llama(Gentle)
    assert "is dealt 7 cards" in text
    assert "llamas cost 5 in all" in text
    assert "## Variant: Gentle\n\n- **Cards in hand: 7.** How many" in text


def test_a_docstring_is_the_text_and_may_name_options():
    @tr.variant("toll")
    class Toll(LlamaRules):
        """Drawing has a price, which a first line
        is too short for.

        It is {fee:point|points}, not {{this}} or {, see :class:`~a.B` and ``x``.

        - One
          item.
        - Two.
        """

        fee = tr.setting(2, "The price.")
        capped = tr.setting(True, "Whether it stops at {40}.")

        def draw(self, state):
            """For developers."""
            return super().draw(state)

    section = llama(Toll, **{"toll.fee": 1}).partition("Variant: Toll\n\n")[2]
    assert section.partition("\n\n## Moves")[0].split("\n\n") == [
        "Drawing has a price, which a first line is too short for.",
        "It is 1 point, not {this} or {, see `B` and `x`.",
        "- One item.\n- Two.",
        "- **Capped: yes.** Whether it stops at {40}.",
    ]


def documented(place, text):
    """A class's members, with this text in one place that players read."""

    def rule(self, state, *verb):
        return state

    rule.__doc__ = text
    return {
        "first line": {"__doc__": text},
        "docstring": {"__doc__": f"Mine.\n\n{text}"},
        "rule": {"end_turn": rule},
        "action": {"rest": tr.action("rest")(rule)},
        "decision": {"decisions": [type("Ask", (Vote,), {"__doc__": text})]},
        "how_to_play": {"how_to_play": lambda self: [text]},
        "option": {"toll": tr.setting(1, text)},
    }[place]


def loaded(place, text, is_variant):
    body = {"__doc__": "Mine.", **documented(place, text)}
    if not is_variant:
        return tr.load(type("Own", (Race,), {"summary": "", **body}), players=2)
    decisions = body.pop("decisions", ())
    return race(tr.variant("own", decisions=decisions)(type("Own", (Race,), body)))


FILLED = ["first line", "docstring", "rule", "action", "decision", "how_to_play"]


@pytest.mark.parametrize("is_variant", [False, True])
@pytest.mark.parametrize("place", [*FILLED, "option"])
@pytest.mark.parametrize(
    "wrong", ["{gaol}", "{gaol:a|b}", "{ gaol }", "{race.goal}", "{goal:point}", "{goal!r}"]
)
def test_a_placeholder_that_names_nothing_is_refused_at_load(wrong, place, is_variant):
    with pytest.raises(tr.PluginError, match=f"race.*{re.escape(wrong)}"):
        loaded(place, f"Reach {wrong}.", is_variant)


@pytest.mark.parametrize("is_variant", [False, True])
@pytest.mark.parametrize("place", FILLED)
def test_every_docstring_may_name_an_option_and_show_braces(place, is_variant):
    text = loaded(place, "Reach {goal:point|points}, {{goal}} or {1, 2}.", is_variant).how_to_play()
    assert "Reach 5 points, {goal} or {1, 2}." in text


def test_a_misspelt_option_in_a_summary_gets_the_nearest():
    with pytest.raises(tr.PluginError, match=r"\{fees\}.*did you mean 'fee'.*\{\{fees\}\}"):
        race(variant(summary="Pay {fees}.", settings={"fee": tr.setting(2, "The price.")}))


def test_a_listed_summary_has_the_value_of_a_games_option():
    @tr.variant("short")
    class Short(LlamaRules):
        """It ends at {end_score}, with {hand_size} cards."""

        end_score = 20

    summaries = [offer.summary for offer in tr.catalog(plugins=[Short]).variants]
    assert "It ends at 20, with 6 cards." in summaries


def test_a_refusal_that_was_given_no_value_for_its_placeholder_is_a_fault():
    bare = tr.replace(Race.explain, lambda *args: tr.Refusal("big", "{number} is too much"))
    game = race(variant(bare))
    with pytest.raises(tr.PluginError, match=r"'big' of race \+ house has no value for \{number\}"):
        game.explain(game.start(), "add 3")


def test_with_a_short_docstring_the_rules_speak_for_themselves():
    class Told(Race):
        """A race."""

        name, summary, low_score_wins = "told", "Get there last.", True

        def end_turn(self, state, verb):
            """Play goes to the left."""
            return super().end_turn(state, verb)

        def render(self, view):
            """Not for players."""
            return []

    text = tr.load(Told, players=2).how_to_play()
    assert text.startswith("# How to play Told\n\nGet there last. The lowest score wins.\n")
    assert "- Play goes to the left." in text
    assert "Not for players" not in text
    assert "Перемагає найменший рахунок." in tr.load(Told, players=2).how_to_play("uk")


def test_a_variant_of_functions_and_a_game_of_decisions_have_one():
    assert "## Variant: House\n\nFaster." in race(variant(summary="Faster.")).how_to_play()
    assert "- `pass`: Let a chance to move go by." in crowd().how_to_play()


def test_the_rule_may_give_one_string_and_must_give_something():
    def told(rule):
        return tr.load(type("Own", (Race,), {"name": "own", "how_to_play": rule}), players=2)

    assert "Own\n\nRun.\n\nFast.\n\n## Moves" in told(lambda self: "Run.\n\nFast.").how_to_play()
    with pytest.raises(tr.PluginError, match="must give paragraphs"):
        told(lambda self: None).how_to_play()


def test_a_summary_may_name_an_option_and_a_docstring_may_have_a_table():
    @tr.variant("toll")
    class Toll(LlamaRules):
        """Drawing costs {fee}.

        | ends at |
        |---|
        | {end_score} |
        """

        fee = tr.setting(2, "The price.")

    game = tr.load("llama", players=2, variants=[Toll], options={"toll.fee": 3})
    assert "Drawing costs 3.\n\n| ends at |\n|---|\n| 40 |\n" in game.how_to_play()
    assert game.describe()["variants"] == [
        {"name": "toll", "title": "Toll", "summary": "Drawing costs 3."}
    ]
    assert "Drawing costs 2." in [offer.summary for offer in tr.catalog(plugins=[Toll]).variants]


def test_a_decision_with_no_docstring_is_described_by_its_actions():
    class Duel(tr.Rules[tr.State]):
        name, player_counts = "duel", (2,)

        @tr.decision("Seat {seat}: stand?")
        def choose(self, state, seat):
            return [tr.Action("stand")]

        @choose.action("stand")
        def stand(self, state, seat):
            """Hold your ground."""
            return state

        def scores(self, state):
            return (0, 0)

    assert "- `stand`: Hold your ground." in tr.load(Duel, players=2).how_to_play()


def test_a_title_and_a_label_take_a_line_each_and_a_title_is_not_inherited():
    class Cousin(LlamaRules):
        name = "little-cousin"

    class Older(LlamaRules):
        revision = 2

    @tr.variant("toll", title="Toll Road")
    class Toll(LlamaRules):
        """Drawing costs."""

        fee = tr.setting(2, "The price.", label="Price of a card")
        free_draws = tr.setting(0, "How many are free.")

    assert [tr.load(each, players=2).describe("de")["title"] for each in (Cousin, Older)] == [
        "Little cousin",
        "L.A.M.A.",
    ]
    text = llama(Toll)
    assert text.startswith("# How to play L.L.A.M.A. + Toll Road\n")
    assert "- **Price of a card: 2.** The price.\n- **Free draws: 0.** How many" in text


def test_a_game_may_use_the_word_title_for_a_rule_of_its_own():
    cls = type("Own", (Race,), {"name": "own", "title": lambda self, seat: "duke"})
    game = tr.load(cls, players=2)
    assert (game.describe()["title"], game.rules.title(0)) == ("Own", "duke")
