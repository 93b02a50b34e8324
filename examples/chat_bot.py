"""A chat bot that hosts games. For a real chat service, replace the last four lines.

Type who speaks and what they say: `ann new llama 3`, `bob join INVITATION`, `ann start`,
`ann draw`, `bob rematch`. Every message is a private one, between a user and the bot.
"""

import sys
import threading
from collections.abc import Callable

import tabletop_rules as tr
from tabletop_rules.hosting import Host, Update


class ChatBot:
    def __init__(self, host: Host, send: Callable[[str, str], object]) -> None:
        self.host, self.send, self.lock = host, send, threading.Lock()
        self.tokens: dict[str, str] = {}
        self.told: dict[str, Update] = {}

    def hear(self, user: str, text: str) -> None:
        try:
            match text.split(), self.tokens.get(user):
                case ["new", name, count], _:
                    self.join(user, self.host.open(tr.load(name, players=int(count))))
                case ["join", invitation], _:
                    self.join(user, invitation)
                case _, None:
                    self.send(user, "Say: new GAME PLAYERS, or: join INVITATION")
                case ["start" | "rematch" as command], str(token):
                    getattr(self.host, command)(token)
                case _, str(token):
                    self.host.play(token, text, at=self.told[token].position)
        except (tr.TabletopError, ValueError) as error:
            self.send(user, str(error))

    def join(self, user: str, invitation: str) -> None:
        token = self.tokens[user] = self.host.join(invitation, user)
        self.send(user, f"Friends can say: join {invitation}")
        self.host.watch(token, lambda: self.tell(user, token))
        self.tell(user, token)

    def tell(self, user: str, token: str) -> None:
        with self.lock:  # bots move on other threads
            cursor = self.told[token].cursor if token in self.told else 0
            new = self.told[token] = self.host.update(token, cursor)
            for event in new.events:
                self.send(user, new.game.narrate(event))
            if new.frames and new.view and new.view.legal_actions:
                moves = ", ".join(map(str, [*new.view.listed_moves, *new.view.open_moves]))
                self.send(user, f"{new.game.render(new.view)}\nSay one of: {moves}")


if __name__ == "__main__":
    bot = ChatBot(Host(), lambda user, text: print(f"to {user}: {text}", flush=True))
    for user, _, text in (line.strip().partition(" ") for line in sys.stdin):
        bot.hear(user, text)
