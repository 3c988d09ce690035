"""Text vectors, in three stages: words and phrases, films and genres, pairwise tuning."""
