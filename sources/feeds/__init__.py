"""The live feeds of fixtures, prices and scores."""
