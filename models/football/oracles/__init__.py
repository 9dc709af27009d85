"""Oracles evolved by a genetic algorithm, after Mark Rowan's report of 2007.

`evolution` is the one algorithm. `rowan` gives it the report's fitness, and `model` the one that we ship.
"""
