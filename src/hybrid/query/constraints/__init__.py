"""Reads what a query's text asks for besides its words: "korean thriller under 2 hours, no horror"."""
