"""Lesson 3, as the tables of lessons list it."""

TOPIC = "Least favorable priors"
QUESTION = "Which prior is hardest, and why roll a die?"
