"""From a league to its stored games: plan, prepare, drive. It may import `store`, `pools` and below."""
