"""Lesson 11, as the tables of lessons list it."""

TOPIC = "Neyman-Pearson in practice"
QUESTION = "What can be promised with a few hundred patients?"
