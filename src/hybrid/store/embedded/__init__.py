"""The store that needs no server: memory-mapped files in a folder."""
