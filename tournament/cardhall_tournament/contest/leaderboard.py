"""The ladder's standings, in the form of a league's."""

from itertools import pairwise

from msgspec.structs import replace

from cardhall_tournament.config.league import League
from cardhall_tournament.contest.state import State
from cardhall_tournament.ratings.bradley_terry import ELO, PRIOR_SPREAD
from cardhall_tournament.ratings.gain import Z_95, rounded
from cardhall_tournament.report.files import FORMAT_VERSION
from cardhall_tournament.report.standings import Standing, open_end, with_teams
from cardhall_tournament.store.contest.players import LadderPlayer
from cardhall_tournament.store.contest.store import ContestStore

_UNRATED_ERROR = PRIOR_SPREAD * ELO


class Leaderboard:
    """It has what the report's table of standings needs."""

    left_out = copies = ()

    def __init__(self, store: ContestStore, league: League) -> None:
        self._league, self.games = league, store.ladder.count()
        entrants = {entrant.id: entrant for entrant in store.entrants.all()}
        players = [
            player
            for player in store.players.present()
            if player.entrant_id is None or entrants[player.entrant_id].is_active
        ]
        players.sort(key=lambda player: (player.error is None, -player.rating, player.name))
        teams = {bot.name: bot.team for bot in league.bots}
        teams |= {entrant.name: entrant.team for entrant in entrants.values()}
        remote = {upload.version for upload in store.uploads.counting().values() if upload.is_remote}
        rows = [
            replace(standing_of(player, rank, league.players), remote=player.version in remote)
            for rank, player in enumerate(players, 1)
        ]
        self.standings = with_teams(rows, {row.name: teams.get(row.name, "") for row in rows})
        self.faults = {row.name: row.faults for row in rows if row.faults}
        apart = {*State(store).apart}
        self.too_close = [(a.name, b.name) for a, b in pairwise(players) if (a.id, b.id) not in apart]

    def as_json(self) -> dict[str, object]:
        return {
            "format_version": FORMAT_VERSION,
            "game": self._league.game,
            "duplicate": False,
            "same_deals": False,
            "games": self.games,
            "finished": False,
            "standings": self.standings,
            "too_close": self.too_close,
            **{key: [] for key in ("left_out", "copies", "seeds", "move_times")},
        }


def standing_of(player: LadderPlayer, rank: int, seats: int) -> Standing:
    if player.error is None:  # Its games count once they have been rated.
        player = player._replace(games=0, wins=0, points=0, rating=0.0)
    rating, error = player.rating, _UNRATED_ERROR if player.error is None else player.error
    score = player.points / max(player.games * (seats - 1), 1)
    rating, low, high = (rounded(rating + side * Z_95 * error) for side in (0, -1, 1))
    return Standing(
        name=player.name,
        rank=rank,
        games=player.games,
        wins=player.wins,
        score=score,
        rating=rating,
        rating_low=low,
        rating_high=high,
        faults=player.faults,
        ranked_by={},
        version=player.version,
        open_end=open_end(score, player.games) if error else None,  # The anchor's rating is exact.
    )
