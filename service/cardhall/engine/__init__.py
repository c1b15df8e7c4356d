"""The rules: pure functions over immutable values, with no I/O and no protobuf."""
