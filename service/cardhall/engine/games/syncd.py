"""Sync'd. The rules and rulings are in docs/games/syncd.md."""

from functools import lru_cache
from random import Random

from msgspec.structs import replace

from cardhall.engine.cards import (
    ALL_CARDS,
    BIT,
    Card,
    CardSet,
    card_set,
    lister,
    names,
    put,
    require_whole_pack,
)
from cardhall.engine.dealing import shuffle
from cardhall.engine.errors import IllegalMove, require
from cardhall.engine.events import Log
from cardhall.engine.game import Game
from cardhall.engine.games import workings
from cardhall.engine.games.tricks import beats, check_play, deal_unseen, playable, suits_lacked
from cardhall.engine.moves import Move, Takes, reader
from cardhall.engine.options import Options, usual_options
from cardhall.engine.state import CommonView, RoundResult, State, Value, places, seat_result, sole_leader

_HAND_SIZES = {3: 13, 4: 10, 5: 8}
_EVERYONE = {players: tuple(range(players)) for players in _HAND_SIZES}
_BIDS = {players: tuple(f"bid {bid}" for bid in range(size + 1)) for players, size in _HAND_SIZES.items()}
_play_moves = lister("play ")


class SyncdTrick(Value, frozen=True):
    lead: Card
    cards: tuple[Card, ...]  # By seat.
    winner: int | None = None  # Nobody, if the Center's card won.


class Round(Value, frozen=True):
    hands: tuple[CardSet, ...]
    center: tuple[Card, ...]  # Face down, top card first.
    spare: tuple[Card, ...]  # With four or five players, the first is the trump card.
    trump_card: Card
    bids: tuple[int, ...]
    tricks: tuple[SyncdTrick, ...]
    # The trick in play. Its cards arrive together, so a state always has it empty.
    trick: SyncdTrick | None = None


class SyncdView(Value, frozen=True):
    phase: str
    trump_card: Card
    center_size: int
    bids: tuple[int, ...]
    tricks: tuple[SyncdTrick, ...]
    tricks_won: tuple[int, ...]
    lacks: tuple[str, ...]
    lead: Card | None = None


def begin(hands: tuple[CardSet, ...], rest: tuple[Card, ...], state: State) -> Round:
    size = _HAND_SIZES[len(hands)]
    center, spare = rest[:size], rest[size:]
    if spare:
        return Round(hands, center, spare, spare[0], (), ())
    shuffled = shuffle(names(card_set(center)), state.seed, state.round, "center")
    return Round(hands, tuple(shuffled), (), center[0], (), ())


def acting(round: Round) -> tuple[int, ...]:
    return _EVERYONE[len(round.hands)] if round.hands[-1] else ()


def legal(round: Round, seat: int, options: Options) -> tuple[str, ...]:
    if round.trick is None:
        return _BIDS[len(round.hands)]
    return _play_moves(playable(round.hands[seat], round.trick.lead))


def check(round: Round, seat: int, move: Move, options: Options) -> None:
    if round.trick:
        if move.verb != "play":
            raise IllegalMove("the bidding is over: play a card", rule="bidding-over")
        check_play(round.hands[seat], round.trick.lead, move)
    elif move.verb != "bid":
        raise IllegalMove("everyone bids before any card is played", rule="must-bid-first")
    elif not 0 <= move.number <= len(round.center):
        raise IllegalMove(f"a bid is from 0 to {len(round.center)}", rule="bid-out-of-range")


def apply(round: Round, seat: int, move: Move, state: State) -> tuple[Round, RoundResult | None]:
    last = seat == len(round.hands) - 1
    if round.trick is None:
        round = replace(round, bids=(*round.bids, move.number))
        return _turn_up(round) if last else round, None
    hands = put(round.hands, seat, round.hands[seat] ^ move.bit)
    lead, cards = round.trick.lead, (*round.trick.cards, move.card)
    if not last:
        return replace(round, hands=hands, trick=SyncdTrick(lead, cards)), None
    tricks = (*round.tricks, SyncdTrick(lead, cards, _winner(lead, cards, round.trump_card[1])))
    round = replace(round, hands=hands, tricks=tricks, trick=None)
    return (_turn_up(round), None) if round.center else (round, _score(round, state))


def _turn_up(round: Round) -> Round:
    return replace(round, center=round.center[1:], trick=SyncdTrick(round.center[0], ()))


def _winner(lead: Card, cards: tuple[Card, ...], trumps: str) -> int | None:
    best, winner = lead, None
    for seat, card in enumerate(cards):
        if beats(card, best, trumps):
            best, winner = card, seat
    return winner


def _tricks_won(round: Round) -> tuple[int, ...]:
    return tuple(map([trick.winner for trick in round.tricks].count, range(len(round.hands))))


def _score(round: Round, state: State) -> RoundResult:
    won = _tricks_won(round)
    closeness = tuple(-abs(tricks - bid) for tricks, bid in zip(won, round.bids))
    seats = tuple(
        seat_result(len(won) - place, bid=bid, tricks=tricks, miss=abs(tricks - bid), place=place)
        for bid, tricks, place in zip(round.bids, won, places(closeness))
    )
    return RoundResult(state.round, "last-trick", seats, sole_leader(closeness))


def tell_deal(log: Log, round: Round) -> None:
    log.tell_all("trumps", card=round.trump_card)


def tell_move(log: Log, before: Round, seat: int, move: Move, after: Round) -> None:
    if move.verb == "bid":
        log.tell_all("bid", seat, number=move.number)
    else:
        log.tell_all("play", seat, move.card)
    if len(after.tricks) > len(before.tricks):
        trick = after.tricks[-1]
        log.tell_trick(after, trick.winner, trick.lead, trick.cards)
    if after.trick and not after.trick.cards:
        log.tell_all("lead", card=after.trick.lead)


@lru_cache(maxsize=64)
def _lacks(tricks: tuple[SyncdTrick, ...], players: int) -> tuple[str, ...]:
    """Remembered, as every seat asks about the same tricks."""
    plays = [(seat, card, trick.lead) for trick in tricks for seat, card in enumerate(trick.cards)]
    return suits_lacked(players, plays)


def show(round: Round, options: Options) -> SyncdView:
    return SyncdView(
        "play" if round.trick else "over" if round.bids else "bid",
        round.trump_card,
        len(round.center),
        round.bids,
        round.tricks,
        _tricks_won(round),
        _lacks(round.tricks, len(round.hands)),
        round.trick.lead if round.trick else None,
    )


def _face_up(tricks: tuple[SyncdTrick, ...], trick: SyncdTrick | None) -> CardSet:
    return card_set([card for each in (*tricks, trick) if each for card in (each.lead, *each.cards)])


def sample(view: CommonView, shown: SyncdView, rng: Random) -> Round:
    trick = None if shown.lead is None else SyncdTrick(shown.lead, ())
    unseen = ALL_CARDS & ~_face_up(shown.tricks, trick) & ~card_set(view.hand)
    trump_card = BIT[shown.trump_card]
    sizes = [0 if seat == view.seat else size for seat, size in enumerate(view.hand_sizes)]
    hands, rest = deal_unseen(unseen & ~trump_card, sizes, shown.lacks, rng)
    if view.seat is not None:
        hands[view.seat] = card_set(view.hand)
    if len(hands) > 3:
        center, spare = rest[: shown.center_size], [shown.trump_card, *rest[shown.center_size :]]
    else:
        center, spare = rest, []
        if unseen & trump_card:
            center.insert(rng.randrange(len(center) + 1), shown.trump_card)
    return Round(tuple(hands), tuple(center), tuple(spare), shown.trump_card, shown.bids, shown.tricks, trick)


def validate(round: Round, state: State) -> None:
    players = len(round.hands)
    size, left = _HAND_SIZES[players], _HAND_SIZES[players] - len(round.tricks)
    face_up = _face_up(round.tricks, round.trick)
    require_whole_pack(ALL_CARDS, card_set(round.center), card_set(round.spare), face_up, *round.hands)
    require(all(hand.bit_count() == left for hand in round.hands), "a hand has the wrong size")
    require(len(round.center) == left - bool(round.trick), "the Center has the wrong size")
    if round.bids:
        require(len(round.bids) == players and all(0 <= bid <= size for bid in round.bids), "a bid is wrong")
        require(bool(round.trick) == bool(left), "after the bids there is a lead until the last trick")
    else:
        require(not round.tricks and not round.trick, "cards were played before the bids")
    if round.trick:
        require(round.trick == SyncdTrick(round.trick.lead, ()), "the trick in play may hold only its lead")
    leads = [trick.lead for trick in (*round.tricks, round.trick) if trick]
    require(
        round.trump_card in (round.spare[:1] or (*round.center, *leads)), "the trump card is out of place"
    )
    hands = round.hands
    for trick in reversed(round.tricks):
        require(len(trick.cards) == players, "a trick needs a card from each seat")
        require(
            trick.winner == _winner(trick.lead, trick.cards, round.trump_card[1]), "a trick's winner is wrong"
        )
        hands = tuple(hand | BIT[card] for hand, card in zip(hands, trick.cards))
        for hand, card in zip(hands, trick.cards):
            require(playable(hand, trick.lead) & BIT[card], "a seat failed to follow a suit that it held")


GAME = Game(
    id="syncd",
    name="Sync'd",
    hand_sizes=_HAND_SIZES,
    options=usual_options(target=30),
    round_type=Round,
    face_up=("tricks", "trick"),
    face_down=("center", "spare"),
    turned_up=("trump_card",),
    read=reader({"bid": Takes.NUMBER, "play": Takes.CARD}),
    begin=begin,
    acting=acting,
    legal=legal,
    check=check,
    apply=apply,
    tell_deal=tell_deal,
    tell_move=tell_move,
    show=show,
    sample=sample,
    validate=validate,
    working=workings.syncd,
    ending=workings.syncd_ending,
)
