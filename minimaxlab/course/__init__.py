"""The course around the library: a folder for each lesson, and the kit that they share."""
