"""Fitting the ladder's ratings, in the background."""

import time
from itertools import chain, pairwise
from pathlib import Path
from threading import Event, Thread

import numpy as np

from cardhall_tournament.contest.state import State
from cardhall_tournament.errors import Failure
from cardhall_tournament.ratings.bradley_terry import Pairs
from cardhall_tournament.ratings.gain import Z_95
from cardhall_tournament.ratings.ladder import rate_ladder
from cardhall_tournament.runner.settings import Say
from cardhall_tournament.store.contest.store import ContestStore, opened

_REST_PER_FIT = 20  # However large the ladder, rating it takes about a twentieth of one core.


class Rater:
    def __init__(self, folder: Path, seats: int, say: Say) -> None:
        self._folder, self._seats, self._say = folder, seats, say
        self.has_news = Event()
        Thread(target=self._keep_rating, daemon=True).start()

    def _keep_rating(self) -> None:
        rated = None
        while True:
            began = time.thread_time()
            try:
                with opened(self._folder, durable=False) as store:
                    now = store.ladder.count(), [player.id for player in store.players.present()]
                    if now != rated:
                        rate_players(store, self._seats)
                        rated = now
                        self.has_news.set()
            except (Failure, ArithmeticError) as error:
                self._say(f"the ratings are not up to date: {error}")
                time.sleep(10)
            time.sleep(max(1.0, _REST_PER_FIT * (time.thread_time() - began)))


def rate_players(store: ContestStore, seats: int) -> None:
    rows = np.fromiter(chain.from_iterable(store.players.pairs()), float).reshape(-1, 4)
    ids, anchor = np.unique(rows[:, :2]).astype(int), State(store).anchor
    if not len(ids):
        return
    ids = np.union1d(ids, [anchor])
    others, guesses = {*ids.tolist()} - {anchor}, store.players.ratings()
    present = [anchor, *(player.id for player in store.players.present() if player.id in others)]
    pairs = Pairs(np.searchsorted(ids, rows[:, 0]), np.searchsorted(ids, rows[:, 1]), rows[:, 2], rows[:, 3])
    places = np.searchsorted(ids, present)
    ratings = rate_ladder(pairs, np.array([guesses[id] for id in ids.tolist()], float), places, seats)
    order = np.argsort(-ratings.rating[places]).tolist()
    apart = [
        (present[a], present[b])
        for a, b in pairwise(order)
        if (ratings.rating[places[a]] - ratings.rating[places[b]]) ** 2
        > Z_95**2 * ratings.difference_variance(a, b)
    ]
    with store.transaction():
        figures = zip(ratings.rating.tolist(), ratings.information.tolist(), ids.tolist())
        store.players.set_ratings(figures, zip(ratings.errors.tolist(), present))
        State(store).apart = apart
