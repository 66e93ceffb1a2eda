"""Lesson 5, as the tables of lessons list it."""

TOPIC = "The projected subgradient"
QUESTION = "How does a computer find the hardest prior?"
