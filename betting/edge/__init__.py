"""The learnt edge: the closing-line value that we expect of an offer, by a small model of the close."""
