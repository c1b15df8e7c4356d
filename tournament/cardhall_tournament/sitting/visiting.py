"""`cardhall sit`: one bot at somebody else's table."""

from contextlib import closing

from cardhall.v1 import tables_pb2 as pb
from cardhall_tournament.check_bot.checks import starts, starts_if_in_doubt
from cardhall_tournament.config.league import League
from cardhall_tournament.errors import Failure
from cardhall_tournament.sitting.bots import prepared, seat_name
from cardhall_tournament.sitting.client import TableClient
from cardhall_tournament.sitting.invitations import Invitation, join
from cardhall_tournament.sitting.seat import Seat
from cardhall_tournament.text import say


def sit(league: League, invitation: Invitation, name: str | None) -> str:
    """Plays the league's one bot to the game's end, and gives the result in words."""
    # A bot may know only one game, so it is greeted beforehand only if the link says which that is.
    checks = [starts if invitation.game else starts_if_in_doubt]
    with prepared(league, checks) as ([bot], conditions), closing(TableClient(invitation.url)) as client:
        key = join(client, invitation.secret, name or seat_name(league.bots[0]))
        say(f"{bot.name} has its seat; if you stop this command, the same one carries on")
        try:
            return _result(Seat(client, key, bot, conditions).play())
        except Failure as failure:
            raise Failure(f"{failure}\nThe seat is kept, and the same command carries on.") from None


def _result(table: pb.WatchResponse) -> str:
    view = table.observation.view
    lines = [
        f"{place}. {seat.name or f'Seat {number}'}{' (your bot)' * (number == view.seat)}: {score}"
        + (", forfeited" if seat.forfeited else ", resigned" * seat.resigned)
        for place, number, seat, score in sorted(
            zip(view.outcome.places, range(len(table.seats)), table.seats, view.outcome.scores)
        )
    ]
    return "\n".join(["The game is over.", *lines])
