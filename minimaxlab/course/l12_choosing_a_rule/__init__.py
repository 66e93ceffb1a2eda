"""Lesson 12, as the tables of lessons list it."""

TOPIC = "Choosing a rule"
QUESTION = "Both halves together: which rule suits your own data?"
