"""The reasons behind scores, tricks and hints, as data with the fixed codes of explanation.proto.

It may import the rest of `engine`, none of which imports it: play never waits for an explanation.
"""
