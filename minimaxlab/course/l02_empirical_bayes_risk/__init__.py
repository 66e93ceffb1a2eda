"""Lesson 2, as the tables of lessons list it."""

TOPIC = "The empirical Bayes risk"
QUESTION = "What is the best rule when the prior is known?"
