"""Rummy. The rules and rulings are in docs/games/rummy.md."""

from functools import partial
from random import Random

from msgspec.structs import replace

from cardhall.engine.cards import Card, CardSet, card_set, minus, names, put
from cardhall.engine.dealing import Cards, shuffle
from cardhall.engine.errors import require
from cardhall.engine.events import Log
from cardhall.engine.game import Game
from cardhall.engine.games import workings
from cardhall.engine.moves import Move, reader
from cardhall.engine.options import MAX_TURNS, Option, Options, usual_options
from cardhall.engine.rummy import house_rules, melding, piles
from cardhall.engine.rummy.melding import Meld, MeldingRound
from cardhall.engine.rummy.melds import points, points_ace_high
from cardhall.engine.state import CommonView, RoundResult, State, Value, seat_result

_HAND_SIZES = {2: 10, 3: 7, 4: 7, 5: 6, 6: 6}


class Round(MeldingRound, frozen=True, kw_only=True):
    opened: tuple[bool, ...]  # Whether each seat put a card on the table in an earlier turn.
    reshuffles_used: int
    reshuffled: CardSet  # The cards that the last reshuffle put into the stock.


class RummyView(Value, frozen=True):
    phase: str
    turns_played: int
    stock_size: int
    discards: tuple[Card, ...]
    melds: tuple[Meld, ...]
    known: tuple[Cards, ...]
    opened: tuple[bool, ...]
    reshuffles_used: int
    reshuffled: tuple[Card, ...]
    taken: Card | None = None


def begin(hands: tuple[CardSet, ...], rest: tuple[Card, ...], state: State) -> Round:
    first, opened = (state.dealer + 1) % len(hands), (False,) * len(hands)
    return Round(
        phase="draw",
        turn=first,
        turns_played=0,
        hands=hands,
        stock=rest[1:],
        discards=rest[:1],
        melds=(),
        opened=opened,
        reshuffles_used=0,
        reshuffled=0,
        **melding.known_fields([0] * len(hands), state.options),
    )


def legal(round: Round, seat: int, options: Options) -> tuple[str, ...]:
    if round.phase == "draw":
        return ("draw", "take")
    return melding.free_moves(round, seat, bool(options["ace_high"]), options)


def check(round: Round, seat: int, move: Move, options: Options) -> None:
    if round.phase != "draw":
        melding.check_free_move(round, seat, move, bool(options["ace_high"]), options)
    elif move.verb not in ("draw", "take"):
        raise piles.must_draw(move)


def apply(round: Round, seat: int, move: Move, state: State) -> tuple[Round, RoundResult | None]:
    round = melding.apply(round, seat, move, bool(state.options["ace_high"]))
    if not round.hands[seat]:
        return _go_out(round, seat, state)
    if move.verb != "discard":
        return round, None
    if not round.opened[seat]:
        for meld in round.melds:
            if seat in meld.owners:
                round = replace(round, opened=put(round.opened, seat, True))
                break
    spent = not round.stock and round.reshuffles_used == state.options["reshuffles"]
    if spent or round.turns_played == state.options["max_turns"]:
        nothing = (seat_result(0),) * len(round.hands)
        return replace(round, phase="over"), RoundResult(state.round, "stalemate", nothing)
    return round if round.stock else _reshuffle(round, state), None


def _reshuffle(round: Round, state: State) -> Round:
    used, cards = round.reshuffles_used + 1, card_set(round.discards[:-1])
    stock = tuple(shuffle(names(cards), state.seed, state.round, f"reshuffle-{used}"))
    return replace(round, stock=stock, discards=round.discards[-1:], reshuffles_used=used, reshuffled=cards)


def _go_out(round: Round, winner: int, state: State) -> tuple[Round, RoundResult]:
    value = points_ace_high if state.options["ace_high"] else points
    doubled = state.options["going_rummy"] and not round.opened[winner]
    won = sum(map(value, round.hands)) * (2 if doubled else 1)
    seats = tuple(
        seat_result(
            won if seat == winner else 0,
            cards=names(hand),
            melds=melding.played_by(round, seat),
            hand=value(hand),
        )
        for seat, hand in enumerate(round.hands)
    )
    result = RoundResult(state.round, "going-rummy" if doubled else "out", seats, winner, winner)
    return replace(round, phase="over", **melding.known_fields(round.hands, state.options)), result


def tell_move(log: Log, before: Round, seat: int, move: Move, after: Round) -> None:
    melding.tell_move(log, before, seat, move, after)
    if after.reshuffles_used > before.reshuffles_used:
        log.tell_all("reshuffle", cards=names(after.reshuffled))


def show(round: Round, options: Options) -> RummyView:
    return RummyView(
        round.phase,
        round.turns_played,
        len(round.stock),
        round.discards,
        round.melds,
        melding.known_cards(round),
        round.opened,
        round.reshuffles_used,
        piles.as_cards(round.reshuffled).cards,
        round.taken,
    )


def sample(view: CommonView, shown: RummyView, rng: Random) -> Round:
    sure = piles.sure_hands(view, shown.known)
    unseen = melding.unseen_cards(view.options, shown.discards, shown.melds, *sure)
    reshuffled = card_set(shown.reshuffled)
    # After a reshuffle the stock holds only cards that everybody saw go into it.
    stock = list(names(unseen & reshuffled if shown.reshuffles_used else unseen))
    rng.shuffle(stock)
    del stock[shown.stock_size :]
    hands, _ = piles.fill_hands(sure, view.hand_sizes, minus(unseen, card_set(stock)), rng)
    return Round(
        phase=shown.phase,
        turn=piles.seat_to_move(view),
        turns_played=shown.turns_played,
        hands=hands,
        stock=tuple(stock),
        discards=shown.discards,
        melds=shown.melds,
        taken=shown.taken,
        opened=shown.opened,
        reshuffles_used=shown.reshuffles_used,
        reshuffled=reshuffled,
        **melding.known_fields([card_set(known.cards) for known in shown.known], view.options),
    )


def validate(round: Round, state: State) -> None:
    melding.validate(round, state, bool(state.options["ace_high"]))
    require(len(round.opened) == len(round.hands), "opened needs a value for each seat")
    require(0 <= round.reshuffles_used <= state.options["reshuffles"], "reshuffles_used is out of range")
    require(
        not round.reshuffled & ~house_rules.whole_pack(state.options), "a reshuffled card is not in the pack"
    )
    if round.reshuffles_used:
        require(
            not card_set(round.stock) & ~round.reshuffled, "the stock holds a card that was not reshuffled"
        )
    else:
        require(not round.reshuffled, "cards are reshuffled, but no reshuffle is used")
    require(round.stock or round.phase != "draw", "the stock is empty at the start of a turn")
    if round.phase != "over":
        # Only melding shrinks a hand. Holding to that also leaves cards in the pile to reshuffle.
        dealt = house_rules.hand_sizes(_HAND_SIZES, state.options)[len(round.hands)]
        played = [owner for meld in round.melds for owner in meld.owners]
        for seat, hand in enumerate(round.hands):
            drawn = round.phase == "discard" and seat == round.turn
            size = dealt + drawn - played.count(seat)
            require(hand.bit_count() == size, "a hand has the wrong size")


GAME = Game(
    id="rummy",
    name="Rummy",
    hand_sizes=_HAND_SIZES,
    hand_sizes_by_options=partial(house_rules.hand_sizes, _HAND_SIZES),
    options=(
        *usual_options(target=200),
        MAX_TURNS,
        Option("reshuffles", 1, "times in a round that the pile becomes a new stock", 0, 10),
        Option("going_rummy", False, "going out in one turn doubles the points"),
        Option("ace_high", False, "a run may end Q K A, and an ace in the hand counts 15", house_rule=True),
        *house_rules.OPTIONS,
    ),
    round_type=Round,
    face_up=("discards", "melds"),
    face_down=("stock",),
    read=reader(melding.VERBS),
    begin=begin,
    acting=piles.acting,
    legal=legal,
    check=check,
    apply=apply,
    tell_deal=piles.tell_deal,
    tell_move=tell_move,
    show=show,
    sample=sample,
    validate=validate,
    pack=house_rules.pack,
    working=workings.rummy,
    is_ace_high=lambda options: bool(options["ace_high"]),
)
