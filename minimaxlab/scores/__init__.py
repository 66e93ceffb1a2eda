"""Scores for both halves of the course: a user's own scorer, and the default blend."""
