"""Shapes that several lessons draw."""
