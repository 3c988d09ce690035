"""How does an index change? Builds, live updates and rollback."""
