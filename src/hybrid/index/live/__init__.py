"""Changes made between builds: what the log records, and how it is written and replayed."""
