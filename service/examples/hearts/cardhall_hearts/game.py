"""Hearts for four, as pure functions of one round. The rules are in rules.md."""

from importlib.resources import files
from random import Random

from cardhall import IllegalMove, Log, RoundResult, State, View, plugin
from cardhall.plugin import Card, CardSet, Move, Options, Pile, Value, card_set, names, put, require

from .bot import penalty, rank, simple

SEATS = (0, 1, 2, 3)
TWO_OF_CLUBS = card_set(["2C"])
WHY_NOT = {
    "must-follow-suit": "you must follow suit",
    "no-points-on-first-trick": "the first trick takes no points",
    "hearts-not-broken": "nobody has played a heart yet",
}


class Play(Value, frozen=True):
    seat: int
    card: Card


class Round(Value, frozen=True):
    hands: tuple[CardSet, ...]
    pass_to: int  # How many seats to the left. It is 0 once the cards have been passed.
    passing: tuple[CardSet, ...]  # What each seat has put aside so far.
    plays: tuple[Play, ...]  # Every four make a trick.


class Shown(Value, frozen=True):
    pass_to: int
    plays: tuple[Play, ...]
    trick: tuple[Play, ...]
    taken: tuple[int, ...]


def open_trick(plays: tuple[Play, ...]) -> tuple[Play, ...]:
    return plays[len(plays) // 4 * 4 :]


def winner(trick: tuple[Play, ...]) -> int:
    return max(trick, key=lambda play: (play.card[1] == trick[0].card[1], rank(play.card))).seat


def turn(plays: tuple[Play, ...]) -> int:
    return (plays[-1].seat + 1) % 4 if len(plays) % 4 else winner(plays[-4:])


def taken(plays: tuple[Play, ...]) -> tuple[int, ...]:
    points = [0, 0, 0, 0]
    for trick in (plays[at : at + 4] for at in range(0, len(plays) - 3, 4)):
        points[winner(trick)] += sum(penalty(play.card) for play in trick)
    return tuple(points)


def begin(hands: tuple[CardSet, ...], rest: tuple[Card, ...], state: State) -> Round:
    pass_to = (1, 3, 2, 0)[(state.round - 1) % 4] if state.options["passing"] else 0
    return Round(hands, pass_to, (0, 0, 0, 0), ()) if pass_to else first_lead(hands)


def first_lead(hands: tuple[CardSet, ...]) -> Round:
    seat = next(seat for seat in SEATS if hands[seat] & TWO_OF_CLUBS)
    return Round(put(hands, seat, hands[seat] ^ TWO_OF_CLUBS), 0, (0, 0, 0, 0), (Play(seat, "2C"),))


def acting(round: Round) -> tuple[int, ...]:
    if round.pass_to:
        return SEATS
    return (turn(round.plays),) if len(round.plays) < 52 else ()


def allowed(round: Round, seat: int) -> tuple[tuple[Card, ...], str]:
    """The cards that the seat may use, and the rule that bars the others."""
    hand, trick = names(round.hands[seat]), open_trick(round.plays)
    if trick and (following := tuple(card for card in hand if card[1] == trick[0].card[1])):
        return following, "must-follow-suit"
    if trick and len(round.plays) < 4:
        return tuple(card for card in hand if not penalty(card)) or hand, "no-points-on-first-trick"
    if round.plays and not trick and all(play.card[1] != "H" for play in round.plays):
        return tuple(card for card in hand if card[1] != "H") or hand, "hearts-not-broken"
    return hand, ""


def legal(round: Round, seat: int, options: Options) -> tuple[str, ...]:
    return tuple(f"{'pass' if round.pass_to else 'play'} {card}" for card in allowed(round, seat)[0])


def check(round: Round, seat: int, move: Move, options: Options) -> None:
    if (move.verb == "pass") != bool(round.pass_to):
        raise IllegalMove(f"this is not the time to {move.verb}", rule="wrong-phase")
    if not round.hands[seat] & move.bit:
        raise IllegalMove(f"you do not hold {move.card}", rule="card-not-held")
    cards, rule = allowed(round, seat)
    if move.card not in cards:
        raise IllegalMove(f"you may not play {move.card}, since {WHY_NOT[rule]}", rule=rule)


def apply(round: Round, seat: int, move: Move, state: State) -> tuple[Round, RoundResult | None]:
    hands = put(round.hands, seat, round.hands[seat] ^ move.bit)
    if round.pass_to:
        passing = put(round.passing, seat, round.passing[seat] | move.bit)
        if sum(passing).bit_count() < 12:
            return Round(hands, round.pass_to, passing, ()), None
        return first_lead(tuple(hands[each] | passing[each - round.pass_to] for each in SEATS)), None
    plays = (*round.plays, Play(seat, move.card))
    return Round(hands, 0, round.passing, plays), score(taken(plays), state) if len(plays) == 52 else None


def score(points: tuple[int, ...], state: State) -> RoundResult:
    moon = 26 in points
    lost = [26 - each if moon else each for each in points]
    seats = tuple(plugin.seat_result(-lost[seat], taken=points[seat]) for seat in SEATS)
    best = lost.index(min(lost)) if lost.count(min(lost)) == 1 else None
    return RoundResult(state.round, "moon" if moon else "played-out", seats, best)


def tell_deal(log: Log, round: Round) -> None:
    for play in round.plays:
        log.tell_all("play", play.seat, play.card)


def tell_move(log: Log, before: Round, seat: int, move: Move, after: Round) -> None:
    if move.verb == "play":
        log.tell_all("play", seat, move.card)
        if not open_trick(after.plays):
            log.tell_all("trick", turn(after.plays), cards=tuple(play.card for play in after.plays[-4:]))
        return
    log.tell_secret("pass", seat, move.card)
    if not after.pass_to:
        for giver, cards in enumerate(put(before.passing, seat, before.passing[seat] | move.bit)):
            for card in names(cards):
                log.tell_secret("receive", (giver + before.pass_to) % 4, card)
        tell_deal(log, after)


def show(round: Round, options: Options) -> Shown:
    return Shown(round.pass_to, round.plays, open_trick(round.plays), taken(round.plays))


def piles(shown: Shown) -> tuple[Pile, ...]:
    if shown.pass_to:
        return (Pile(f"Pass three cards {('left', 'across', 'right')[shown.pass_to - 1]}", (), 0),)
    latest = shown.trick or shown.plays[-4:]
    return tuple(Pile(f"took {shown.taken[play.seat]}", (play.card,), 0, play.seat) for play in latest)


def sample(view: View, shown: Shown, rng: Random) -> Round:
    lacks = ["", "", "", ""]
    for at, play in enumerate(shown.plays):
        if play.card[1] != (led := shown.plays[at // 4 * 4].card[1]):
            lacks[play.seat] += led
    unseen = card_set(plugin.PACK) & ~card_set([*view.hand, *(play.card for play in shown.plays)])
    sizes = [0 if seat == view.seat else view.hand_sizes[seat] for seat in SEATS]
    hands, aside = plugin.deal_unseen(unseen, sizes, lacks, rng)
    if view.seat is not None:
        hands[view.seat] = card_set(view.hand)
    return Round(tuple(hands), shown.pass_to, tuple(card_set(aside[seat::4]) for seat in SEATS), shown.plays)


def validate(round: Round, state: State) -> None:
    aside, players = [cards.bit_count() for cards in round.passing], [play.seat for play in round.plays]
    require(round.pass_to in SEATS and bool(round.pass_to) != bool(players), "the round is in no phase")
    require(aside == aside[:1] * 4 and aside[0] < (3 if round.pass_to else 1), "the passing is uneven")
    for seat in SEATS:
        require(round.hands[seat].bit_count() + aside[seat] + players.count(seat) == 13, "a hand is wrong")
    require(all(players[at] == turn(round.plays[:at]) for at in range(1, len(players))), "a turn is wrong")


GAME = plugin.Game(
    id="hearts",
    name="Hearts",
    version=1,
    rules=files("cardhall_hearts").joinpath("rules.md").read_text(encoding="utf-8"),
    hand_sizes={4: 13},
    options=(*plugin.usual_options(target=100), plugin.Option("passing", True, "three cards are passed")),
    penalties=True,
    round_type=Round,
    face_up=("plays",),
    face_down=("passing",),
    view_type=Shown,
    read=plugin.reader({"pass": plugin.Takes.CARD, "play": plugin.Takes.CARD}),
    begin=begin,
    acting=acting,
    legal=legal,
    check=check,
    apply=apply,
    tell_deal=tell_deal,
    tell_move=tell_move,
    show=show,
    piles=piles,
    sentences={"pass": "{seat} passed {cards}", "receive": "{seat} received {cards}"},
    sample=sample,
    validate=validate,
    simple=simple,
)
