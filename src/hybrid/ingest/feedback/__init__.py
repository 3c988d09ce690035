"""The training files: ratings, tags, judgments, clicks and synonyms."""
