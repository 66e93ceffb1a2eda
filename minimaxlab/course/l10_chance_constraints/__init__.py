"""Lesson 10, as the tables of lessons list it."""

TOPIC = "Chance constraints"
QUESTION = "Does the same idea work beyond classification?"
