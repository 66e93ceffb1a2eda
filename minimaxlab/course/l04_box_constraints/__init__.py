"""Lesson 4, as the tables of lessons list it."""

TOPIC = "Box constraints"
QUESTION = "What is it worth to know the prior roughly?"
