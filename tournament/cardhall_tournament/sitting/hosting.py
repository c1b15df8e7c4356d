"""`cardhall play`: a server on this machine, a table with its user's bots, and the page for it."""

import os
import signal
import webbrowser
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from threading import Thread

from cardhall.engine.games import View
from cardhall.serialization.codec import options_fields
from cardhall.server.calls import HouseBots
from cardhall.server.running.main import serve
from cardhall.server.settings import Settings
from cardhall_bots import house, luck
from cardhall_tournament.check_bot.checks import starts
from cardhall_tournament.config.league import League
from cardhall_tournament.match.jobs import Conditions, Ready
from cardhall_tournament.process.processes import HALT, Halted
from cardhall_tournament.sitting.bots import prepared, seat_name
from cardhall_tournament.sitting.client import TableClient
from cardhall_tournament.sitting.notebook import Note, Notebook
from cardhall_tournament.sitting.seat import Resigned, Seat
from cardhall_tournament.stop import in_thread
from cardhall_tournament.text import say

_EXIT_SECONDS = 2


def play(settings: Settings, league: League | None) -> signal.Signals:
    """Serves until a signal comes. The league's bots take all seats but one. With none, the lobby opens."""
    if league is None:
        return _Host().serve(settings, lambda: "new")
    with prepared(league, [starts]) as (bots, conditions):
        host = _Host()
        return host.serve(settings, partial(host.lay_table, league, bots, conditions))


class _Host:
    def __init__(self) -> None:
        self._notebook = Notebook()
        self._url = ""
        self._threads: list[Thread] = []
        self._errors: list[Exception] = []

    def serve(self, settings: Settings, fragment: Callable[[], str]) -> signal.Signals:
        """`fragment` is called once the server listens, and says what the page is to show."""

        def open_page(url: str) -> None:
            # A server may listen on all addresses at once, but a browser needs one of them.
            self._url = url.replace("//0.0.0.0:", "//127.0.0.1:").replace("//[::]:", "//[::1]:")
            self._notebook.client = TableClient(self._url, is_own=True)
            self._start(partial(self._open_page, fragment))

        try:
            received = serve(
                replace(settings, routes=self._notebook.routes),
                HouseBots(house.LEVELS, house.choose, luck.in_detail),
                open_page,
            )
        finally:
            HALT.set()
            for thread in self._threads:
                thread.join(_EXIT_SECONDS)
        if self._errors:
            raise self._errors[0]
        return received

    def _start(self, work: Callable[[], None]) -> None:
        """An error in the work stops the server, and is raised by `serve`."""

        def run() -> None:
            try:
                work()
            except Halted:
                pass
            except Exception as error:
                self._errors.append(error)
                os.kill(os.getpid(), signal.SIGTERM)

        self._threads.append(thread := Thread(target=run, daemon=True))
        thread.start()

    def _open_page(self, fragment: Callable[[], str]) -> None:
        link = f"{self._url}#{fragment()}"
        print(f"Play at {link} and press Ctrl-C here to stop.", flush=True)
        in_thread(partial(webbrowser.open, link))  # Some browsers return only when they are closed.

    def lay_table(self, league: League, bots: Sequence[Ready], conditions: Conditions) -> str:
        client = self._notebook.client
        others = [{"bot": bot.house} if bot.house else {"name": seat_name(bot)} for bot in league.bots]
        seats, options = [{"name": "Player"}, *others], options_fields(league.game, league.options)
        made = client.call("CreateTable", game=league.game, options=options, seats=seats, hints=True)
        own_key, *keys = (each and client.call("JoinTable", invitation=each).key for each in made.invitations)
        for key, bot in zip(keys, bots):
            if key:
                self._start(partial(self._sit, key, bot, conditions))
        return f"key={own_key}" + "&bots" * any(keys)

    def _sit(self, key: str, bot: Ready, conditions: Conditions) -> None:
        """Each game has a new process, which starts at the deal, so it plays the bot as it is then."""
        client = TableClient(self._url, is_own=True)

        def take_note(view: View, text: str) -> None:
            self._notebook.add(key, Note(view.round, view.step, view.seat or 0, text))

        while True:
            next(table for table in client.watch(key) if table.status != "waiting")
            try:
                Seat(client, key, bot, conditions, take_note).play()
            except Resigned as fault:
                say(str(fault))
                next(table for table in client.watch(key) if table.status == "finished")
            key = client.call("Rematch", key=key).key  # It waits there, in case the player asks too.
