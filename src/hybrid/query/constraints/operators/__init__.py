"""Wordings that apply to the phrase beside them: "like …", "directed by …", "without …", "… or …"."""
