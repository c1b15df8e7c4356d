"""The commands `games` and `new-game`."""

import sys


def games() -> None:
    """List the games, their table sizes and their options."""
    from cardhall.engine.games import all_games
    from cardhall_tournament.text import printable

    found, problems = all_games()
    for problem in problems:
        print(f"cardhall: {printable(problem)}", file=sys.stderr)
    for game in found:
        fewest, most = min(game.hand_sizes), max(game.hand_sizes)
        print(f"{game.id}: {game.name}, {fewest if fewest == most else f'{fewest} to {most}'} players")
        for option in game.options:
            setting = f"{option.name}={str(option.default).lower()}"
            span = "" if option.is_switch else f" ({option.least} to {option.most:,})"
            print(f"  {setting:<20} {option.about}{span}")
        print()


COMMANDS = (games,)
