"""The expert against the simple bot under house rules, in whole games. Seeded, so repeatable."""

from benchmarks.bots.ladder import play

# The game, the table size, the number of deals and the options. No bot was tuned on these seeds.
TABLES = [
    ("rummy", 2, 100, "jokers=2 ace_high=true"),
    ("rummy", 2, 40, "first_meld=30 must_discard=true"),
    ("rummy", 2, 150, "packs=2 jokers=4"),
    ("rummy", 6, 100, "packs=2 jokers=4"),
    ("rummy-500", 2, 25, "jokers=2"),
    ("rummy-500", 2, 25, "first_meld=30 must_discard=true hand_size=10"),
    ("rummy-500", 8, 15, "packs=2 jokers=4"),
]


def main() -> None:
    print("| Game | Seats | Options | Games | Expert's score | Its 95% interval | The best other's |")
    print("|---|--:|---|--:|--:|--:|--:|")
    for game, players, deals, options in TABLES:
        own, other, _, _ = play(game, "house:expert", "house:simple", players, deals, options.split())
        intervals = [f"{row['rating_low']:+.0f} to {row['rating_high']:+.0f}" for row in (own, other)]
        cells = [game, str(players), f"`{options}`", f"{own['games']:,}", f"{own['score']:.1%}", *intervals]
        print(f"| {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()
