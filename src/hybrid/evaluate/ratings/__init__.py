"""Personal ranking and similar films, scored on held-out ratings."""
