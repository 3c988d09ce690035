"""Movie search: BM25 and learned vectors, re-ranked by a pairwise model."""
