"""Lesson 1, as the tables of lessons list it."""

TOPIC = "Risk"
QUESTION = "Why does accuracy mislead, and what should replace it?"
