"""A report as tables, a page and TREC files."""
