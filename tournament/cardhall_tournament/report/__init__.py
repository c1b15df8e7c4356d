"""Standings and replays, for people and for CI."""
