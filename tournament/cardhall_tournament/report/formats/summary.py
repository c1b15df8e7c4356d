"""summary.md, for a job summary or a pull request. Its lists are cut to fit in one comment."""

import re
from collections.abc import Iterator

from cardhall_tournament.report.facts import Facts
from cardhall_tournament.report.games.stages import stage_sentences
from cardhall_tournament.report.text import clip, counted, gain_sentence, interval, rating, score, tally

MOST_BOTS = 50
MOST_LISTED = 10
MOST_LEFT_OUT = 100


def summary_markdown(facts: Facts) -> str:
    parts = [f"## {facts.title}", *_verdict(facts), facts.overview, _table(facts)]
    if facts.league.luck:
        parts.append("The luck of the cards is taken out of the scores and ratings.")
    if facts.league.has_stages:  # Its ranks come from matches, and not from ratings.
        parts += stage_sentences(facts, _code)
    elif not facts.verdict:
        parts += _too_close(facts)
    return "\n\n".join([*parts, *_copies(facts), *_faults(facts), *_left_out(facts)]) + "\n"


def _code(text: str, most: int = 80) -> str:
    """A code span: the one place where Markdown makes no link, mention or markup of somebody's text."""
    text = " ".join(clip(text, most).split())
    fence = "`" * (1 + max(map(len, re.findall("`+", text)), default=0))
    return f"{fence} {text} {fence}" if "`" in text else f"`{text}`"


def _verdict(facts: Facts) -> Iterator[str]:
    if verdict := facts.verdict:
        yield f"**{verdict.sentence}**"
        yield gain_sentence(verdict)
    if verdict and verdict.games:
        yield (
            f"The candidate, {_code(verdict.candidate)}, scored {verdict.score:.1%} against "
            f"{_code(verdict.baseline)}. The log-likelihood ratio is {verdict.llr:.2f}: "
            f"no at {verdict.lower:.2f}, yes at {verdict.upper:.2f}."
        )


def _table(facts: Facts) -> str:
    keys = facts.ranking_cells[facts.standings[0].name]
    headings = "".join(f" {key.capitalize()} |" for key in keys)
    rows = [
        f"| # | Bot |{headings} Rating | 95% interval | Score | Wins | {facts.unit.capitalize()}s | Faults |",
        "|--:|:--|" + "--:|" * (6 + len(keys)),
    ]
    for bot in facts.standings[:MOST_BOTS]:
        # A table's cell ends at a bar, even inside a code span.
        team = f" (team {_code(bot.team, 30)}, rank {bot.team_rank})" if bot.team else ""
        name = (_code(bot.name) + team).replace("|", "\\|")
        own = "".join(f" {cell} |" for cell in facts.ranking_cells[bot.name].values())
        rows.append(
            f"| {bot.rank} | {name} |{own} {rating(bot)} | {interval(bot)} "
            f"| {score(bot)} | {bot.wins:,} | {bot.games:,} | {sum(bot.faults.values()):,} |"
        )
    return "\n".join(rows + _and_more(len(facts.standings) - MOST_BOTS))


def _and_more(count: int) -> list[str]:
    return ["", f"`report.html` has {count:,} more."] if count > 0 else []


def _list(items: list[str]) -> str:
    return "\n".join([f"- {item}" for item in items[:MOST_LISTED]] + _and_more(len(items) - MOST_LISTED))


def _too_close(facts: Facts) -> Iterator[str]:
    if facts.too_close:
        yield f"{counted(len(facts.too_close), 'pair')} of neighbours cannot be told apart yet:"
        yield _list([f"{_code(a)} and {_code(b)}" for a, b in facts.too_close])
    else:
        yield "Every bot can be told apart from its neighbours."


def _faults(facts: Facts) -> Iterator[str]:
    details = {each.bot: each.detail for each in reversed(facts.fault_examples)}
    items = [
        f"{_code(name)}: {tally(kinds)}."
        + (f" First: {_code(_excerpt(details[name]), 200)}" if details.get(name) else "")
        for name, kinds in facts.faults.items()
    ]
    if items:
        yield "### Faults"
        yield _list(items)


def _excerpt(detail: str) -> str:
    """The fault's first line and the log's last. Java, Node and Go state their error before that one."""
    lines = detail.strip().splitlines()
    errors = [line for line in lines[1:] if re.match(r"(?!\s).*(Error|Exception|panic)", line)]
    return " ".join(dict.fromkeys([lines[0], *errors[-1:], lines[-1]]))


def _copies(facts: Facts) -> Iterator[str]:
    if facts.copies:
        yield "These bots are copies of each other:"
        yield _list(
            [", ".join(map(_code, names[:5])) + " and more" * (len(names) > 5) for names in facts.copies]
        )


def _left_out(facts: Facts) -> Iterator[str]:
    if names := [*facts.left_out]:
        yield "### Could not play"
        yield "\n".join(
            [", ".join(map(_code, names[:MOST_LEFT_OUT])), *_and_more(len(names) - MOST_LEFT_OUT)]
        )
