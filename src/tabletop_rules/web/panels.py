"""The parts of a table's page that are not the table: its buttons, status and scores."""

from collections.abc import Sequence
from typing import Any

from tabletop_rules.display.markup import Html, joined, tag
from tabletop_rules.display.speaker import Speaker
from tabletop_rules.hosting import Update
from tabletop_rules.rules.events import GameOver, RoundScored
from tabletop_rules.rules.views import View
from tabletop_rules.text import Verbatim
from tabletop_rules.web.offers import Offers


def command(name: str, label: str, classes: str = "", **more: object) -> Html:
    """A button that sends ``{"do": name}``, or that the page itself answers."""
    return tag("button", classes, label, data_do=name, type="button", **more)


def status(
    view: View[Any], has_moves: bool, picks_several: bool, offers: Offers, say: Speaker
) -> str:
    """Whose move it is."""
    if view.to_move is None:
        return say.say(GameOver(view.scores, view.winners))
    if view.seat in view.movers:
        text = say.say(view.decision) if view.decision else say.text("Your move.")
    elif len(view.movers) > 1:
        text = say.text("Seats {movers} are to move.", movers=view.movers)
    else:
        text = say.text("Seat {movers} is to move.", movers=view.movers)
    if view.answer:
        text = (
            say.text("Your choice: {move}.", move=Verbatim(offers.label(view.answer, None)))
            + " "
            + text
        )
    if has_moves and view.seat not in view.movers:
        text += " " + say.text("You may move out of turn.")
    return f"{text} {say.text('Pick cards, then confirm.')}" if picks_several else text


def endings(update: Update, say: Speaker) -> Html:
    """What can be done once the game is over."""
    rematch = command("rematch", say.text("Play again"), "primary")
    record = command("record", say.text("Download the record"))
    return joined([None if update.seat in (None, *update.ready) else rematch, record])


def score_table(rounds: Sequence[RoundScored | GameOver], players: int, say: Speaker) -> Html:
    """The totals after each round and at the end, with what each changed."""
    head = [tag("th", "", tag("bdi", "", say.seat(seat)), scope="col") for seat in range(players)]
    rows, before = [], (0,) * players
    for each in rounds:
        if isinstance(each, GameOver) and each.scores == before:
            continue
        label = each.round if isinstance(each, RoundScored) else say.text("total")
        cells = [
            tag("td", "", tag("b", "", now), " ", tag("small", "", f"{now - was:+}"))
            for now, was in zip(each.scores, before, strict=True)
        ]
        rows.append(tag("tr", "", tag("th", "", label, scope="row"), cells))
        before = each.scores
    corner = tag("th", "", say.text("round"), scope="col")
    return tag("table", "", tag("thead", "", tag("tr", "", corner, head)), tag("tbody", "", rows))


def round_summary(scored: RoundScored, lines: Sequence[Html], table: Html, say: Speaker) -> Html:
    """A pause to see how a round ended, since the next is dealt in the same move."""
    title = say.text("Scores after round {round}", round=scored.round)
    return joined(
        [
            tag("h2", "", title),
            tag("ul", "", lines),
            table,
            command("go-on", say.text("Go on"), "primary"),
        ]
    )
