"""What is a film, a column, a filter, a request? Types only."""
