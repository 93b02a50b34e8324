"""The parts of a table's page that are not the table: seats before the start, buttons, scores."""

from collections.abc import Sequence
from typing import Any

from tabletop_rules.display.markup import Content, Html, joined, tag
from tabletop_rules.display.pieces import Pieces
from tabletop_rules.display.speaker import Speaker
from tabletop_rules.hosting import Update
from tabletop_rules.rules.events import GameOver, RoundScored
from tabletop_rules.rules.views import View
from tabletop_rules.text import Verbatim
from tabletop_rules.web.offers import Offers


def command(name: str, label: str, classes: str = "", **more: object) -> Html:
    """A button that sends ``{"do": name}``, or that the page itself answers."""
    return tag("button", classes, label, data_do=name, type="button", **more)


def field(label: str, control: Content, about: str = "") -> Html:
    """A control of a form, between its label and what it is for."""
    note = tag("small", "", about) if about else None
    return tag("label", "field", tag("span", "", label), control, note)


def waiting_room(update: Update, pieces: Pieces, say: Speaker) -> Html:
    """Who is there, and what the reader can do about the free seats."""
    rows = []
    for seat, player in enumerate(update.players):
        who = say.text("bot: {name}", name=player.bot) if player.bot else player.name
        you = tag("small", "", say.text("you")) if seat == update.seat else None
        number = pieces.team_numbers.get(seat)
        team = tag("small", "", say.text("Team {number}", number=number)) if number else None
        name = tag("bdi", "", who or say.text("free seat"))
        rows.append(tag("li", "" if who else "free", name, team, you))
    if update.seat is None:
        name = tag("input", name="name", required=True, autocomplete="nickname")
        ways = tag(
            "form",
            "join",
            field(say.text("Your name"), name),
            tag("button", "primary", say.text("Take a seat")),
        )
    else:
        link = tag("input", id="link", readonly=True, aria_label=say.text("The invitation"))
        how = say.text("Send this link to your friends. Play starts when all the seats are taken.")
        copy = command("copy", say.text("Copy the link"), "primary")
        start = command("start", say.text("Start now, with bots"))
        leave = command("leave", say.text("Give up my seat"))
        choices = start if update.seat == update.opener else None, leave
        controls = tag("div", "join", link, copy), tag("div", "join", choices)
        ways = joined([tag("p", "", how), controls])
    return tag(
        "div", "room", tag("h2", "", say.text("Waiting for players")), tag("ol", "", rows), ways
    )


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
