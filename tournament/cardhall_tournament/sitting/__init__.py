"""Bots at the tables of TableService, for `sit` and `play`. It may import `report` and below."""
