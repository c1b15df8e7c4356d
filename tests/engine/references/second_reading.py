"""The five games once more, as plain scripts that share no code with the engine.

A script yields the legal moves by seat, is sent the moves made by seat, and returns the points.
"""

from collections import Counter
from itertools import count

from tests.engine.references import slow, slow_table
from tests.engine.references.slow import PACK, shuffled, value

HAND_SIZES = {
    "gin-rummy": {2: 10},
    "rummy": {2: 10, 3: 7, 4: 7, 5: 6, 6: 6},
    "rummy-500": {2: 13, 3: 7, 4: 7},
    "sipa": {2: 5},
    "syncd": {3: 13, 4: 10, 5: 8},
}


def whole_game(game, players, options, seed, after_round):
    """Returns the final scores and places. `after_round` is told the scores whenever play goes on."""
    scores, winners, dealer = [0] * players, [], players - 1
    pack = PACK * options.get("packs", 1) + ["XX"] * options.get("jokers", 0)
    size = options.get("hand_size") or (
        7 if options.get("packs") == 2 and players > 2 else HAND_SIZES[game][players]
    )
    hold = Counter if game in ("rummy", "rummy-500") else set
    if game == "sipa":
        pack = [card for card in PACK if card[0] in "789TJQK" + "A" * options["aces"]]
    for number in range(1, options["max_rounds"] + 1):
        after_round(scores)

        def shuffle(cards, purpose, number=number):
            return shuffled(cards, seed, number, purpose)

        rest = shuffle(pack, "deal")
        hands = [hold(rest.pop(0) for _ in range(size)) for _ in scores]
        points, winner = yield from ROUNDS[game](hands, rest, (dealer + 1) % players, options, shuffle)
        scores = [score + more for score, more in zip(scores, points)]
        winners.append(winner)
        dealer = winner if game == "sipa" else (dealer + 1) % players
        top = max(scores)
        if top >= options["target"] and scores.count(top) == 1:
            if game != "gin-rummy":
                break
            if options["shutout"] and set(winners) == {winner}:
                scores[winner] *= 2
            scores[winner] += options["game_bonus"]
            scores = [scores[seat] + winners.count(seat) * options["line_bonus"] for seat in (0, 1)]
            return scores, [1, 2] if winner == 0 else [2, 1]
    return scores, [1 + sum(other > score for other in scores) for score in scores]


def ask(seat, legal):
    moves = yield {seat: set(legal)}
    return [*moves[seat].split(), ""]


def only(seat, points, players=2):
    return [points if other == seat else 0 for other in range(players)], seat


def gin_rummy(hands, stock, seat, options, shuffle):
    pile = [stock.pop(0)]
    limit = options["knock_limit"]
    if options["oklahoma"]:
        limit = 0 if pile[0][0] == "A" else value(pile)
    verb, times = None, 2 if options.get("spades_double") and pile[0][1] == "S" else 1
    if options["upcard_offer"]:
        for _ in range(2):
            verb, _ = yield from ask(seat, ["take", "pass"])
            if verb == "take":
                break
            seat = 1 - seat
        else:
            verb, _ = yield from ask(seat, ["draw"])
    for turn in count(1):
        if verb is None:
            verb, _ = yield from ask(seat, ["draw", "take"])
        card = pile.pop() if verb == "take" else stock.pop(0)
        hand, other = frozenset(hands[seat] | {card}), frozenset(hands[1 - seat])
        free = hands[seat] if verb == "take" else hand
        legal = [f"discard {card}" for card in free]
        legal += [f"knock {card}" for card in free if slow.deadwood(hand - {card}) <= limit]
        legal += ["big-gin"] * (options["big_gin"] and slow.deadwood(hand) == 0)
        verb, card, *_ = yield from ask(seat, legal)
        hands[seat] = hand - {card}
        if verb != "discard":
            own, theirs = slow.knock(hands[seat], other)
            if own == 0:
                bonus = options["big_gin_bonus" if verb == "big-gin" else "gin_bonus"]
                return only(seat, times * (theirs + bonus))
            if own < theirs:
                return only(seat, times * (theirs - own))
            return only(1 - seat, times * (own - theirs + options["undercut_bonus"]))
        if len(stock) == 2 or turn == options["max_turns"]:
            return [0, 0], None
        pile.append(card)
        seat, verb = 1 - seat, None


def rules_for(options, ace_high, has_melded):
    least = 0 if has_melded else options.get("first_meld", 0)
    return slow_table.Rules(ace_high, least, options.get("must_discard", False))


def finish_turn(seat, hand, pile, table, rules, taken=None, dug=None):
    """Melds, lay-offs and the discard. Returns what the cards played are worth."""
    worth = 0
    while hand:
        plays = slow_table.plays(hand, table, rules, dug)
        discards = [] if dug else [f"discard {card}" for card in hand if card != taken or len(hand) == 1]
        words = yield from ask(seat, [*plays, *discards])
        if words[0] == "discard":
            hand -= Counter([words[1]])
            pile.append(words[1])
            break
        cards = plays[" ".join(words[:-1])]
        if words[0] == "meld":
            table.append(())
        number = -1 if words[0] == "meld" else int(words[2])
        table[number] = slow_table.lying([*table[number], *cards], rules.ace_high)
        worth += slow_table.on_table(cards, table[number], rules.ace_high)
        hand -= slow_table.used(cards)
        taken = None if taken in slow_table.used(cards) else taken
        dug, rules = None, rules._replace(least=0)
    return worth


def rummy(hands, stock, seat, options, shuffle):
    pile, table, opened, reshuffles, ace_high = [stock.pop(0)], [], set(), 0, options.get("ace_high", False)
    for turn in count(1):
        verb, _ = yield from ask(seat, ["draw", "take"])
        taken = pile.pop() if verb == "take" else None
        hands[seat][taken or stock.pop(0)] += 1
        rules = rules_for(options, ace_high, seat in opened)
        played = yield from finish_turn(seat, hands[seat], pile, table, rules, taken)
        if not hands[seat]:
            doubled = options["going_rummy"] and seat not in opened
            left = sum(slow_table.in_hand(hand.elements(), ace_high) for hand in hands)
            return only(seat, left * (2 if doubled else 1), len(hands))
        if played:
            opened.add(seat)
        if turn == options["max_turns"] or (not stock and reshuffles == options["reshuffles"]):
            return only(None, 0, len(hands))
        if not stock:
            reshuffles += 1
            stock, pile = shuffle(pile[:-1], f"reshuffle-{reshuffles}"), pile[-1:]
        seat = (seat + 1) % len(hands)


def rummy_500(hands, stock, seat, options, shuffle):
    pile, table, melded = [stock.pop(0)], [], [0] * len(hands)
    for _ in range(options["max_turns"]):
        hand, rules = hands[seat], rules_for(options, True, melded[seat])
        digs = slow_table.digs(hand, pile, table, rules)
        words = yield from ask(seat, ["draw" if stock else "pass", "take", *digs])
        verb, dug = words[:2]
        if verb == "pass":
            break
        taken = pile[-1] if verb == "take" else None
        if verb == "draw":
            hand[stock.pop(0)] += 1
        else:
            at = -1 if taken else digs[" ".join(words[:-1])]
            hand.update(pile[at:])
            del pile[at:]
        melded[seat] += yield from finish_turn(seat, hand, pile, table, rules, taken, dug or None)
        if not hand:
            break
        seat = (seat + 1) % len(hands)
    return [worth - slow_table.in_hand(hand.elements(), True) for worth, hand in zip(melded, hands)], None


def plays(hand, lead):
    return {f"play {card}" for card in [card for card in hand if card[1] == lead[1:]] or hand}


def power(card, lead, trumps=None):
    return card[1] == trumps, card[1] == lead[1], "23456789TJQKA".index(card[0])


def sipa(hands, rest, leader, options, shuffle):
    bars, won, sevens = [0, 0], [0, 0], 0
    for _ in range(5):
        _, lead, _ = yield from ask(leader, plays(hands[leader], ""))
        _, reply, _ = yield from ask(1 - leader, plays(hands[1 - leader], lead))
        hands = [hand - {lead, reply} for hand in hands]
        kept = power(lead, lead) > power(reply, lead)
        sevens = sevens + 1 if kept and lead[0] == "7" else 0
        leader = leader if kept else 1 - leader
        won[leader] += 1
        bars[leader] += 1
        bars[1 - leader] = 0 if options["gauge_resets"] else max(bars[1 - leader] - 1, 0)
    points = 2 * sevens if sevens else 1
    if options["combos"]:
        points += {5: points, 4: 2, 3: 1}.get(bars[leader], 0) + (won[leader] == 1)
    return only(leader, points)


def syncd(hands, rest, first, options, shuffle):
    seats, size = range(len(hands)), len(hands[0])
    center, trumps = rest[:size], rest[0 if len(hands) == 3 else size][1]
    if len(hands) == 3:
        center = shuffle(center, "center")
    bids = yield {seat: {f"bid {bid}" for bid in range(size + 1)} for seat in seats}
    tricks = [0] * len(hands)
    for lead in center:
        moves = yield {seat: plays(hands[seat], lead) for seat in seats}
        cards = [moves[seat][-2:] for seat in seats]
        hands = [hand - set(cards) for hand in hands]
        best = max([lead, *cards], key=lambda card, lead=lead: power(card, lead, trumps))
        if best != lead:
            tricks[cards.index(best)] += 1
    misses = [abs(tricks[seat] - int(bids[seat][4:])) for seat in seats]
    return [len(hands) - 1 - sum(other < miss for other in misses) for miss in misses], None


ROUNDS = {"gin-rummy": gin_rummy, "rummy": rummy, "rummy-500": rummy_500, "sipa": sipa, "syncd": syncd}
