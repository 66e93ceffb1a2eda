"""The course around the library: its lessons, and how far a learner has come in them."""
