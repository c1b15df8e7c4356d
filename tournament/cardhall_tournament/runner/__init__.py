"""Leagues: from a league file to stored games."""
