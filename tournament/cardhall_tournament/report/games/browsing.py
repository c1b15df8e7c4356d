"""What a served page asks for as its reader goes on: any list of a bot's games, and any game."""

from collections.abc import Mapping

from cardhall.engine.errors import quote
from cardhall_tournament.errors import Refusal
from cardhall_tournament.report.facts import Facts
from cardhall_tournament.report.games.choice import counted_games
from cardhall_tournament.report.games.listing import Listing, listing
from cardhall_tournament.report.replay.viewer import with_frames
from cardhall_tournament.report.text import bot_key
from cardhall_tournament.store.lists import GAME_FILTERS

GAMES_A_PAGE = 50
Query = Mapping[str, str]


def answer(facts: Facts, question: str, query: Query) -> list[Listing]:
    """Raises a Refusal for what the run does not have, or may not show."""
    if not facts.shows_cards:
        raise Refusal("the cards stay secret until the league is finished")
    if question == "points":
        return [listed for _, listed in counted_games(facts, _bot(facts, query.get("bot", "")))]
    if question not in ("game", "games"):
        raise Refusal("there is nothing at this address")
    return _game(facts, query) if question == "game" else _games(facts, query)


def _bot(facts: Facts, key: str) -> str:
    for name in facts.league.names:
        if bot_key(facts.names[name]) == key:
            return name
    raise Refusal(f"this run has no bot {quote(key)}")


def _games(facts: Facts, query: Query) -> list[Listing]:
    bot, which, skip = _bot(facts, query.get("bot", "")), query.get("show", "all"), query.get("skip", "0")
    against = _bot(facts, query["against"]) if "against" in query else None
    if which not in GAME_FILTERS or not (skip.isascii() and skip.isdigit() and len(skip) < 10):
        raise Refusal("there is no such list of games")
    rows = facts.results.rows_of(bot, against, which, skip=int(skip), most=GAMES_A_PAGE)
    return [listing(facts.shown(record)) for record in facts.results.load(rows)]


def _game(facts: Facts, query: Query) -> list[Listing]:
    """With its frames, and then its deal's other seatings without theirs."""
    record = facts.results.records.find(query.get("id", "")).with_notes()
    if record.superseded and facts.public:
        raise Refusal("this game no longer counts, and is not public")
    others = [listing(facts.shown(each)) for each in facts.results.other_seatings(record)]
    shown = facts.shown(record)
    return [with_frames(listing(shown), shown, marks=facts.marks(record)), *others]
