"""Lesson 9, as the tables of lessons list it."""

TOPIC = "Oracle inequalities"
QUESTION = "What does the guarantee cost in the other error?"
