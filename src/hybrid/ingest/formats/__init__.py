"""How each file format is taken apart into batches of rows."""
