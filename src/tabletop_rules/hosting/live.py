"""A table in play: it stores each change, runs the clock and the bots, and tells its watchers."""

import threading
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from functools import partial
from typing import Final, TypeVar

import attrs

from tabletop_rules.errors import IllegalAction, Refusal
from tabletop_rules.hosting import refusals
from tabletop_rules.hosting.bots import Bots
from tabletop_rules.hosting.saved import Saved, digest
from tabletop_rules.hosting.services import RETRY_SECONDS, Job, Services, log, refusing
from tabletop_rules.hosting.table import Table
from tabletop_rules.hosting.updates import Player, Update
from tabletop_rules.hosting.watchdog import Overdue, limited

T = TypeVar("T")

_ATTEMPTS: Final = 5
_LOOK_SECONDS: Final = 0.2


@attrs.frozen(eq=False, repr=False)
class Status:
    """A table, with what is not stored: after a restart the clock begins again, and so do bots."""

    table: Table
    since: float
    """When spectators last saw the position or the seats change."""
    seconds: float
    """What was on the clock at ``running_since``. It counts only while :attr:`is_timed`."""
    running_since: float | None = None
    """``None`` while nobody is at the table: the clock then stands still."""
    problem: Refusal | None = None
    is_up: bool = False
    """Whether the time for this move has run out. A bot then makes it, whoever has come back."""
    earlier: Mapping[int, float] = attrs.field(factory=dict)
    """What was left on the clock after each number of moves, when the next was made."""

    @property
    def is_attended(self) -> bool:
        """Whether someone who has a seat is at the table."""
        return self.running_since is not None

    @property
    def is_timed(self) -> bool:
        """Whether the clock is running."""
        has_time = self.table.saved.clock and not self.is_up
        return bool(has_time and self.is_attended and self.table.awaited_people)

    def time_left(self, now: float) -> float:
        """The seconds on the clock."""
        gone = 0 if self.running_since is None else now - self.running_since
        return max(0.0, self.seconds - gone)

    def deserted(self, now: float) -> "Status":
        """With nobody at the table."""
        return attrs.evolve(self, seconds=self.time_left(now), running_since=None)

    def then(self, table: Table, now: float) -> "Status":
        """The status after a change. Its times follow only what a spectator can see."""
        old, left, clock = self.table, self.time_left(now), table.saved.clock or 0
        is_new = table.story.position(None) != old.story.position(None) or not old.saved.has_started
        is_public = table.cursor(None) != old.cursor(None)
        before, after = old.story.match.move_count, table.story.match.move_count
        earlier = self.earlier if table.story.number == old.story.number else {}
        # A takeback that needed no consent would otherwise refill the clock as often as one likes.
        refill = earlier.get(after, clock) if after < before and not old.saved.request else clock
        return Status(
            table,
            now if is_new or table.saved.seats != old.saved.seats else self.since,
            refill if is_new else self.seconds,
            now if is_new and self.is_attended else self.running_since,
            None if is_public and self.problem is not refusals.BOT_FAILED else self.problem,
            bool(clock) and not (is_new or left),
            {**earlier, before: left} if clock and after > before else earlier,
        )

    @property
    def bots(self) -> dict[int, str]:
        """The bots that are to play, by seat. They wait for people to come, and to answer them."""
        saved = self.table.saved
        is_asking = saved.request and saved.request.waiting and not self.is_up
        if not saved.has_started or is_asking or (saved.where("name") and not self.is_attended):
            return {}
        late = dict.fromkeys(self.table.awaited_people if self.is_up else (), saved.stand_in)
        return late | {at: seat.bot for at, seat in enumerate(saved.seats) if seat.bot}

    def update(self, token: str, cursor: int, services: Services) -> Update:
        """What a token is told."""
        table, story, saved = self.table, self.table.story, self.table.saved
        seat, has_started = saved.reader(token), saved.has_started
        return Update(
            game=table.game,
            seat=seat,
            invitation=token.partition(".")[0],
            players=tuple([Player(each.name, each.bot) for each in saved.seats]),
            frames=tuple(table.frames(seat, cursor, services.plugins)),
            view=story.seen[seat].view if has_started else None,
            cursor=table.cursor(seat),
            position=story.position(seat) if has_started else 0,
            game_number=story.number,
            time_left=self.time_left(services.scheduler.now()) if self.is_timed else None,
            problem=self.problem,
            clock=saved.clock,
            is_chosen=story.chosen is not None,
            opener=saved.opener,
            timed_out=saved.where("is_timed_out"),
            offered=saved.where("is_offered"),
            ready=saved.where("is_ready"),
            can_take_back=story.before_move_of(seat) is not None,
            takeback=table.takeback(seat),
        )

    def shown_to(self, token: str) -> object:
        """What differs if this token's update would."""
        saved = self.table.saved
        try:
            cursor = self.table.cursor(saved.reader(token))
        except IllegalAction:
            return None
        return cursor, saved.seats, saved.request, self.is_timed, self.problem


class LiveTable:
    """Changes wait for each other and for the store. Readers of :attr:`status` do not."""

    def __init__(self, key: str, services: Services) -> None:
        self.key, self._services, self._scheduler = key, services, services.scheduler
        # A rule that hangs keeps the first two for ever. The third is never held while one runs.
        self._lock, self._rules_lock = threading.Lock(), threading.Lock()
        self._ending = threading.RLock()
        self._ended: Refusal | None = None
        self._text: str | None = None
        self._status: Status | Refusal | None = None
        self._watchers: dict[object, tuple[str, Job]] = {}
        self._has_emptied = False
        self._bots = Bots(key, services, self.change, self.report)
        self._stop_clock: Job = lambda: None

    @property
    def status(self) -> Status:
        """The table now. The first to ask for it loads it."""
        if self._status is None and not self._ended:
            with self._changing():
                self._refresh()
        return self._usable()

    @property
    def saved(self) -> Saved:
        """What is stored, even if the rules no longer fit it."""
        try:
            return self.status.table.saved
        except IllegalAction as error:
            if error.refusal not in (refusals.RULES_EDITED, refusals.RULES_HUNG):
                raise
            return Saved.loads(self._text or "")

    def create(self, table: Table) -> None:
        """Store a new table."""
        with self._changing():
            if not self._commit(table):
                raise IllegalAction(refusals.STORE_FAILED)

    def change(self, step: Callable[[Table], Table]) -> None:
        """Store what ``step`` makes of the table. It is called again if another host was first."""
        with self._changing():
            for _ in range(_ATTEMPTS):
                # Only a swap shows that the table in memory is the stored one. Without one, look.
                try:
                    new = self.run_rules(partial(step, old := self._usable().table))
                except IllegalAction:
                    if self._refresh():
                        continue
                    raise
                if new is not old and self._commit(new):
                    return
                if not self._refresh() and new is old:
                    return
            raise IllegalAction(refusals.STORE_FAILED)

    def run_rules(self, work: Callable[[], T], fault: Refusal = refusals.RULES_FAILED) -> T:
        """Run a plugin's code, one call at a time. If it does not return, the table is closed."""
        close, seconds = partial(self.end, refusals.RULES_HUNG), self._services.limits.rule_seconds
        self._acquire(self._rules_lock)
        try:
            with refusing(fault, self.key):
                try:
                    return limited(work, seconds, close)
                except Overdue:
                    log.exception("table %.8s: its rules were stopped here", self.key)
                    self._ended = self._ended or refusals.RULES_HUNG  # before the next call begins
                    raise IllegalAction(self._ended) from None
        finally:
            self._rules_lock.release()

    def report(self, problem: Refusal) -> None:
        """Tell the players of a fault."""
        with suppress(IllegalAction), self._changing():
            if isinstance(self._status, Status):
                self._status = attrs.evolve(self._status, problem=problem)

    def arrive(self, token: str) -> None:
        """Note a sign of life. One from a seat lets the clock and the bots go on."""
        if self.saved.reader(token) is not None:
            self._has_emptied = False
            if not self.status.is_attended:
                self._attend()

    def watch(self, token: str, callback: Job) -> Callable[[], None]:
        """Add a watcher, and return the function that removes it."""
        entry, is_seated = object(), self.status.table.saved.reader(token) is not None
        self._watchers[entry] = token, callback

        def stop() -> None:
            if self._watchers.pop(entry, None) and is_seated:
                self._has_emptied = True
                self._scheduler.call_later(0, self._depart)  # so that this need not wait

        if is_seated:
            self._attend()  # which waits for any departure that has not seen this watcher
        return stop

    def watched(self, saved: Saved) -> list[int]:
        """The seats whose tokens are being watched."""
        tokens = {digest(token) for token, _ in self._watchers.copy().values()}
        return [at for at, seat in enumerate(saved.seats) if seat.token in tokens]

    @property
    def has_watchers(self) -> bool:
        """Whether a player or a spectator is watching."""
        return bool(self._watchers)

    def end(self, reason: Refusal) -> None:
        """Stop the bots and the clock, and refuse every call from now on. It waits for no rule."""
        with self._ending:
            self._ended = reason
            self._halt(reason)
        self._tell(None, reason)

    def _usable(self) -> Status:
        status = self._ended or self._status
        if not isinstance(status, Status):
            raise IllegalAction(status or refusals.UNKNOWN_TOKEN)
        return status

    def _acquire(self, lock: threading.Lock) -> None:
        while not self._ended:
            if lock.acquire(timeout=_LOOK_SECONDS):
                if not self._ended:
                    return
                lock.release()
        raise IllegalAction(self._ended)

    @contextmanager
    def _changing(self) -> Iterator[None]:
        """Hold the lock. Watchers are called once it is free, so that they can use the table."""
        self._acquire(self._lock)
        before = self._status
        try:
            yield
        finally:
            after = self._status
            self._lock.release()
            if after is not before and not self._ended:
                self._tell(before, after)

    def _tell(self, *statuses: Status | Refusal | None) -> None:
        for token, callback in self._watchers.copy().values():
            old, new = [s.shown_to(token) if isinstance(s, Status) else s for s in statuses]
            try:
                if old != new:
                    callback()
            except Exception:
                log.exception("table %.8s: a watcher failed", self.key)

    def _refresh(self) -> bool:
        """Load the store's text if it is not the one in memory, and say whether it was new."""
        if self._ended:
            return False
        with refusing(refusals.STORE_FAILED, self.key):
            text = self._services.store.get(self.key)
        if text == self._text:
            return False
        self._text = text
        try:
            if text is None:
                raise IllegalAction(refusals.UNKNOWN_TOKEN)
            with refusing(refusals.UNREADABLE, self.key):
                saved = Saved.loads(text)
            replay = partial(Table.of, saved, self._services.plugins)
            table = self.run_rules(replay, refusals.RULES_EDITED)
        except IllegalAction as error:
            self._halt(error.refusal)
        else:
            self._adopt(table)
            if table.saved is not saved:  # at once, so that the next edit to its rules is noticed
                with suppress(IllegalAction):
                    self._commit(table)
        return True

    def _commit(self, table: Table) -> bool:
        saved = attrs.evolve(table.saved, changed=self._scheduler.now(), idle=0)
        text = saved.dumps()
        with self._ending, refusing(refusals.STORE_FAILED, self.key):
            if self._ended:
                raise IllegalAction(self._ended)
            if not self._services.store.swap(self.key, self._text, text):
                return False
        self._text = text
        self._adopt(Table(saved, table.story))
        return True

    def _adopt(self, table: Table) -> None:
        old, now = self._status, self._scheduler.now()
        first = Status(table, now, table.saved.clock or 0)
        status = old.then(table, now) if isinstance(old, Status) else first
        # With no watcher to go by, people who are all away are taken to have gone.
        have_gone = all(seat.bot for seat in table.saved.seats) and not self.watched(table.saved)
        self._run(status.deserted(now) if have_gone else status)

    def _attend(self) -> None:
        with self._changing():
            if isinstance(self._status, Status) and not self._status.is_attended:
                now = self._scheduler.now()
                self._run(attrs.evolve(self._status, since=now, running_since=now))

    def _depart(self) -> None:
        with suppress(IllegalAction), self._changing():
            if self._has_emptied and not self.watched((status := self._usable()).table.saved):
                self._run(status.deserted(self._scheduler.now()))

    def _run(self, status: Status) -> None:
        with self._ending:
            if not self._ended:
                self._status = status
                self._bots.follow(status.table, status.bots, status.since)
                self._stop_clock()
                if status.is_timed:
                    self._set_clock(status)

    def _halt(self, reason: Refusal) -> None:
        self._status = reason
        self._bots.stop()
        self._stop_clock()

    def _set_clock(self, status: Status) -> None:
        def step(table: Table) -> Table:
            is_due = self._usable().running_since == status.running_since
            return table.left(*table.awaited_people, is_timed_out=True) if is_due else table

        def run_out() -> None:
            try:
                self.change(step)
            except IllegalAction as error:
                if error.refusal is refusals.STORE_FAILED:
                    self.report(error.refusal)
                    self._scheduler.call_later(RETRY_SECONDS, run_out)

        self._stop_clock = self._scheduler.call_later(
            status.time_left(self._scheduler.now()), run_out
        )
