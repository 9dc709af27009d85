"""Odds, markets, bets, staking, strategies and scoring: pure rules, no I/O."""
