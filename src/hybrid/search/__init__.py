"""The pipeline, and the response."""
