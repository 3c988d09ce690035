"""The text ranker: its labels, its training queries and its validation."""
