"""What the seats are shown and told."""

from tests.plugins.scripted import llama


def two_seats(**more):
    return llama((), "2 3", "4 llama", top="2", draws="6", **more)


def test_the_opening_tells_each_seat_its_own_hand_alone():
    assert two_seats().said(1) == [
        "Round 1 begins, and seat 0 starts.",
        "Seat 0 is dealt 2 cards.",
        "Seat 1 is dealt 4 llama.",
        "A 2 starts the discard pile.",
    ]


def test_only_the_seat_that_draws_is_told_the_card():
    table = two_seats().play("draw")
    assert table.said(0) == ["Seat 0 draws a 6."]
    assert table.said(1) == table.said(None) == ["Seat 0 draws a card."]
    assert table.step.events(1)[0].card is None


def test_the_end_of_a_round_shows_the_hands_and_the_tokens_in_order():
    table = two_seats(points=(12, 0)).play("play 2", "quit", "play 3")
    assert table.said()[:6] == [
        "Seat 0 plays a 3.",
        "Seat 0 has nothing left.",
        "Seat 0 returns a black token, worth 10.",
        "Seat 1 is left with 4 llama, and takes 14 points.",
        "Scores after round 1: 2, 14.",
        "Round 2 begins, and seat 0 starts.",
    ]


def test_the_last_round_is_followed_by_the_result_and_no_deal():
    table = two_seats(points=(0, 30)).play("quit", "quit")
    kinds = [event.kind for event in table.step.events(None)]
    assert kinds == ["quit", "penalised", "penalised", "round-scored", "game-over"]


def test_the_json_of_a_view():
    assert two_seats(points=(12, 0)).play("play 3").view(1).to_json() == {
        "seat": 1,
        "to_move": 1,
        "movers": [1],
        "answer": None,
        "turn": 1,
        "decision": None,
        "legal_actions": ["play 4", "draw", "quit"],
        "open_moves": [],
        "scores": [12, 0],
        "winners": [],
        "table": {
            "round": 1,
            "hands": [[None], ["4", "llama"]],
            "has_quit": [False, False],
            "purses": [
                {"value": 12, "tokens": {"black": 1, "white": 2}},
                {"value": 0, "tokens": {"black": 0, "white": 0}},
            ],
            "draw_pile": [None] * 51,
            "discard_pile": ["3", "2"],
        },
        "variants": {},
    }


def test_the_rendering_of_a_view():
    lines = two_seats(points=(12, 0)).play("quit").render(1).splitlines()
    assert [" ".join(line.split()) for line in lines] == [
        "Seat 0 12 points (1 black, 2 white) [?] [?] quit",
        "> Seat 1 0 points [4] [llama]",
        "Round: 1 Draw pile: 51 cards Discard pile: [2]",
    ]
