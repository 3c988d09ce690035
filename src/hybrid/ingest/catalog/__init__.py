"""A catalogue: which column is which field, each row as a film, and each column's type."""
