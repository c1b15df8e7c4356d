"""A review as the command prints it. `page` is the address of the run's report."""

import msgspec

from cardhall_tournament.review.findings import OPINION, Mark, Review
from cardhall_tournament.text import printable


def review_json(review: Review, page: str) -> str:
    fields = msgspec.structs.asdict(review)
    del fields["marks"]
    fields["costliest"] = [
        msgspec.structs.asdict(mark) | {"number": mark.move_index + 1, "link": _link(mark, page)}
        for mark in review.costliest
    ]
    return msgspec.json.format(msgspec.json.encode(fields | {"opinion": OPINION})).decode()


def review_text(review: Review, page: str) -> str:
    more = "; --games reviews more" if review.games < review.games_played else ""
    bot = f"{review.bot} (version {review.version[:8]})" if review.version else review.bot
    lines = [f"{bot} at {review.game}, in {review.games:,} of its {review.games_played:,} games{more}"]
    if review.forfeits:
        lines.append(f"It forfeited {review.forfeits:,} of them. The house's moves after that are left out.")
    if not review.decisions:
        lines.append("It made no decisions to review.")
    else:
        lines += [OPINION, "", *_kinds(review), "", *_costliest(review, page)]
    return printable("\n".join(lines))


def _kinds(review: Review) -> list[str]:
    rows = [(kind.kind, kind.decisions, kind.differed, kind.cost_per_round) for kind in review.kinds]
    rows.append(("all", review.decisions, sum(kind.differed for kind in review.kinds), review.cost_per_round))
    heading = f"{'decision':<8} {'made':>9} {'differed':>9} {'points lost a round':>20}"
    return [heading, *("{:<8} {:>9,} {:>9,} {:>20.2f}".format(*row) for row in rows)]


def _costliest(review: Review, page: str) -> list[str]:
    if not review.costliest:
        return ["The expert has no move to improve."]
    lines = ["The costliest decisions:"]
    for mark in review.costliest:
        what = f"({mark.kind}) at move {mark.move_index + 1}: {mark.move}; better: {advice(mark)}"
        lines.append(f"{mark.cost:>7.2f} points {what}")
        lines.append(f"{'':>7} {_link(mark, page)}")
    return lines


def advice(mark: Mark) -> str:
    """The viewer's story.mjs says the same."""
    moves = ", then ".join((f"{mark.better} {mark.taken}".strip(), *mark.then))
    is_knock_too_soon = mark.move.startswith("knock") and mark.better.startswith("discard")
    return moves + " and do not knock" * is_knock_too_soon


def _link(mark: Mark, page: str) -> str:
    """The viewer counts the moves made so far."""
    return f"{page}#game={mark.game_id}&seat={mark.seat}&move={mark.move_index + 1}"
