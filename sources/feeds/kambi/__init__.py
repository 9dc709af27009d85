"""Kambi, the feed behind many bookmakers: the prices of the one that the operator names."""
