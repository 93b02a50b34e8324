"""A variant's fault that only play can show is reported, and never passes for a move."""

import attrs
import pytest

import tabletop_rules as tr
from tests.engine.toys import Added, Race, Vote, after, race, scheduling, variant


@attrs.frozen
class Rude(Vote):
    def explain(self, rules, state, action):
        return "just vote"


@attrs.frozen
class Forgetful(Vote):
    def legal_actions(self, rules, state):
        return None


@attrs.frozen
class Again(tr.Task):
    def run(self, rules, state):
        return state.schedule(self)


def offering(offer):
    """A refinement that offers this in place of the legal actions once the turn has passed."""
    return tr.refine(Race.legal_actions)(
        lambda rules, previous, state: offer if state.turn else previous(state)
    )


FAULTS = {
    "an action returns nothing": (after(Race.skip, lambda state: None), "returned a NoneType"),
    "end_turn returns nothing": (after(Race.end_turn, lambda state: None), "returned a NoneType"),
    "a task returns no state": (scheduling(Race.skip, Race.scores.later()), "returned a tuple"),
    "a state made afresh": (after(Race.skip, lambda state: type(state)(points=())), "evolve"),
    "no legal action": (offering([]), "offers no action"),
    "a forgotten return": (offering(None), "a list of actions"),
    "one bare action": (offering(tr.Action("pass")), "a list of actions"),
    "a list within the list": (offering([[tr.Action("pass")]]), "offers"),
    "an undeclared action": (offering([tr.Action("add", 4)]), "never declared"),
    "text for an action": (offering(["pass"]), "never declared"),
    "a decision's action on a turn": (offering([tr.Action("yes")]), "mark an @action"),
    "a turn for no seat": (after(Race.end_turn, lambda state: state.evolve(turn=-1)), "seat -1"),
    "a decision for no seat": (scheduling(Race.skip, Vote(3)), "seat 3"),
    "an unlisted decision": (scheduling(Race.skip, Rude(0)), "lists in `decisions`"),
    "a rule without later": (scheduling(Race.skip, Race.set_up), "later()"),
}


@pytest.mark.parametrize(("change", "words"), FAULTS.values(), ids=FAULTS)
def test_the_error_names_the_game_with_its_variants_and_the_mend(change, words):
    game = race(variant(change, decisions=[Vote]))
    state = game.start()
    for call in (game.apply, game.step):
        with pytest.raises(tr.PluginError, match=r"race \+ house") as caught:
            call(state, "pass")
        assert words in str(caught.value)


def test_tasks_that_never_stop_are_cut_off():
    with pytest.raises(tr.PluginError, match=r"never stops.*Again"):
        race(variant(scheduling(Race.set_up, Again()))).start()


def test_a_decision_that_forgets_to_return_its_actions():
    with pytest.raises(tr.PluginError, match="a list of actions"):
        race(variant(scheduling(Race.set_up, Forgetful(0)), decisions=[Forgetful])).start()


@pytest.mark.parametrize(
    "house",
    [
        variant(after(Race.explain, lambda refusal: "too much")),
        variant(scheduling(Race.set_up, Rude(0)), decisions=[Rude]),
    ],
    ids=["turn", "decision"],
)
def test_a_reason_that_is_no_refusal_does_not_let_the_move_through(house):
    game = race(house)
    for call in (game.explain, game.apply):
        with pytest.raises(tr.PluginError, match="must return a Refusal"):
            call(game.start(), "add 3")


def test_reading_a_setting_that_no_variant_lists():
    with pytest.raises(tr.PluginError, match=r"'Shout\.' in its settings"):
        race().rules.option(tr.setting(False, "Shout."))


def test_a_value_with_no_json_form():
    game = race(variant(after(Race.set_up, lambda state: state.evolve(trail=(1j,)))))
    with pytest.raises(tr.PluginError, match=r"complex.*no JSON form"):
        game.view(game.start(), 0).to_json()


@pytest.mark.parametrize("rule", [Race.skip, Race.end_turn], ids=repr)
@pytest.mark.parametrize("error", [KeyError, TypeError, AttributeError, tr.NotationError])
def test_an_exception_in_a_variants_rule_keeps_its_type_and_its_traceback(rule, error):
    def faulty(rules, previous, *args):
        raise error("mine")

    game = race(variant(tr.refine(rule)(faulty)))
    for call in (game.apply, game.step):
        with pytest.raises(error, match="mine") as caught:
            call(game.start(), tr.Action("pass"))
        assert caught.traceback[-1].name == "faulty"


@pytest.mark.parametrize("error", [KeyError, TypeError, AttributeError])
def test_so_does_one_in_a_generator_of_legal_actions(error):
    def faulty(rules, previous, state):
        yield from previous(state)
        raise error("mine")

    with pytest.raises(error, match="mine") as caught:
        race(variant(tr.refine(Race.legal_actions)(faulty))).start()
    assert caught.traceback[-1].name == "faulty"


def test_an_event_emitted_ready_made_says_how_to_emit_it():
    game = race(variant(after(Race.skip, lambda state: state.emit(Added(0, 1)))))
    with pytest.raises(tr.PluginError, match="emit"):
        game.step(game.start(), "pass")


def test_an_unlisted_event_with_a_states_kind_of_secret_does_not_tell_it():
    @attrs.frozen
    class Drew(tr.Event):
        card: str = tr.nobody()

    game = race(variant(after(Race.skip, lambda state: state.emit(Drew, card="ace"))))
    with pytest.raises(tr.PluginError, match=r"private\(\)"):
        game.step(game.start(), "pass").events(1)


def test_a_forgotten_return_is_traced_to_its_function():
    @tr.refine(Race.skip)
    def forgetful(rules, previous, state):
        previous(state)

    game = tr.load("race", players=2, plugins=[Race], variants=[variant(forgetful)])
    said = "the move 'pass' .* missing return in forgetful of variant 'house', skip of game 'race'"
    with pytest.raises(tr.PluginError, match=said):
        game.apply(game.start(1), "pass")


@attrs.frozen
class Forgets(tr.Task):
    def run(self, rules, state):
        pass


@attrs.frozen
class Forgetting(tr.Decision):
    @classmethod
    def actions(cls, rules):
        return [tr.Action("agree")]

    def apply(self, rules, state, action):
        pass


class Mute(Forgetting):
    def legal_actions(self, rules, state):
        pass

    @classmethod
    def actions(cls, rules):
        return []


@pytest.mark.parametrize("moves", [str, tr.Action], ids=["text", "action"])
@pytest.mark.parametrize(
    ("change", "named"),
    [
        (after(Race.set_up, lambda state: None), "the rule set_up"),
        (after(Race.skip, lambda state: None), "the move 'pass'"),
        (after(Race.end_turn, lambda state: None), "the rule end_turn"),
        (after(Race.legal_actions, lambda actions: None), "the rule legal_actions"),
        (scheduling(Race.skip, Forgets()), "Forgets.run"),
        (scheduling(Race.skip, Mute(0)), "Mute.legal_actions"),
        (scheduling(Race.skip, Forgetting(0)), "Forgetting.apply"),
        (scheduling(Race.skip, tr.Window(Forgetting(0))), "Forgetting.apply"),
        (scheduling(Race.skip, tr.Together(Forgetting(0))), "Forgetting.apply"),
    ],
)
def test_what_gave_none_is_named(change, named, moves):
    def play():
        game = race(variant(change, decisions=[Forgetting, Mute, tr.Window, tr.Together]))
        game.apply(game.apply(game.start(1), moves("pass")), moves("agree"))

    with pytest.raises(tr.PluginError, match=f"^{named} of race . house returned a NoneType"):
        play()


def test_a_piece_with_no_first_value_says_how_to_give_it_one():
    @attrs.frozen
    class Counts(tr.Piece):
        by_seat: tr.PerSeat[int] = tr.public()

    with pytest.raises(
        tr.PluginError, match=r"by_seat of Counts has no first value: .*each=.* initial"
    ):
        tr.load("race", players=2, plugins=[Race], variants=[variant(piece=Counts)])


@pytest.mark.parametrize("given", [None, {"rolls": tr.Die("1 2")}, {"shuffles": [tr.Card("a")]}])
def test_streams_of_the_wrong_shape_are_refused_at_load(given):
    wrong = type("Wrong", (Race,), {"streams": lambda self: given})
    with pytest.raises(tr.PluginError, match=r"the rule streams of race gave .*'rolls': \[die\]"):
        tr.load(wrong, players=2)


def test_a_piece_whose_first_value_is_not_returned_is_named():
    @attrs.frozen
    class Vault(tr.Piece):
        kept: int = tr.public(0)

        @classmethod
        def initial(cls, rules):
            cls()

    with pytest.raises(tr.PluginError, match=r"Vault\.initial gave None: it must return a Vault"):
        race(variant(piece=Vault))
