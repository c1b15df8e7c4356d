"""The engine's laws, for testing anybody's game. The names in `__all__` are public."""

# It may import `engine` and `serialization`.

from cardhall.testing.checking import check_game
from cardhall.testing.trial import LawBroken

__all__ = ["LawBroken", "check_game"]
