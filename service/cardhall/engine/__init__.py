"""The rules: pure functions over immutable values. It imports nothing else of Cardhall."""
