"""Hearts, a game for Cardhall."""
