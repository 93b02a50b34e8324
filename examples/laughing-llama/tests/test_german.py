import tabletop_rules as tr
from tabletop_rules.testing import scripted

GAME = tr.load("llama", players=2, variants=["laughing-llama"], options={"hand_size": 2})


def test_the_table_and_its_events_are_told_in_german():
    deals = ["1 2 | 3 4 | 5", "1 2 | llama 4 | 6"]
    match = scripted(GAME, "quit", "quit", "play llama", shuffles=deals)
    told = GAME.narrate(match.events(0)[-1], names=["Ada", "Jörg"], language="de")
    assert told == "Jörg legt einen Chip (weiß) in den Topf."
    assert GAME.render(GAME.view(match.state, 0), language="de").endswith("Topf: 1 weiß")


def test_a_refusal_and_the_rules_are_in_german_with_the_size_of_the_pot():
    refusal = GAME.explain(GAME.start(seed=1), "take-pot")
    assert GAME.narrate(refusal, language="de").endswith("sobald er 5 Chips enthält")
    assert "Ab 5 Chips ist der Topf voll" in GAME.how_to_play("de")
