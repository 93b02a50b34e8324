"""A table before its game starts."""

from tabletop_rules.display.markup import Html, joined, tag
from tabletop_rules.display.pieces import Pieces
from tabletop_rules.display.speaker import Speaker
from tabletop_rules.engine.game import description_of
from tabletop_rules.hosting import Update
from tabletop_rules.web.lobby import picture
from tabletop_rules.web.panels import command
from tabletop_rules.web.reading import bot_label, title


def waiting_room(update: Update, pieces: Pieces, say: Speaker) -> dict[str, Html]:
    """Who is there, and what the reader can do about the free seats.

    The seats are a part of their own, so that an arrival leaves the reader's typing alone.
    """
    rows = []
    for seat, player in enumerate(update.players):
        who = bot_label(player.bot, say) if player.bot else player.name
        you = tag("small", "", say.text("you")) if seat == update.seat else None
        number = pieces.team_numbers.get(seat)
        team = tag("small", "", say.text("Team {number}", number=number)) if number else None
        name = tag("bdi", "", who or say.text("free seat"))
        rows.append(tag("li", "" if who else "free", name, team, you))
    if update.seat is None:
        name = tag("input", name="name", autocomplete="nickname")
        ways = tag(
            "form",
            "join",
            tag("label", "field", say.text("Your name"), name),
            tag("button", "primary", say.text("Take a seat")),
            tag("p", "problem", id="name-problem", role="alert"),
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
    head = picture(description_of(update.game).recipe.game), tag("h1", "", title(update.game, say))
    waiting = tag("h2", "", say.text("Waiting for players"))
    room = tag("div", "room", head, waiting, tag("ol", id="seated"), ways)
    return {"board": room, "seated": joined(rows)}
