"""The terms of a bet, its stake and its settlement."""
