"""Lesson 6, as the tables of lessons list it."""

TOPIC = "Framingham"
QUESTION = "Does it work on real patients?"
