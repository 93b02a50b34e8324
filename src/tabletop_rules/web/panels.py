"""The parts of a table's page that are not the table: its buttons, status and scores."""

from collections.abc import Sequence
from contextlib import suppress
from functools import lru_cache
from typing import Any

from tabletop_rules.description.action_table import ActionTable
from tabletop_rules.display.labels import addressed, move_label
from tabletop_rules.display.markup import Html, joined, tag
from tabletop_rules.display.pieces import Pieces, seat_class
from tabletop_rules.display.speaker import Speaker
from tabletop_rules.engine.game import description_of
from tabletop_rules.hosting import Update
from tabletop_rules.rules.actions import Action
from tabletop_rules.rules.events import GameOver, RoundScored
from tabletop_rules.rules.views import View
from tabletop_rules.text import Verbatim


def command(name: str, label: str, classes: str = "", **more: object) -> Html:
    """A button that sends ``{"do": name}``, or that the page itself answers."""
    return tag("button", classes, label, data_do=name, type="button", **more)


def status(
    view: View[Any], moves: ActionTable, has_moves: bool, confirms: bool, say: Speaker
) -> str:
    """Whose move it is."""
    if view.to_move is None:
        return say.say(GameOver(view.scores, view.winners))
    if view.seat in view.movers:
        text = addressed(view.decision, say) if view.decision else say.text("Your move.")
    elif len(view.movers) > 1:
        text = say.text("Seats {movers} are to move.", movers=view.movers)
    else:
        text = say.text("Seat {movers} is to move.", movers=view.movers)
    if view.answer:
        chosen = Verbatim(move_label(moves, say, view.answer))
        text = say.text("Your choice: {move}.", move=chosen) + " " + text
    if has_moves and view.seat not in view.movers:
        text += " " + say.text("You may move out of turn.")
    return f"{text} {say.text('Pick cards, then confirm.')}" if confirms else text


def endings(update: Update, say: Speaker) -> Html:
    """What can be done once the game is over."""
    rematch = command("rematch", say.text("Play again"), "primary")
    record = command("record", say.text("Download the record"))
    return joined([None if update.seat in (None, *update.ready) else rematch, record])


def score_table(
    rounds: Sequence[RoundScored | GameOver], names: Sequence[Html], pieces: Pieces
) -> Html:
    """The totals after each round and at the end, with what each changed."""
    rows, before = [], (0,) * len(names)
    for each in rounds:
        if isinstance(each, RoundScored) or each.scores != before:
            label = each.round if isinstance(each, RoundScored) else pieces.text("total")
            cells = map(_score, each.scores, before)
            rows.append(f'<tr><th scope="row">{joined(label)}</th>{"".join(cells)}</tr>')
            before = each.scores
    head = "".join(
        [f'<th scope="col">{each}</th>' for each in [joined(pieces.text("round")), *names]]
    )
    return Html(f"<table><thead><tr>{head}</tr></thead><tbody>{''.join(rows)}</tbody></table>")


@lru_cache(maxsize=4096, typed=True)
def _score(now: int, was: int) -> Html:
    return tag("td", "", tag("b", "", now), " ", tag("small", "", f"{now - was:+}"))


def round_summary(scored: RoundScored, lines: Html, table: Html, say: Speaker) -> Html:
    """A pause to see how a round ended, since the next is dealt in the same move."""
    title = tag("h2", "", say.text("Scores after round {round}", round=scored.round))
    go_on = command("go-on", say.text("Go on"), "primary")
    return joined([tag("div", "scrolls", title, tag("ul", "", lines), table), go_on])


def ending(view: View[Any], lines: Html, pieces: Pieces, say: Speaker) -> Html:
    """The winners, and then the others by their scores. Equals share a rank."""
    sign = 1 if pieces.rules.low_score_wins else -1
    standings = [(seat not in view.winners, sign * n) for seat, n in enumerate(view.scores)]
    rows = []
    for seat in sorted(pieces.rules.seats, key=standings.__getitem__):
        is_winner, rank = seat in view.winners, 1 + sum(s < standings[seat] for s in standings)
        place = "★" if is_winner else rank if view.winners else "–"
        cells = tag("b", "rank", place), tag("bdi", "who", say.seat(seat))
        score = tag("b", "", say.text("{score:point|points}", score=view.scores[seat]))
        rows.append(tag("li", f"{seat_class(seat)}{' won' * is_winner}", cells, score))
    if view.seat in view.winners:
        title = say.text("You share the win!") if view.winners[1:] else say.text("You win!")
    elif len(view.winners) == 1:
        title = say.text("Seat {seat} wins!", seat=view.winners[0])
    else:
        title = say.say(GameOver(view.scores, view.winners))
    head = tag("div", "tabletop laurel", pieces.art(None) or "★"), tag("h2", "", title)
    inside = head, tag("ol", "ranking", rows), tag("ul", "", lines)
    return joined([tag("div", "scrolls", inside), command("go-on", say.text("See the table"))])


def why_not(update: Update, name: str, verb: str, say: Speaker) -> str:
    """The rules' reason against a move with the card of this name, by ``verb`` if that takes it."""
    game, view = update.game, update.view
    if view is None or view.seat is None or view.to_move is None:
        return ""
    if not view.legal_actions:
        return say.text("It is not your turn.")
    moves, asked = description_of(game).moves, view.decision
    verbs = dict.fromkeys([verb, *[each.verb for each in moves.positions]])
    for move in [
        Action(v, card) for v in verbs if v for card in game.deck.kinds if card.name == name
    ]:
        written = moves.signature(move, asked)
        if written and written.verb.answers is (asked and type(asked)):
            # In a state that the seat cannot tell from the true one, the reason has no secret.
            with suppress(Exception):  # a fault in a sample is no reason to close the table
                if refusal := game.explain(game.sample(view, 0), move, seat=view.seat):
                    return say.say(refusal)
            break
    return say.text("You cannot use that card now.")
