"""The sandbox. docs/sandbox.md says what it stops and what it does not.

It may import `config`, and `linux`, `processes` and `program` from the folder above.
"""
