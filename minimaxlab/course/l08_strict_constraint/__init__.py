"""Lesson 8, as the tables of lessons list it."""

TOPIC = "A strict constraint"
QUESTION = "How can a sample guarantee the cap?"
