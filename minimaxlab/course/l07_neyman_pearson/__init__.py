"""Lesson 7, as the tables of lessons list it."""

OPENS_PART = "When one error must be capped"
TOPIC = "Neyman-Pearson"
QUESTION = "Which error do we protect, and why do the obvious ways fail?"
