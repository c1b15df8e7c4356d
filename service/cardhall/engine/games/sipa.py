"""SIPA. The rules and rulings are in docs/games/sipa.md."""

from random import Random

from cardhall.engine.cards import PACK, Card, CardSet, card_set, lister, put, require_whole_pack
from cardhall.engine.errors import require
from cardhall.engine.events import Log
from cardhall.engine.game import Game
from cardhall.engine.games import workings
from cardhall.engine.games.tricks import beats, check_play, deal_unseen, playable, suits_lacked
from cardhall.engine.moves import Move, Takes, reader
from cardhall.engine.options import Option, Options, usual_options
from cardhall.engine.state import CommonView, RoundResult, State, Value, seat_result

_WITH_ACES = tuple(card for card in PACK if card[0] in "A789TJQK")
_WITHOUT_ACES = tuple(card for card in _WITH_ACES if card[0] != "A")
_play_moves = lister("play ")
_read = reader({"play": Takes.CARD})


class SipaTrick(Value, frozen=True):
    leader: int
    lead: Card
    reply: Card
    winner: int


class Round(Value, frozen=True):
    turn: int
    hands: tuple[CardSet, ...]
    rest: tuple[Card, ...]
    tricks: tuple[SipaTrick, ...]
    lead: Card | None = None  # The card on the table, waiting for its reply.


class SipaView(Value, frozen=True):
    tricks: tuple[SipaTrick, ...]
    bars: tuple[int, ...]
    lacks: tuple[str, ...]
    lead: Card | None = None


def pack(options: Options) -> tuple[Card, ...]:
    return _WITH_ACES if options["aces"] else _WITHOUT_ACES


def begin(hands: tuple[CardSet, ...], rest: tuple[Card, ...], state: State) -> Round:
    return Round(1 - state.dealer, hands, rest, ())


def acting(round: Round) -> tuple[int, ...]:
    return (round.turn,) if len(round.tricks) < 5 else ()


def legal(round: Round, seat: int, options: Options) -> tuple[str, ...]:
    return _play_moves(playable(round.hands[seat], round.lead))


def check(round: Round, seat: int, move: Move, options: Options) -> None:
    check_play(round.hands[seat], round.lead, move)


def apply(round: Round, seat: int, move: Move, state: State) -> tuple[Round, RoundResult | None]:
    hands = put(round.hands, seat, round.hands[seat] ^ move.bit)
    if round.lead is None:
        return Round(1 - seat, hands, round.rest, round.tricks, move.card), None
    winner = seat if beats(move.card, round.lead) else 1 - seat
    tricks = (*round.tricks, SipaTrick(1 - seat, round.lead, move.card, winner))
    return Round(winner, hands, round.rest, tricks), _score(tricks, state) if len(tricks) == 5 else None


def _bars(tricks: tuple[SipaTrick, ...], options: Options) -> tuple[int, ...]:
    bars = [0, 0]
    for trick in tricks:
        loser = 1 - trick.winner
        bars[trick.winner] += 1
        bars[loser] = 0 if options["gauge_resets"] or not bars[loser] else bars[loser] - 1
    return tuple(bars)


def _score(tricks: tuple[SipaTrick, ...], state: State) -> RoundResult:
    winner = tricks[-1].winner
    sevens = 0
    for trick in reversed(tricks):
        if not (trick.leader == trick.winner == winner and trick.lead[0] == "7"):
            break
        sevens += 1
    points, reason = 2 * sevens or 1, "last-trick"
    bars, winners = _bars(tricks, state.options), [trick.winner for trick in tricks]
    if state.options["combos"]:
        if bars[winner] == 5:
            points, reason = points * 2, "sublime"
        elif bars[winner] == 4:
            points, reason = points + 2, "nice"
        elif bars[winner] == 3:
            points, reason = points + 1, "good"
        elif winners.count(winner) == 1:
            points, reason = points + 1, "combo-breaker"
    won = seat_result(points, tricks=winners.count(winner), bars=bars[winner], sevens=sevens)
    lost = seat_result(0, tricks=winners.count(1 - winner), bars=bars[1 - winner], sevens=0)
    return RoundResult(state.round, reason, (lost, won) if winner else (won, lost), winner)


def next_dealer(state: State, result: RoundResult) -> int:
    return int(result.winner == 1)


def tell_move(log: Log, before: Round, seat: int, move: Move, after: Round) -> None:
    log.tell_all("play", seat, move.card)
    if before.lead:
        log.tell_trick(after, after.tricks[-1].winner, None, (before.lead, move.card))


def show(round: Round, options: Options) -> SipaView:
    lacks = suits_lacked(2, [(1 - trick.leader, trick.reply, trick.lead) for trick in round.tricks])
    return SipaView(round.tricks, _bars(round.tricks, options), lacks, round.lead)


def _plays(tricks: tuple[SipaTrick, ...], lead: Card | None, turn: int) -> list[tuple[int, Card]]:
    plays = [
        play for trick in tricks for play in ((trick.leader, trick.lead), (1 - trick.leader, trick.reply))
    ]
    return plays if lead is None else [*plays, (1 - turn, lead)]


def sample(view: CommonView, shown: SipaView, rng: Random) -> Round:
    turn = view.acting_seats[0] if view.acting_seats else shown.tricks[-1].winner
    seen = [card for _, card in _plays(shown.tricks, shown.lead, turn)] + list(view.hand)
    sizes = [0 if seat == view.seat else size for seat, size in enumerate(view.hand_sizes)]
    hands, rest = deal_unseen(card_set(pack(view.options)) & ~card_set(seen), sizes, shown.lacks, rng)
    if view.seat is not None:
        hands[view.seat] = card_set(view.hand)
    return Round(turn, tuple(hands), tuple(rest), shown.tricks, shown.lead)


def validate(round: Round, state: State) -> None:
    """Deals the hands as they were, and plays the round again."""
    plays = _plays(round.tricks, round.lead, round.turn)
    played = [card_set([card for player, card in plays if player == seat]) for seat in (0, 1)]
    require_whole_pack(card_set(pack(state.options)), card_set(round.rest), *round.hands, *played)
    hands = tuple(hand | cards for hand, cards in zip(round.hands, played))
    require(all(hand.bit_count() == 5 for hand in hands), "a hand has the wrong size")
    again = begin(hands, round.rest, state)
    for seat, card in plays:
        require(seat in acting(again), "a card was played out of turn")
        move = _read(f"play {card}")
        check(again, seat, move, state.options)
        again, _ = apply(again, seat, move, state)
    require(again == round, "the tricks do not fit the cards played")


GAME = Game(
    id="sipa",
    name="SIPA",
    hand_sizes={2: 5},
    options=(
        *usual_options(target=10),
        Option("combos", True, "the gauge earns extra points"),
        Option("gauge_resets", False, "a lost trick empties the gauge"),
        Option("aces", False, "four aces join the pack, above the kings"),
    ),
    round_type=Round,
    face_up=("tricks", "lead"),
    face_down=("rest",),
    read=_read,
    begin=begin,
    acting=acting,
    legal=legal,
    check=check,
    apply=apply,
    tell_move=tell_move,
    show=show,
    sample=sample,
    validate=validate,
    pack=pack,
    next_dealer=next_dealer,
    working=workings.sipa,
    ending=workings.sipa_ending,
)
