"""Plans as Rummy's expert does, digs included, with a network fitted to this game's scoring."""

from cardhall_bots.house.experts.rummy.expert import assess, choose

__all__ = ["assess", "choose"]
