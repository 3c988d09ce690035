"""Reads a query that tells what happens in a film, rather than what it is called."""
