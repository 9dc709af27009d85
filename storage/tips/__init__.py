"""The published tips: their journal, its chain, and where the open ones can be had."""
