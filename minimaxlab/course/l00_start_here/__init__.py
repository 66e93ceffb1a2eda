"""Lesson 0, as the tables of lessons list it."""

OPENS_PART = "When the prior can't be trusted"
TOPIC = "Start here"
QUESTION = "Can you beat Nature?"
