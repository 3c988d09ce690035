"""Learning from people: personal ranking from ratings, and similar films from sessions."""
