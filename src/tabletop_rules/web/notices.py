"""What a table's page says of its people and its set-up, and the buttons that go with that."""

from collections.abc import Container, Iterator
from operator import attrgetter
from typing import Final

from tabletop_rules.display.docstrings import option_label
from tabletop_rules.display.markup import Content, Html, joined, tag
from tabletop_rules.display.pieces import Pieces
from tabletop_rules.display.speaker import Speaker
from tabletop_rules.engine.game import description_of
from tabletop_rules.hosting import Takeback, Update
from tabletop_rules.hosting.updates import DealChosen
from tabletop_rules.records.takebacks import request_text
from tabletop_rules.text import Verbatim
from tabletop_rules.web.lobby import picture
from tabletop_rules.web.panels import command
from tabletop_rules.web.reading import bot_label, title

FACTS: Final = attrgetter(
    "players", "seat", "opener", "timed_out", "offered", "ready", "takeback", "can_take_back"
)
"""All of an update that :func:`parts` depends on, within one game."""


def parts(update: Update, missed: Container[str | None], say: Speaker) -> dict[str, Html]:
    """The buttons at the top, the menu, and what the reader should know now or is asked."""
    found = [*_about_people(update, missed, say), *_about_a_rematch(update, say)]
    if update.takeback:
        found.append(_about_a_takeback(update.takeback, update.seat, say))
    notices = joined([tag("div", "notice", each) for each in found])
    return {"tools": _tools(update, say), "menu": _menu(update, missed, say), "notices": notices}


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


def set_up(update: Update, say: Speaker) -> Html:
    """The game, the options that are not the usual ones, and the clock."""
    described, clock = description_of(update.game), update.clock
    lines: list[Content] = [tag("b", "", title(update.game, say))]
    for name, value in described.chosen_options.items():
        if isinstance(value, bool):
            value = say.text("yes") if value else say.text("no")
        shown = say.say(value) if isinstance(value, str | int | float) else say.text("changed")
        label = option_label(name, described.stack.settings()[name])
        lines.append(f"{say.say(label)}: {shown}")
    limit = say.text("{n:second|seconds}", n=clock) if clock else say.text("no limit")
    lines.append(f"{say.text('Time for a move')}: {limit}")
    if update.is_chosen:
        lines.append(tag("b", "", say.say(DealChosen())))
    return joined([tag("li", "", line) for line in lines])


def _tools(update: Update, say: Speaker) -> Html:
    rules = command("rules", say.text("Rules"))
    if update.seat is None:
        return rules
    back = command("take-back", say.text("Take back"), disabled=not update.can_take_back)
    return joined([rules, back if update.view else None, command("menu", say.text("More"))])


def _menu(update: Update, missed: Container[str | None], say: Speaker) -> Html:
    """What a player needs less often."""
    if update.seat is None:
        return Html()
    buttons = [command("offer", say.text("Move my seat to another device"))]
    if update.view and not update.players[update.seat].is_away:
        buttons.insert(0, command("leave", say.text("Let a bot play")))
    if update.seat == update.opener:
        buttons += [
            command(
                "offer",
                say.text("Make a new link for seat {seat}", seat=seat),
                data_number=seat,
                disabled=bool(update.view and not player.is_away),
            )
            for seat, player in enumerate(update.players)
            if player.name in missed
        ]
        buttons.append(_remove(say))
    return joined([buttons, command("close", say.text("Close"), "primary")])


def closed(has_record: bool, has_seat: bool, say: Speaker) -> Html:
    """What can still be done with a table that no longer opens."""
    record = command("record", say.text("Download the record"))
    return joined([record if has_record else None, _remove(say) if has_seat else None])


def _remove(say: Speaker) -> Html:
    sure = say.text("Remove this table for everyone, with its records?")
    return command("remove", say.text("Remove the table"), data_asks=sure)


def _about_people(update: Update, missed: Container[str | None], say: Speaker) -> Iterator[Content]:
    if update.seat is None and update.view:
        yield say.text("You are only watching.")
    for seat, player in enumerate(update.players):
        if seat == update.seat and player.is_away:
            why = say.text("Your time ran out.") + " " if seat in update.timed_out else ""
            back = command("return", say.text("I am back"), "primary")
            yield tag("span", "", why, say.text("A bot plays for you.")), back
        elif seat in update.offered:
            yield say.text(
                "Whoever opened the table has made a new link for seat {seat}.", seat=seat
            )
        elif player.name in missed:
            yield say.text("Seat {seat} has lost the connection.", seat=seat)
        elif seat in update.timed_out:
            yield say.text("Seat {seat} ran out of time, so a bot plays.", seat=seat)


def _about_a_rematch(update: Update, say: Speaker) -> Iterator[Content]:
    if update.seat in update.ready:
        start = command("start", say.text("Start now, with bots"))
        waiting = tag("span", "", say.text("Waiting for the others to play again."))
        yield waiting, start if update.seat == update.opener else None
    for seat in update.ready:
        if seat != update.seat:
            yield say.text("Seat {seat} wants to play again.", seat=seat)


def _about_a_takeback(asked: Takeback, reader: int | None, say: Speaker) -> Content:
    if asked.refused_by is not None:
        return say.text("Seat {seat} has refused the takeback.", seat=asked.refused_by)
    own = say.text("The others must agree, because {reason}.", reason=asked.reason)
    text = own if reader == asked.seat else say.say(request_text(asked.seat, asked.reason))
    seen = tag("ul", "", [tag("li", "", say.say(event)) for event in asked.events], tabindex=0)
    answers: list[Content]
    if reader in asked.waiting:
        yes = command("agree", say.text("Agree"), "primary", data_number=asked.id)
        answers = [yes, command("refuse", say.text("Refuse"), data_number=asked.id)]
    else:
        names = Verbatim(", ".join(map(say.seat, asked.waiting)))
        answers = [tag("span", "", say.text("Waiting for: {names}", names=names))]
    if reader == asked.seat:
        answers.append(command("refuse", say.text("Withdraw"), data_number=asked.id))
    return tag("p", "", text), seen if asked.events else None, answers
